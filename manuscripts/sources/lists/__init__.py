"""Lists of sources: text, CSV or a workbook. A cell is read rightly, or reported."""

"""Books: reading sources, analysing and selecting pages, and storing the result."""

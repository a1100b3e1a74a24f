"""What a reading of a source does to the catalogue: which book it is, and what becomes of the pages."""

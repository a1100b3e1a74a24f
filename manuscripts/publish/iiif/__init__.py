"""IIIF Presentation 3 documents for the public books."""

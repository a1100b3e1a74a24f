"""Composed training pages: the layouts and kinds that a corpus is short of, made from the pages it has."""

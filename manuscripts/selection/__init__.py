"""Choosing a book's pages from stored analyses: no model, no network."""

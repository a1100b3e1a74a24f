"""Ingests that are handed out through a queue, and the workers that take them."""

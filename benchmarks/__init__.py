"""Measurements of speed and size. They are run by hand, not by the tests."""

"""Decoding, cutting, comparing and encoding images."""

"""Finding pictures."""

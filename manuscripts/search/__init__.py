"""Finding pictures: by words, by likeness and by subject."""

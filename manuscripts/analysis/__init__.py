"""What the model and a few direct measurements say about one page."""

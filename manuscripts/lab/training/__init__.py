"""Training the page model on a labelled corpus."""

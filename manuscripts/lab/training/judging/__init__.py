"""Training the judge, and fitting the score."""

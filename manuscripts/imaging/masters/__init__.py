"""Images as digitisation leaves them: whatever a file says of its own pixels is honoured."""

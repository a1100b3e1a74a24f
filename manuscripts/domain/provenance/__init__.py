"""Where a book comes from, what its source says of it, and on what terms."""

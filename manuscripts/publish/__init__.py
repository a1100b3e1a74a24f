"""What leaves the library: exports and thumbnails."""

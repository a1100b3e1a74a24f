"""What patrons browse: listings, search, pictures and leaves."""

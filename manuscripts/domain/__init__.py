"""Plain data: books, pages, pictures, analyses, decisions, options and errors."""

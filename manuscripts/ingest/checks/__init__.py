"""What is asked of a source before patrons are shown its pages."""

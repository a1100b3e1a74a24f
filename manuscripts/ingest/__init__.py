"""From a source to stored, analysed and selected pages."""

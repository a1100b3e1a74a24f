"""What can be ingested: URLs, files, folders and lists."""

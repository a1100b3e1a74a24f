"""What librarians and operators see and do, hidden books included."""

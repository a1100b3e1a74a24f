"""The database itself: its tables, migrations and transactions."""

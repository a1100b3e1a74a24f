"""The catalogue: every line of SQL is here."""

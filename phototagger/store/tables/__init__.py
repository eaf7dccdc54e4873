"""Reading and changing each table."""

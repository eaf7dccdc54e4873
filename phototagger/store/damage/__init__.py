"""Cells of the database that no longer hold the JSON they should: finding and mending them."""

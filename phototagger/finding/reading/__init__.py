"""What the terms and the bare words of a query mean."""

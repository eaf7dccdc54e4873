"""Reading what a file says of its picture. Only worker processes load this."""

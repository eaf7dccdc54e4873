"""What the user decides: tags on photos, and the tag tree."""

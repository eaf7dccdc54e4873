"""Finding the photos that lack one tag, singly or by whole outings."""

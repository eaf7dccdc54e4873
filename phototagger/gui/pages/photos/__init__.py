"""The photos page: a grid under date headings, or the loupe."""

"""Which photo is which. A tag follows the picture, never just the name."""

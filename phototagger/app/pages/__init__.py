"""What the pages besides the grid know and do."""

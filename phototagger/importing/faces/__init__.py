"""Finding the faces of a library's photos. Workers import this package, so it loads nothing."""

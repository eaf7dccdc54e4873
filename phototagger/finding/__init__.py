"""Finding photos: by a query, by a description, or as neighbours."""

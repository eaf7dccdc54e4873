"""Which of a folder's files belong to which photo, going by their names alone."""

"""What queries need in memory, kept in step with the journal."""

"""Several backends, trained and scored on the same splits."""

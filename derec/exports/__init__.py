"""A schema in the forms that other tools read."""

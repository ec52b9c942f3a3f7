class Error(Exception):
    """Something that the user can put right. The message names the cause and is printed as is."""

"""One module for each `derec` command. Each defines a function named `command`."""

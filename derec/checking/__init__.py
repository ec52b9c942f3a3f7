"""What `derec check` finds in a corpus."""

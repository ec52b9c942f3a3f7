"""What a backend must do, and the built-in ones. A package carries only its own."""

"""The built-in backends. A package carries only the one that it was compiled with."""

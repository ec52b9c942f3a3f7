"""An extractor's command, and the options that it shares with `derec`."""

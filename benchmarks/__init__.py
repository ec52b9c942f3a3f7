"""Accuracy, training time, speed and memory on the public corpora: `make bench`."""

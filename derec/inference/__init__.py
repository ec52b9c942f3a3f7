"""Writing a first schema from what a project has already: a corpus, or an annotation.conf."""

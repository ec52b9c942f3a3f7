"""From annotated documents to a model, for every backend."""

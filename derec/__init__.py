"""The compiler: from an XML schema to a standalone extractor package."""

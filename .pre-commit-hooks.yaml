- id: derec-lint
  name: derec lint
  description: Check derec schemas. Other XML files are passed over.
  entry: derec lint --only-schemas
  language: python
  types: [xml]

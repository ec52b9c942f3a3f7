"""What `linear` and `paper` share: feature columns, weights, CRFs and parses."""

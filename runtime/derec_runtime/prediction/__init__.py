"""From text to frames: segmentation, candidates, scores, decoding and finished documents."""

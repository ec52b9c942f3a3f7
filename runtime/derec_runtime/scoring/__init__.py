"""Comparing predictions with gold: precision, recall and F1, and why frames were missed."""

from .counts import Counts, Table
from .reference import Reference
from .report import Report, Scores
from .scorer import score

__all__ = ["Counts", "Reference", "Report", "Scores", "Table", "score"]

"""Documents in and out: BRAT, JSON Lines, XML, and the exports of annotation tools."""

from .reading import BadInput, read
from .writing import write

__all__ = ["BadInput", "read", "write"]

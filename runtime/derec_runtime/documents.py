"""A text with its spans and frames, whether annotated or predicted."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

MAX_CHARACTERS = 10_000_000
MAX_DEPTH = 50


@dataclass(eq=False, slots=True)
class Span:
    """A typed stretch of text. Offsets count code points, and `end` is exclusive."""

    type: str
    start: int
    end: int
    text: str
    id: str = ""
    confidence: float = 1.0
    fragments: tuple[tuple[int, int], ...] = ()
    """The parts of a discontinuous span; empty for a contiguous one."""
    attributes: dict[str, str | bool] = field(default_factory=dict)

    def __str__(self) -> str:
        return f'{self.type} "{self.text}"'


@dataclass(eq=False, slots=True)
class Frame:
    """An event or a relation: an anchor, and slots filled by spans or other frames."""

    type: str
    trigger: Span | None
    slots: dict[str, tuple[Span | Frame, ...]]
    """The fillers of each slot that has any."""
    id: str = ""
    confidence: float = 1.0
    attributes: dict[str, str | bool] = field(default_factory=dict)

    @property
    def anchor(self) -> Span | Frame:
        """The trigger or, where the frame has none, the filler of its first slot."""
        return self.trigger or next(iter(self.slots.values()))[0]

    def __str__(self) -> str:
        parts = [f'"{self.trigger.text}"'] if self.trigger else []
        parts += [f"{slot}={one}" for slot, fillers in self.slots.items() for one in fillers]
        return f"{self.type}({', '.join(parts)})"


@dataclass(eq=False, slots=True)
class Document:
    text: str
    id: str = ""
    spans: list[Span] = field(default_factory=list)
    frames: list[Frame] = field(default_factory=list)
    equivs: list[tuple[Span, ...]] = field(default_factory=list)
    """Sets of spans that name the same thing."""
    meta: Any = None
    """The user's own data, passed through untouched."""
    annotated: bool = True
    """False for bare text: there was no annotation file, and no list of spans, even empty."""

"""From accepted links to frames, bottom-up.

A site is one frame type at one anchor span. The package's decoder has a function for each frame
type, which tells the site its slots; this module orders the sites and combines their links.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice, product
from math import prod
from typing import NamedTuple

from ..documents import MAX_DEPTH, Frame, Span
from ..schema import Schema
from .grouping import maximal_groups

MAX_FRAMES = 100
"""How many frames of one type an anchor keeps: the most confident ones."""
MAX_TRIED = 4 * MAX_FRAMES


class Link(NamedTuple):
    frame: str
    slot: str | None
    anchor: int
    filler: int
    score: float


class Choice(NamedTuple):
    """A slot's cardinality, and each link that can fill it with what that link stands for."""

    slot: str
    minimum: int
    maximum: int | None
    options: list[tuple[Link, Sequence[Span | Frame]]]


class Anchors(NamedTuple):
    slot: str | None
    """None for a trigger."""
    options: Sequence[Span | Frame]


@dataclass(eq=False, slots=True)
class Site:
    anchor: int
    spans: Mapping[int, Span]
    apart: Container[tuple[Link, Link]]
    depths: dict[Span | Frame, int]
    links: list[Link] = field(default_factory=list)
    """Best first."""
    inner: dict[tuple[str, int], Site] = field(default_factory=dict)
    """The sites whose frames this one may hold."""
    frames: list[Frame] | None = None
    bounded: bool = False

    def trigger(self, *, spans: Collection[str]) -> Anchors:
        return Anchors(None, self.stands_for(self.anchor, spans, ()))

    def first_slot(
        self, name: str, *, spans: Collection[str] = (), frames: Collection[str] = ()
    ) -> Anchors:
        return Anchors(name, self.stands_for(self.anchor, spans, frames))

    def slot(
        self,
        name: str,
        *,
        spans: Collection[str] = (),
        frames: Collection[str] = (),
        minimum: int,
        maximum: int | None,
    ) -> Choice:
        options = [
            (link, fillers)
            for link in self.links
            if link.slot == name and (fillers := self.stands_for(link.filler, spans, frames))
        ]
        return Choice(name, minimum, maximum, options)

    def stands_for(
        self, row: int, spans: Collection[str], frames: Collection[str]
    ) -> Sequence[Span | Frame]:
        """The legal frames that a span anchors or, where it has none, the span itself."""
        if self.inner:
            found = [
                frame
                for name in frames
                if (name, row) in self.inner
                for frame in self.inner[name, row].frames or ()
                if self.depths.get(frame, 1) < MAX_DEPTH
            ]
            if found:
                return sorted(found, key=lambda frame: -frame.confidence)
        return [self.spans[row]] if self.spans[row].type in spans else []

    def build(self, kind: type[Frame], anchors: Anchors, *choices: Choice) -> list[Frame]:
        frames: list[Frame] = []
        for score, links, options in self.groups(choices):
            for anchor, *fillers in islice(product(anchors.options, *options), MAX_TRIED):
                frames.append(self.frame(kind, anchors.slot, anchor, links, fillers, score))
            if len(frames) >= MAX_TRIED:
                break
        if len(frames) > MAX_FRAMES:
            self.bounded = True
            return sorted(frames, key=lambda frame: -frame.confidence)[:MAX_FRAMES]
        return frames

    def groups(
        self, choices: Sequence[Choice]
    ) -> list[tuple[float, Sequence[Link], Sequence[Sequence[Span | Frame]]]]:
        """The sets of links that make a frame: the score, the links, and what each stands for."""
        if any(len(choice.options) < choice.minimum for choice in choices):
            return []
        if len(choices) == 1 and choices[0].maximum == 1 and choices[0].options:
            return [(link.score, [link], [fillers]) for link, fillers in choices[0].options]
        options = [(slot, *option) for slot, one in enumerate(choices) for option in one.options]
        options.sort(key=lambda option: -option[1].score)
        if len(options) == 1 and choices[options[0][0]].maximum != 0:
            return [(options[0][1].score, [options[0][1]], [options[0][2]])]
        links = [link for _, link, _ in options]
        found, complete = maximal_groups(
            [slot for slot, _, _ in options],
            [(choice.minimum, choice.maximum) for choice in choices],
            lambda a, b: (links[a], links[b]) not in self.apart,
        )
        self.bounded = not complete
        if found == [[]]:
            return [(link.score, [], []) for link in self.links if link.slot is None]
        for group in found:
            group.sort(key=lambda index: (options[index][0], links[index].filler))
        return [
            (
                prod(links[index].score for index in group),
                [links[index] for index in group],
                [options[index][2] for index in group],
            )
            for group in found
        ]

    def frame(
        self,
        kind: type[Frame],
        first_slot: str | None,
        anchor: Span | Frame,
        links: Sequence[Link],
        fillers: Sequence[Span | Frame],
        score: float,
    ) -> Frame:
        filled: dict[str, tuple[Span | Frame, ...]] = (
            {} if first_slot is None else {first_slot: (anchor,)}
        )
        for link, filler in zip(links, fillers, strict=True):
            filled[link.slot or ""] = (*filled.get(link.slot or "", ()), filler)
        trigger = anchor if first_slot is None and isinstance(anchor, Span) else None
        frame = kind(self.links[0].frame, trigger, filled, "", score)
        if self.inner:
            held = [part for part in (anchor, *fillers) if isinstance(part, Frame)]
            self.depths[frame] = 1 + max((self.depths.get(part, 1) for part in held), default=0)
            # No frame is surer than one that it holds, so a threshold never orphans a filler.
            frame.confidence = prod([score, *(part.confidence for part in held)])
        return frame


Builder = Callable[[Site], list[Frame]]


def decode(
    schema: Schema,
    builders: Mapping[str, Builder],
    spans: Mapping[int, Span],
    links: Iterable[Link],
    apart: Container[tuple[Link, Link]] = (),
    nests: bool = True,
) -> list[Site]:
    """Build every site's frames. `apart` has, both ways round, links that no frame may share."""
    ranked = one_way(
        schema, sorted(links, key=lambda x: (-x.score, x.anchor, x.filler, x[:1], x.slot or ""))
    )
    sites: dict[tuple[str, int], Site] = {}
    depths: dict[Span | Frame, int] = {}
    for link in ranked:
        if (link.frame, link.anchor) not in sites:
            sites[link.frame, link.anchor] = Site(link.anchor, spans, apart, depths)
        sites[link.frame, link.anchor].links.append(link)
    if nests:
        nest(schema, sites, ranked)

    waiting = list(sites.values())
    while waiting:
        site = waiting.pop()
        if site.frames is None:
            if unbuilt := [inner for inner in site.inner.values() if inner.frames is None]:
                waiting += [site, *unbuilt]
            else:
                site.frames = builders[site.links[0].frame](site)
    return [sites[key] for key in sorted(sites, key=lambda key: (key[1], key[0]))]


def one_way(schema: Schema, ranked: list[Link]) -> list[Link]:
    """Of a symmetric frame's two directions, keep the better."""
    symmetric = {frame.name for frame in schema.frames if frame.symmetric}
    if not symmetric:
        return ranked
    kept: dict[tuple[str, str | None, int, int], Link] = {}
    for link in ranked:
        frame, slot, anchor, filler, _ = link
        if frame not in symmetric or (frame, slot, filler, anchor) not in kept:
            kept[frame, slot, anchor, filler] = link
    return list(kept.values())


def nest(schema: Schema, sites: Mapping[tuple[str, int], Site], ranked: list[Link]) -> None:
    """Say which site may hold which: anchors first, then the best links, but never in a circle."""
    at_span: dict[int, list[str]] = defaultdict(list)
    for name, row in sorted(sites):
        at_span[row].append(name)

    def connect(site: Site, allowed: Collection[str], row: int) -> None:
        for name in at_span.get(row, ()):
            if name in allowed and not leads_to(sites[name, row], site):
                site.inner[name, row] = sites[name, row]

    for name, row in sorted(sites):
        if not schema.frame[name].triggers:
            connect(sites[name, row], schema.frame[name].slots[0].frames, row)
    for link in ranked:
        if link.slot is not None and (allowed := schema.frame[link.frame].slot[link.slot].frames):
            connect(sites[link.frame, link.anchor], allowed, link.filler)


def leads_to(start: Site, goal: Site) -> bool:
    """A chain that is too deep to nest counts as leading anywhere, which bounds the search."""
    level = {start}
    for _ in range(MAX_DEPTH):
        if not level or goal in level:
            return bool(level)
        level = {inner for site in level for inner in site.inner.values()}
    return True

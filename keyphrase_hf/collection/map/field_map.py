"""The map of a collection: its phrases, their links and their themes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from keyphrase_hf.collection.cooccurrence import cooccurrences, incidence
from keyphrase_hf.collection.variants.groups import VariantGroup

from .contexts import likeness
from .layout import Mark, lay_out
from .membership import follow_papers, main_themes, theme_votes
from .themes import NO_THEME, by_lead, find_themes, similarities, strongest, theme_name
from .trends import Timeline, Trend

MAX_DRAWN = 1000
_BEST_SIZE = 200  # phrases
_LINK_WEIGHT = 0.2  # of sharing documents, against having documents that read alike
FEW_DOCUMENTS, _FEW_PHRASES = 20, 15


class Paper(NamedTuple):
    id: str
    title: str  # or, with none, the start of the text
    year: int | None
    doi: str | None
    file: str


@dataclass(slots=True)
class Phrase:
    group: VariantGroup
    trend: Trend
    theme: int | None = None  # from 1
    mark: Mark | None = None  # None if it is not drawn


@dataclass(slots=True)
class Theme:
    number: int
    name: str
    phrases: list[int]  # the leading ones first
    documents: list[int]  # those whose main theme it is
    visitors: list[int]  # those of other themes that have one of its phrases
    trend: Trend


class Link(NamedTuple):
    source: int
    target: int
    documents: int
    is_strong: bool  # among the strongest of one of its ends, and no lone meeting of two themes


@dataclass(slots=True)
class FieldMap:
    papers: Sequence[Paper]
    phrases: list[Phrase]  # the drawn ones first
    themes: list[Theme]
    links: list[Link]
    main_themes: list[int | None]  # of each paper
    min_documents: int
    timeline: Timeline
    rare: list[VariantGroup]  # those with too few documents
    merges: list[dict[str, Any]] = field(default_factory=list)
    identifiers: dict[str, str] = field(default_factory=dict)  # of a vocabulary's phrases


def build_map(
    papers: Sequence[Paper],
    groups: list[VariantGroup],
    vectors: sparse.csr_array,
    min_documents: int | None,
) -> FieldMap:
    """`groups` come commonest first, and the general ones last."""
    specific = [len(c.documents) for c in groups if not c.is_general]
    least = min_documents or _default_threshold(specific, len(papers))
    timeline = Timeline([paper.year for paper in papers])
    phrases = [
        Phrase(group, timeline.trend(group.documents))
        for group in groups
        if len(group.documents) >= least
    ]
    mapped = [phrase for phrase in phrases if not phrase.group.is_general]
    drawn = mapped[:MAX_DRAWN]
    holds, undrawn = (
        incidence([phrase.group.documents for phrase in some], len(papers)).T.tocsc()
        for some in (drawn, mapped[MAX_DRAWN:])
    )
    counts = cooccurrences(holds).toarray()
    weights, sizes = similarities(counts), counts.diagonal()
    affinities = _LINK_WEIGHT * weights
    if weights.any():
        affinities += likeness(holds, counts, vectors)

    of_drawn = find_themes(affinities, counts, holds)
    of_papers = main_themes(theme_votes(holds, of_drawn), vectors)
    numbers = _largest_first(of_papers)
    of_drawn, of_papers = numbers[of_drawn], numbers[of_papers]
    of_mapped = np.append(of_drawn, follow_papers(undrawn, theme_votes(holds, of_drawn)))
    for phrase, theme in zip(mapped, of_mapped.tolist(), strict=True):
        phrase.theme = _number(theme)
    marks = lay_out([phrase.group.label for phrase in drawn], sizes, affinities, of_drawn)
    for phrase, mark in zip(drawn, marks, strict=True):
        phrase.mark = mark

    themes = []
    for theme in range(of_drawn.max(initial=NO_THEME) + 1):
        members = by_lead(np.flatnonzero(of_mapped == theme), affinities, sizes)
        members, name = _named(members, mapped, counts, len(papers))
        own = np.flatnonzero(of_papers == theme).tolist()
        visitors = {d for member in members for d in mapped[member].group.documents}.difference(own)
        themes.append(Theme(theme + 1, name, members, own, sorted(visitors), timeline.trend(own)))

    links = _links(counts, weights, marks, of_drawn)
    rare = [group for group in groups if len(group.documents) < least]
    numbered = list(map(_number, of_papers.tolist()))
    return FieldMap(papers, phrases, themes, links, numbered, least, timeline, rare)


def _named(
    members: list[int], phrases: list[Phrase], counts: np.ndarray, papers: int
) -> tuple[list[int], str]:
    """A theme's phrases, with those that may name it first, and its name."""
    if papers >= FEW_DOCUMENTS:  # what most papers have names the collection, not one theme of it
        members = sorted(members, key=lambda i: len(phrases[i].group.documents) > 0.6 * papers)
    leading = [i for i in members if phrases[i].mark][:10]
    labels = [phrases[i].group.label for i in leading]
    return members, theme_name(labels, counts[np.ix_(leading, leading)])


def _links(
    counts: np.ndarray, weights: np.ndarray, marks: list[Mark], themes: np.ndarray
) -> list[Link]:
    """Those of most documents first."""
    is_inside = themes[:, None] == themes
    places = np.array([complex(mark.x, mark.y) for mark in marks])
    nearer_first = weights / (1 + 1e-6 * abs(places[:, None] - places))  # or ties would make hubs
    strong = (strongest(nearer_first, 3) > 0) & (is_inside | (counts > 1))
    links = [
        Link(a, b, int(counts[a, b]), bool(strong[a, b]))
        for a, b in np.argwhere(np.triu(counts, 1)).tolist()
    ]
    return sorted(links, key=lambda link: -link.documents)


def _default_threshold(counts: list[int], documents: int) -> int:
    """The one that leaves a full but legible picture. A phrase must recur, if any do."""
    ordered = np.array(counts, int)
    recurring = int((ordered > 1).sum())
    if not recurring or (documents < FEW_DOCUMENTS and recurring < _FEW_PHRASES):
        return 1
    if recurring <= _BEST_SIZE:
        return 2
    return min(
        np.unique(ordered[:recurring]).tolist(),
        key=lambda least: abs(math.log((ordered >= least).sum() / _BEST_SIZE)),
    )


def _largest_first(of_papers: np.ndarray) -> np.ndarray:
    """Each theme's new number; and last, where its own -1 finds it, NO_THEME."""
    sizes = np.bincount(of_papers[of_papers != NO_THEME])
    return np.append(np.argsort(np.argsort(-sizes, kind="stable")), NO_THEME)


def _number(theme: int) -> int | None:
    return None if theme == NO_THEME else theme + 1

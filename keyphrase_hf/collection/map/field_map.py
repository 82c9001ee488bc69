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
from .themes import NO_THEME, by_lead, find_themes, similarities, strongest, theme_name
from .trends import Timeline, Trend

MAX_DRAWN = 1000
_BEST_SIZE = 200  # phrases
_LINK_WEIGHT = 0.2  # of sharing documents, against having documents that read alike
_FEW_DOCUMENTS, _FEW_PHRASES = 20, 15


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
    documents: list[int]  # all that have one of its phrases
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
    recent_from: int | None
    notes: list[str]  # what a reader should know of its limits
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
    holds = incidence([phrase.group.documents for phrase in mapped], len(papers)).T.tocsc()
    counts = cooccurrences(holds[:, : len(drawn)]).toarray()
    weights, sizes = similarities(counts), counts.diagonal()
    affinities = _LINK_WEIGHT * weights
    if weights.any():
        affinities += likeness(holds[:, : len(drawn)], counts, vectors)
    clusters = _by_documents(find_themes(affinities, sizes), holds)
    marks = lay_out([phrase.group.label for phrase in drawn], sizes, affinities, clusters)
    for phrase, mark in zip(drawn, marks, strict=True):
        phrase.mark = mark

    # Papers vote with their drawn phrases, and a phrase that is not drawn follows its papers.
    membership = sparse.csr_array(
        clusters[:, None] == np.arange(clusters.max(initial=NO_THEME) + 1)
    )
    votes = holds[:, : len(drawn)] @ membership.astype(np.int32)
    clusters = np.concatenate([clusters, _winners(holds[:, len(drawn) :].T @ votes)])
    for phrase, cluster in zip(mapped, clusters.tolist(), strict=True):
        phrase.theme = _number(cluster)
    themes = [
        _theme(
            cluster + 1,
            by_lead(np.flatnonzero(clusters == cluster), affinities, sizes),
            mapped,
            timeline,
            len(papers),
        )
        for cluster in range(membership.shape[1])
    ]
    is_inside = clusters[: len(drawn), None] == clusters[: len(drawn)]
    places = np.array([complex(mark.x, mark.y) for mark in marks])
    nearer_first = weights / (1 + 1e-6 * abs(places[:, None] - places))  # or ties would make hubs
    strong = (strongest(nearer_first, 3) > 0) & (is_inside | (counts > 1))
    links = [
        Link(a, b, int(counts[a, b]), bool(strong[a, b]))
        for a, b in np.argwhere(np.triu(counts, 1)).tolist()
    ]
    links.sort(key=lambda link: -link.documents)
    main_themes = list(map(_number, _winners(votes).tolist()))
    rare = [group for group in groups if len(group.documents) < least]
    result = FieldMap(
        papers, phrases, themes, links, main_themes, least, timeline.recent_from, [], rare
    )
    result.notes = _notes(result, len(mapped))
    return result


def _default_threshold(counts: list[int], documents: int) -> int:
    """The one that leaves a full but legible picture. A phrase must recur, if any do."""
    ordered = np.array(counts, int)
    recurring = int((ordered > 1).sum())
    if not recurring or (documents < _FEW_DOCUMENTS and recurring < _FEW_PHRASES):
        return 1
    if recurring <= _BEST_SIZE:
        return 2
    return min(
        np.unique(ordered[:recurring]).tolist(),
        key=lambda least: abs(math.log((ordered >= least).sum() / _BEST_SIZE)),
    )


def _by_documents(clusters: np.ndarray, holds: sparse.csc_array) -> np.ndarray:
    """Numbered again, with the theme of most documents first."""
    members = (
        np.flatnonzero(clusters == cluster) for cluster in range(clusters.max(initial=NO_THEME) + 1)
    )
    sizes = np.array([len(np.unique(holds[:, cluster].indices)) for cluster in members])
    return np.append(np.argsort(np.argsort(-sizes, kind="stable")), NO_THEME)[clusters]


def _winners(votes: sparse.sparray) -> np.ndarray:
    """Each row's column with the most votes, or NO_THEME."""
    return np.pad(votes.toarray(), ((0, 0), (1, 0))).argmax(axis=1) - 1


def _number(cluster: int) -> int | None:
    return None if cluster == NO_THEME else cluster + 1


def _theme(
    number: int, members: list[int], phrases: list[Phrase], timeline: Timeline, papers: int
) -> Theme:
    documents = sorted({d for member in members for d in phrases[member].group.documents})
    if papers >= _FEW_DOCUMENTS:  # what most papers have names the collection, not one theme of it
        members.sort(key=lambda member: len(phrases[member].group.documents) > 0.6 * papers)
    name = theme_name([phrases[member].group.label for member in members[:10]])
    return Theme(number, name, members, documents, timeline.trend(documents))


def _notes(found: FieldMap, mapped: int) -> list[str]:
    total, notes = len(found.papers), []
    groups = [*found.rare, *(phrase.group for phrase in found.phrases)]
    if total < _FEW_DOCUMENTS:
        notes.append(
            f"With only {total} document{'s' * (total != 1)}, there are too few for themes to "
            "mean much. A map needs about 50."
        )
    if not groups:
        notes.append("No document has a phrase, so there are no links and nothing to draw.")
    elif bare := total - len({d for group in groups for d in group.documents}):
        notes.append(f"No phrases for {bare:,} of the {total:,} documents.")
    if groups and not mapped:
        notes.append(
            f"No phrase but a general one is in {found.min_documents:,} or more documents, so "
            "there are no links and nothing to draw."
        )
    if mapped and not found.links:
        notes.append("No two phrases share a document, so there are no links and no themes.")
    if mapped > MAX_DRAWN:
        notes.append(
            f"Only the {MAX_DRAWN:,} commonest of {mapped:,} phrases are drawn and linked. "
            "The .xlsx and .csv outputs list them all."
        )
    undated = sum(paper.year is None for paper in found.papers)
    if undated == total:
        notes.append("The documents have no years, so there are no trends to show.")
    elif found.recent_from is None:
        notes.append("The documents are all of one year, so there are no trends to show.")
    if 0 < undated < total:
        notes.append(f"No year for {undated:,} of the {total:,} documents; trends leave them out.")
    return notes

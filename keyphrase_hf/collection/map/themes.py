"""Groups phrases into themes: Louvain communities of each phrase's closest others."""

from collections.abc import Sequence

import networkx as nx
import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from keyphrase_hf.text.spelling import split

NO_THEME = -1
MAX_THEMES = 12  # as many as a reader can tell apart in one picture
_NEAREST = 10
_RESOLUTION = 1.3  # above 1, for finer themes
_NAME_PHRASES, _NAME_LENGTH = 3, 48


def similarities(counts: np.ndarray) -> np.ndarray:
    """The cosine of each pair, so that a common phrase does not pull all others to itself.

    A single shared document may be chance, and counts for less.
    """
    sizes = np.sqrt(counts.diagonal())
    cosines = counts / np.outer(sizes, sizes) * np.where(counts == 1, 0.5, 1)
    np.fill_diagonal(cosines, 0)
    return cosines


def strongest(weights: np.ndarray, most: int) -> np.ndarray:
    """The weights of only those links that are among the `most` strongest of either end."""
    keep = np.zeros(weights.shape, bool)
    np.put_along_axis(keep, np.argsort(-weights, kind="stable")[:, :most], True, axis=1)
    return weights * (keep | keep.T)


def find_themes(weights: np.ndarray, counts: np.ndarray, holds: sparse.csc_array) -> np.ndarray:
    """Each phrase's theme from 0, or NO_THEME. Shared documents tie each theme together.

    `holds` is documents by phrases, and `counts` how many documents have each pair.
    """
    themes = np.full(len(weights), NO_THEME)
    if not weights.any():
        return themes
    groups = sorted(part for group in _communities(weights) for part in _tied(group, counts))
    sizes, least = counts.diagonal(), min(5, 2 + len(weights) // 60)
    while groups:
        groups.sort(key=lambda group: -sizes[group].sum())
        if (weakest := _weakest(groups, least, holds)) is None:
            break
        groups.remove(weakest)  # it joins its closest, or has no theme if it shares no document
        closeness, shared = weights[weakest].sum(axis=0), counts[weakest].sum(axis=0)
        if tied := [group for group in groups if shared[group].any()]:
            max(tied, key=lambda group: closeness[group].sum() / len(group) ** 0.5).extend(weakest)
    for theme, group in enumerate(groups):
        themes[group] = theme
    return themes


def _communities(weights: np.ndarray) -> list[set[int]]:
    graph = nx.from_numpy_array(strongest(weights, _NEAREST))
    is_loose = nx.density(graph) < 0.5  # one close group would fall apart into single phrases
    return nx.community.louvain_communities(
        graph, resolution=_RESOLUTION if is_loose else 0.9, seed=0
    )


def _tied(group: set[int], counts: np.ndarray) -> list[list[int]]:
    """The parts of a group, between which no document is shared."""
    members = np.array(sorted(group))
    number, parts = connected_components(counts[np.ix_(members, members)] > 0)
    return [members[parts == part].tolist() for part in range(number)]


def _weakest(groups: list[list[int]], least: int, holds: sparse.csc_array) -> list[int] | None:
    """The last group that is too small, or one too many, or that leads in no document."""
    enough = least if max(map(len, groups)) >= least else 2
    if too_small := [group for group in groups if len(group) < enough]:
        return too_small[-1]
    if len(groups) > MAX_THEMES:
        return groups[-1]
    votes = np.stack([holds[:, group].sum(axis=1) for group in groups])
    is_most = votes == np.maximum(votes.max(axis=0), 1)
    idle = np.flatnonzero(~(is_most & (is_most.sum(axis=0) == 1)).any(axis=1))
    return groups[idle[-1]] if len(idle) else None


def by_lead(members: np.ndarray, weights: np.ndarray, sizes: np.ndarray) -> list[int]:
    """A theme's phrases, with the common and central first, and those past `sizes` last."""
    known = members[members < len(sizes)]
    lead = (sizes[known] * weights[np.ix_(known, known)].sum(axis=1)).round(9)
    return [*known[np.argsort(-lead, kind="stable")].tolist(), *members[len(known) :].tolist()]


def theme_name(labels: Sequence[str], counts: np.ndarray) -> str:
    """The first few labels that share documents and do not repeat each other."""
    words = [{word.lower().removesuffix("s")[:5] for word in split(label)} for label in labels]
    chosen = [0]
    for new in range(1, len(labels)):
        repeats = any(words[new] <= words[old] or words[old] <= words[new] for old in chosen)
        if repeats or not counts[new, chosen].any():
            continue
        if len(chosen) > 1 and len(" · ".join(labels[i] for i in [*chosen, new])) > _NAME_LENGTH:
            break
        chosen.append(new)
    return " · ".join(labels[i] for i in chosen[:_NAME_PHRASES])

"""Groups phrases into themes: Louvain communities of each phrase's closest others."""

from collections.abc import Sequence

import networkx as nx
import numpy as np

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


def find_themes(weights: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Each phrase's theme from 0, or NO_THEME. `sizes` are counts of documents."""
    themes = np.full(len(weights), NO_THEME)
    if not weights.any():
        return themes
    graph = nx.from_numpy_array(strongest(weights, _NEAREST))
    is_loose = nx.density(graph) < 0.5  # one close group would fall apart into single phrases
    found = nx.community.louvain_communities(
        graph, resolution=_RESOLUTION if is_loose else 0.9, seed=0
    )
    groups = sorted(sorted(group) for group in found if graph.degree(min(group)))

    least = min(5, 2 + len(weights) // 60)
    while groups:  # the smallest joins its closest, or has no theme if it has no link
        groups.sort(key=lambda group: -sizes[group].sum())
        too_small = [group for group in groups if len(group) < least]
        if len(groups) <= MAX_THEMES and (not too_small or len(too_small) == len(groups)):
            break
        groups.remove(smallest := (too_small or groups)[-1])
        ties = [weights[np.ix_(smallest, group)].sum() / len(group) ** 0.5 for group in groups]
        if max(ties) > 0:
            groups[int(np.argmax(ties))] += smallest
    for theme, group in enumerate(groups):
        themes[group] = theme
    return themes


def by_lead(members: np.ndarray, weights: np.ndarray, sizes: np.ndarray) -> list[int]:
    """A theme's phrases, with the common and central first, and those past `sizes` last."""
    known = members[members < len(sizes)]
    lead = sizes[known] * weights[np.ix_(known, known)].sum(axis=1)
    return [*known[np.argsort(-lead, kind="stable")].tolist(), *members[len(known) :].tolist()]


def theme_name(labels: Sequence[str]) -> str:
    """The first few labels that do not repeat each other."""
    chosen: list[str] = []
    seen: list[set[str]] = []
    for label in labels:
        words = {word.lower().removesuffix("s")[:5] for word in split(label)}
        if any(words <= other or other <= words for other in seen):
            continue
        if len(chosen) > 1 and len(" · ".join([*chosen, label])) > _NAME_LENGTH:
            break
        chosen.append(label)
        seen.append(words)
    return " · ".join(chosen[:_NAME_PHRASES])

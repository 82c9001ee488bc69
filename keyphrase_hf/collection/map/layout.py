"""Places phrases on a page: linked ones close, themes apart, and leading labels in the clear."""

import math
import textwrap
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import networkx as nx
import numpy as np
from scipy.optimize import linear_sum_assignment

from .themes import strongest

_WIDTH, _HEIGHT = 1020, 700  # pixels, for a picture with enough phrases to fill it
_LABELLED = 0.52  # the share of it that labelled marks may take
_FILLED = 0.55  # the share of a smaller picture that all marks take
_CELL = 4  # pixels: the grid on which free room is looked for
_LINE_LETTERS, _LINE_HEIGHT = 22, 1.15


@dataclass(slots=True)
class Mark:
    """A dot with its label below it."""

    lines: list[str]
    radius: float
    font: float
    x: float = 0
    y: float = 0
    has_room: bool = False  # for its label, before any zoom

    @property
    def size(self) -> tuple[float, float]:
        dot = 2 * self.radius + 3
        if not self.has_room:
            return dot, dot
        text = self.font * max(map(_ems, self.lines))
        return max(dot, text + 6), dot + len(self.lines) * self.font * _LINE_HEIGHT + 1


def lay_out(
    labels: Sequence[str], sizes: np.ndarray, weights: np.ndarray, themes: np.ndarray
) -> list[Mark]:
    """Phrases come commonest first."""
    if not labels:
        return []
    scales = np.minimum(sizes / max(sizes[:4].min(), 20), 2) ** 0.5
    marks = [
        Mark(_lines(label), round(1.5 + 12 * scale, 1), round(max(11, 9.5 + 6.5 * scale), 1))
        for label, scale in zip(labels, scales.tolist(), strict=True)
    ]
    rank_in_theme = np.array([(themes[:i] == theme).sum() for i, theme in enumerate(themes)])
    order = np.argsort(rank_in_theme >= 3, kind="stable")  # a small theme's leaders are named too
    area = 0.0
    for i in order:
        marks[i].has_room = area < _LABELLED * _WIDTH * _HEIGHT - 100 * len(marks)
        area += math.prod(marks[i].size)
    half = np.array([_WIDTH, _HEIGHT]) / 2 * min(1, (area / _FILLED / _WIDTH / _HEIGHT * 2) ** 0.5)

    areas = np.array([math.prod(mark.size) for mark in marks])
    wanted = _spread(_by_springs(weights, themes), themes, areas) * half
    _place([marks[i] for i in order], wanted[order])
    return marks


def _lines(label: str) -> list[str]:
    width = max(_LINE_LETTERS, min(len(label) // 2 + 6, 32))
    return textwrap.wrap(label, width, max_lines=3, placeholder="…") or [label]


def _ems(line: str) -> float:
    """About how wide a sans-serif font sets it."""
    return sum(
        1 if unicodedata.east_asian_width(letter) in "WF" else 0.7 if letter.isupper() else 0.51
        for letter in line
    )


def _by_springs(weights: np.ndarray, themes: np.ndarray) -> np.ndarray:
    """Fruchterman and Reingold's layout, first of the themes and then within each."""
    members = [np.flatnonzero(themes == theme) for theme in np.unique(themes)]
    between = np.array([[weights[np.ix_(a, b)].mean() for b in members] for a in members])
    np.fill_diagonal(between, 0)
    centres = _springs(between / (between.max() or 1))
    points = np.zeros((len(themes), 2))
    for centre, group in zip(centres, members, strict=True):
        points[group] = centre
    outward = weights @ points - weights.sum(axis=1, keepdims=True) * points
    for group in members:
        inside = strongest(weights[np.ix_(group, group)], 6)
        local = _springs(inside / (inside.max() or 1))
        u, _, v = np.linalg.svd(local.T @ outward[group])  # turned to face its links to others
        points[group] += 0.1 * local @ u @ v
    return points


def _springs(weights: np.ndarray) -> np.ndarray:
    graph = nx.from_numpy_array(weights)
    graph.add_weighted_edges_from((-1, node, 0.1) for node in range(len(weights)))  # holds strays
    found = nx.spring_layout(graph, iterations=60, seed=0, method="force")
    return np.array([found[node] for node in range(len(weights))])


def _spread(points: np.ndarray, themes: np.ndarray, areas: np.ndarray) -> np.ndarray:
    """Evenly over a rounded square of side 2, moving each as little as can be."""
    shares = np.maximum(1, np.round(areas / areas.sum() * 500)).astype(int)
    steps = np.arange(shares.sum()) + 0.5
    angles = steps * np.pi * (3 - 5**0.5)  # a sunflower's seeds
    slots = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    slots *= ((steps / len(steps)) ** 0.5 / (slots**4).sum(axis=1) ** 0.25)[:, None]

    owners = np.repeat(np.arange(len(points)), shares)
    costs = ((points[owners, None] - slots) ** 2).sum(axis=2)
    _, taken = linear_sum_assignment(costs)
    spread = np.array([slots[taken[owners == i]].mean(axis=0) for i in range(len(points))])
    for theme in np.unique(themes):  # a lane between themes
        inside = themes == theme
        centre = np.average(spread[inside], axis=0, weights=shares[inside])
        spread[inside] = centre + 0.85 * (spread[inside] - centre)
    return spread


def _place(marks: list[Mark], wanted: np.ndarray) -> None:
    """Each in turn takes the free room nearest to where it is wanted."""
    shape = np.array([_WIDTH, _HEIGHT]) * 2 // _CELL
    taken = np.zeros(shape, np.int32)
    for mark, point in zip(marks, wanted, strict=True):
        size = np.ceil(np.array(mark.size) / _CELL).astype(int)
        corner = (point / _CELL + (shape - size) / 2).astype(int)
        for reach in (12, 36, shape.max()):
            start, stop = np.maximum(corner - reach, 0), corner + size + reach
            found, is_free = _nearest(taken[*map(slice, start, stop)], size, corner - start)
            if is_free:
                break
        corner = start + found
        taken[*map(slice, corner, corner + size)] = 1
        left, top = ((corner - shape / 2) * _CELL).tolist()
        mark.x, mark.y = left + int(size[0]) * _CELL / 2, round(top + mark.radius + 1.5, 1)


def _nearest(taken: np.ndarray, size: np.ndarray, corner: np.ndarray) -> tuple[np.ndarray, bool]:
    """The corner of the box of `size` that covers least and is nearest, and whether it is free."""
    w, h = size
    sums = np.zeros(np.add(taken.shape, 1), np.int32)
    sums[1:, 1:] = taken.cumsum(0).cumsum(1)
    overlap = sums[w:, h:] - sums[:-w, h:] - sums[w:, :-h] + sums[:-w, :-h]
    across, down = np.ogrid[: overlap.shape[0], : overlap.shape[1]]
    cost = (across - corner[0]) ** 2 + (down - corner[1]) ** 2 + 1e6 * overlap
    best = np.unravel_index(cost.argmin(), cost.shape)
    return np.array(best), not overlap[best]

"""Gives each paper one main theme, so that the themes' counts add up to the collection."""

import numpy as np
from scipy import sparse

from .contexts import nearness


def theme_votes(holds: sparse.csc_array, themes: np.ndarray) -> np.ndarray:
    """Documents by themes: how many of a theme's drawn phrases a document has."""
    return holds @ (themes[:, None] == np.unique(themes[themes >= 0])).astype(np.int32)


def main_themes(votes: np.ndarray, vectors: sparse.csr_array) -> np.ndarray:
    """The theme with most votes. In a tie, or with no vote, the one whose papers read most alike.

    A paper has NO_THEME only if it shares no word with any theme's papers.
    """
    is_most = votes == votes.max(axis=1, initial=1, keepdims=True)
    is_sure = is_most & (is_most.sum(axis=1, keepdims=True) == 1)
    return _winners(votes + nearness(is_sure, vectors) / 2)


def follow_papers(holds: sparse.csc_array, votes: np.ndarray) -> np.ndarray:
    """The themes of phrases that are not drawn, from their papers' votes."""
    return _winners(holds.T @ votes)


def _winners(scores: np.ndarray) -> np.ndarray:
    """Each row's highest column, or NO_THEME if all are 0."""
    return np.pad(scores, ((0, 0), (1, 0))).argmax(axis=1) - 1

"""TextRank (Mihalcea and Tarau 2004) and SingleRank (Wan and Xiao 2008): PageRank over words."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from .base import Extractor
from .candidates import LONGEST, Candidates, Passage

DAMPING = 0.85
MOMENTUM = 2 / (1 + (1 - DAMPING**2) ** 0.5) - 1
STEPS = 22  # leaves an error of about 1e-5


class SingleRank(Extractor):
    """Words are linked by how often they share a window; a phrase scores its words' sum."""

    window = 10

    def score(self, passage: Passage) -> tuple[Candidates, np.ndarray]:
        if not passage.chunks:
            return {}, np.zeros(0)
        nodes: dict[str, int] = {}
        graph = self.graph(passage, nodes)
        ranks = dict(zip(nodes, pagerank(graph).tolist(), strict=True))
        phrases = (passage.words[slice(*places[0])] for places in passage.chunks.values())
        scores = [  # a sum favours length, so chunks too long to be likely keyphrases come last
            sum(ranks[word] for word in dict.fromkeys(words) if word) * (len(words) <= LONGEST)
            for words in phrases
        ]
        return passage.chunks, np.array(scores)

    def graph(self, passage: Passage, nodes: dict[str, int]) -> sparse.csr_array:
        """The links between words, which are numbered in `nodes`."""
        return link_words([passage.words], [1.0], self.window, nodes)


class TextRank(SingleRank):
    """Only adjacent words are linked, and all links weigh the same."""

    window = 2

    def graph(self, passage: Passage, nodes: dict[str, int]) -> sparse.csr_array:
        graph = super().graph(passage, nodes)
        graph.data[:] = 1
        return graph


def link_words(
    texts: Sequence[Sequence[str]], weights: Sequence[float], window: int, nodes: dict[str, int]
) -> sparse.csr_array:
    """Weighted counts of the times that two words fall in one window. "" only takes up a place."""
    padded = [word for words in texts for word in (*words, *[""] * window)]
    ids = np.array([nodes.setdefault(word, len(nodes)) if word else -1 for word in padded])
    weight_at = np.repeat(weights, [len(words) + window for words in texts])
    places = np.flatnonzero(ids >= 0)
    ahead = ids[places[:, None] + np.arange(1, window)]  # (places, window - 1)
    row, column = np.nonzero((ahead >= 0) & (ahead != ids[places, None]))
    left, right, weight = ids[places[row]], ahead[row, column], weight_at[places[row]]
    ends = np.concatenate([left, right]), np.concatenate([right, left])
    return sparse.csr_array((np.concatenate([weight, weight]), ends), shape=(len(nodes),) * 2)


def pagerank(graph: sparse.csr_array) -> np.ndarray:
    """Solves `rank = 1 - d + d * graph @ (rank / degree)` for a symmetric graph.

    Symmetry makes the eigenvalues real, so momentum (second-order Richardson iteration) shrinks
    the error by 0.56 a step, where the power method's factor is 0.85.
    """
    previous = ranks = np.ones(graph.shape[0])
    degree = graph @ ranks
    share = DAMPING / np.where(degree > 0, degree, np.inf)
    for _ in range(STEPS):
        step = 1 - DAMPING + graph @ (ranks * share)
        previous, ranks = ranks, step + MOMENTUM * (step - previous)
    return ranks

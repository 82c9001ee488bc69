"""What the network says of a chunk's texts, from all their windows."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, compress
from typing import NamedTuple

import numpy as np

from keyphrase_hf.search.phrases import KNOWN, TEXT, Phrases
from keyphrase_hf.text.words import Text
from keyphrase_hf.tokenization.chunk import Chunk
from keyphrase_hf.tokenization.phrase_stems import PhraseStems
from keyphrase_hf.tokenization.tally import Tally, places_in


class Found(NamedTuple):
    """In one window: P present phrases, and the K likelier known ones."""

    places: np.ndarray  # (P,), in the text
    sizes: np.ndarray  # (P,)
    # (P, 3): by both heads together, by the span head, and by the decoder, or 0 outside its beam
    probabilities: np.ndarray
    tokens: np.ndarray  # (K,)
    shares: np.ndarray  # (K,)
    instead: np.ndarray  # (1, 3): of a known absent phrase, an unknown one, and none at all


class Proposals:
    """Windows add up, the n-th divided by n: a paper says first what it is about."""

    def __init__(self, chunk: Chunk, found: Sequence[Sequence[Found]]) -> None:
        """Each text has a window or more."""
        self.chunk, self.windows = chunk, np.array(list(map(len, found)))
        owners = np.arange(len(found)).repeat(self.windows)
        weights = 1 / (places_in(self.windows) + 1)
        weights /= np.bincount(owners, weights)[owners]
        windows = list(chain.from_iterable(found))
        every = Found(*map(np.concatenate, zip(*windows, strict=True)))
        self.instead = np.array([np.bincount(owners, weights * p) for p in every.instead.T])

        at = np.arange(len(windows)).repeat([len(window.tokens) for window in windows])
        self.known = Tally(owners[at], every.tokens, weights[at] * every.shares)

        at = np.arange(len(windows)).repeat([len(window.places) for window in windows])
        starts, probabilities = chunk.firsts[owners[at]] + every.places, every.probabilities.T
        both, span, copied = probabilities * weights[at]
        self.present = present = Tally(owners[at], chunk.keys(starts, every.sizes), both)
        self.starts, self.sizes = starts[present.first], every.sizes[present.first]
        self.span, self.copied = present.total(span), present.total(copied)
        self.peak = np.zeros(len(self.span))  # in its best window
        np.maximum.at(self.peak, present.groups, probabilities[1])

    def phrases(self, most: float = np.inf) -> Phrases:
        best = self.present.ranks < most
        return Phrases.of_spans(self.chunk, self.starts[best], self.sizes[best])

    def by_network(
        self, known: PhraseStems, absent_weight: float, floor: float
    ) -> tuple[Phrases, np.ndarray]:
        """With no ranker, a score is a phrase's share of the network's probability."""
        labels = Phrases.of_labels(self.known, known, KNOWN, np.inf)
        phrases = Phrases.join(self.phrases(), labels)
        owners, proposed = phrases.owners, phrases.sources == TEXT
        absent = absent_weight * self.instead[0, owners] * self.known.at(owners, phrases.numbers)
        scores = np.where(proposed, self.present.at(owners, phrases.keys), absent)
        kept = proposed | (scores > floor)
        return phrases.take(kept), scores[kept]


def by_language(
    texts: Sequence[Text], found: Sequence[Sequence[Found]]
) -> Iterator[tuple[str, list[int], Proposals]]:
    """Each language, with the places of its texts that have a window."""
    places = defaultdict(list)
    for i in compress(range(len(texts)), found):
        places[texts[i].language.code].append(i)
    for code, at in places.items():
        yield code, at, Proposals(Chunk([texts[i] for i in at]), [found[i] for i in at])

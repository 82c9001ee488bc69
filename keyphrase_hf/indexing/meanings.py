"""What a sentence encoder says of each concept, whatever the language of its labels."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Protocol

import numpy as np

from keyphrase_hf.indexing.index import ConceptIndex
from keyphrase_hf.schema.file_readers import read_file

PHRASES = 30  # of the model's best, that are matched to labels
SHARPNESS = 30  # how much a phrase prefers its nearest label to the next
UNLIKE = 0.6  # a cosine that says nothing


class Encoder(Protocol):
    def __call__(self, texts: Sequence[str], /) -> np.ndarray: ...

    def of_labels(self, labels: Sequence[str], /) -> np.ndarray: ...


@lru_cache(maxsize=1)
def open_encoder(name: str) -> Encoder:
    return read_file("encoder", name)


class Meanings:
    def __init__(self, index: ConceptIndex, name: str) -> None:
        self.encoder = encoder = open_encoder(name)
        labels = [concept.labels_in(index.code) for concept in index.concepts]
        self.vectors = encoder.of_labels([label for of_concept in labels for label in of_concept])
        self.firsts = np.cumsum([0, *map(len, labels[:-1])])

    def features(self, phrases: Sequence[str], scores: Sequence[float]) -> dict[str, np.ndarray]:
        """Each is (concepts,). `scores` are the phrases'."""
        vectors = self.encoder(phrases) if phrases else self.vectors[:0]
        near = np.maximum.reduceat(vectors @ self.vectors.T, self.firsts, axis=1)  # (phrases, N)
        shares = np.exp(SHARPNESS * (near - 1))
        shares /= shares.sum(1, keepdims=True)
        shares *= ((near - UNLIKE) / (1 - UNLIKE)).clip(min=0) ** 2
        meant = np.sqrt(scores) @ shares
        return {"meant": np.log1p(meant / 0.03), "translation": shares.max(0, initial=0)}

"""What the network says of a document, from all its windows."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from keyphrase_hf.text.matching import Key
from keyphrase_hf.text.words import Text


class Found(NamedTuple):
    """In one window."""

    # Each phrase's place in the text and size, then its probability: by both heads together,
    # by the span head, and by the decoder, which is 0 outside its beam.
    present: list[tuple[int, int, float, float, float]]
    known: dict[int, float]  # by token: the likelier known phrases' shares
    instead: np.ndarray  # the probability of a known absent phrase, an unknown one, and none at all


@dataclass(slots=True)
class Proposed:
    words: list[str]
    score: float = 0.0
    span: float = 0.0
    copied: float = 0.0
    peak: float = 0.0  # in its best window


class Proposals(NamedTuple):
    present: dict[Key, Proposed]  # best first
    known: dict[int, float]  # best first
    instead: np.ndarray
    windows: int

    @classmethod
    def of(cls, text: Text, found: Sequence[Found]) -> "Proposals":
        """Windows add up, the n-th divided by n: a paper says first what it is about."""
        weights = 1 / np.arange(1, len(found) + 1)
        present: dict[Key, Proposed] = {}
        known: dict[int, float] = defaultdict(float)
        instead = np.zeros(3)
        for weight, window in zip((weights / weights.sum()).tolist(), found, strict=True):
            for start, size, score, span, copied in window.present:
                key = text.stems[start : start + size]
                phrase = present.get(key) or Proposed(text.words[start : start + size])
                present[key] = phrase
                phrase.score += weight * score
                phrase.span += weight * span
                phrase.copied += weight * copied
                phrase.peak = max(phrase.peak, span)
            for token, share in window.known.items():
                known[token] += weight * share
            instead += weight * window.instead
        present = dict(sorted(present.items(), key=lambda item: -item[1].score))
        return cls(
            present, dict(sorted(known.items(), key=lambda item: -item[1])), instead, len(found)
        )

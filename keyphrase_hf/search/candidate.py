"""What a search hands to the selection."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Protocol

from keyphrase_hf.schema.document import Keyphrase
from keyphrase_hf.text.matching import Key, Span

BONUS_WORDS = 3  # a phrase pays the checkpoint's `length_bonus` for each word short of these


@dataclass(slots=True)
class Candidate:
    key: Key
    words: list[str]
    score: float
    bar: float = 0.0  # the score that it needs to be in a short list
    overlaps: bool = False  # a better phrase

    @property
    def is_doubtful(self) -> bool:
        return self.score < self.bar


class Speller(Protocol):
    """One document, as the selection needs it."""

    text: str
    num_words: int

    def key(self, phrase: str) -> Key: ...

    def size(self, key: Key) -> int:
        """In words, for `max_words`."""

    def places(self, key: Key) -> list[Span]:
        """Its occurrences in `text`, in order and in any spelling."""

    def spell(self, candidate: Candidate) -> Keyphrase | None:
        """None for a candidate that is no phrase."""


def best_first(candidates: Iterable[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda candidate: -candidate.score)


def parts(key: Key) -> list[Key]:
    """The shorter phrases inside it."""
    return list(map(key.__getitem__, _slices(len(key))))


@lru_cache(maxsize=16)
def _slices(size: int) -> list[slice]:
    return [slice(i, i + n) for n in range(size - 1, 0, -1) for i in range(size - n + 1)]

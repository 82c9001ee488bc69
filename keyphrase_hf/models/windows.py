"""A tokenised document, and the model-sized windows that it is read in."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from .matching import Span
from .token_ids import BODY, EOS, NEIGHBOUR, SEP, UNK
from .words import Word, token_types

OVERLAP = 1 / 16  # of a window, so that no phrase is always cut in two


@dataclass
class Tokens:
    """A text as words. An unknown word's id is still UNK."""

    ids: list[int]
    words: list[Word]
    offsets: list[Span]
    title_length: int = 0


@dataclass
class Window:
    """One input of the model."""

    input_ids: list[int]
    token_type_ids: list[int]
    copy_ids: dict[str, int]  # the k-th distinct unknown word has the id vocab_size + k


def make_window(
    tokens: Tokens, positions: Sequence[int], neighbours: Sequence[Tokens], vocab_size: int
) -> Window:
    """Neighbours, the words at `positions`, EOS. So a cut at the end changes no copy id."""
    copy_ids: dict[str, int] = {}

    def extended_ids(part: Tokens, at: Sequence[int]) -> list[int]:
        return [
            part.ids[i]
            if part.ids[i] != UNK
            else copy_ids.setdefault(part.words[i].text, vocab_size + len(copy_ids))
            for i in at
        ]

    ids, types = [], []
    for phrase in neighbours:
        ids += [*extended_ids(phrase, range(len(phrase.ids))), SEP]
        types += [*(word.shape | NEIGHBOUR for word in phrase.words), NEIGHBOUR]
    title_length = sum(i < tokens.title_length for i in positions[: tokens.title_length])
    ids += [*extended_ids(tokens, positions), EOS]
    types += [*token_types([tokens.words[i] for i in positions], title_length), BODY]
    return Window(ids, types, copy_ids)


def cover(tokens: Tokens, size: int) -> Iterator[Sequence[int]]:
    """Positions of equal, overlapping windows of at most `size` words. Each has the title."""
    length = len(tokens.ids)
    if length <= size:
        yield range(length)
        return
    title = tokens.title_length if tokens.title_length <= size // 4 else 0
    overlap = int(size * OVERLAP)
    count = math.ceil((length - title - overlap) / (size - title - overlap))
    stride = math.ceil((length - title - overlap) / count)
    for start in range(title, length - overlap, stride):
        yield list(chain(range(title), range(start, min(start + stride + overlap, length))))

"""What the encoder is told of each word in a window, beside the word itself."""

from itertools import count

import numpy as np

from keyphrase_hf.text.words import Text
from keyphrase_hf.tokenization.token_ids import (
    CASE,
    COUNT,
    GAP_AFTER,
    GAP_BEFORE,
    IN_TITLE,
    KIND,
    LENGTH,
    NUMBER,
    PAIR_COUNT,
    POSITION,
    SEGMENT,
)

# Where each bucket but the first starts.
_COUNTS = np.array([1, 2, 3, 4, 5, 7, 10])
_LENGTHS = np.array([2, 3, 4, 5, 7, 9, 12])
_POSITIONS = np.array([1, 2, 4, 6, 9, 13, 18, 25, 35, 50, 70, 100, 140, 190, 250])


def word_facts(text: Text, positions: np.ndarray) -> np.ndarray:
    """The FACTS column for the words at `positions`, without the style."""
    numbers: dict[str, int] = {}
    # A stem's number is the place of its first word.
    spelt = map(text.stems.__getitem__, positions.tolist())
    stems = np.fromiter(map(numbers.setdefault, spelt, count()), np.int64, len(positions))
    is_title = positions < text.title_length
    pairs = stems * len(stems)
    pairs[:-1] += stems[1:]
    pairs[-1:] = -1  # the last word has no next
    ordered = np.sort(pairs)
    pair_counts = ordered.searchsorted(pairs, "right") - ordered.searchsorted(pairs)
    facts = {
        NUMBER: text.shapes.numbers[positions],
        SEGMENT: is_title,
        CASE: text.shapes.cases[positions],
        IN_TITLE: stems < is_title.sum(),
        COUNT: _COUNTS.searchsorted(np.bincount(stems), "right")[stems],
        PAIR_COUNT: np.minimum(pair_counts, PAIR_COUNT.size) - 1,
        GAP_BEFORE: text.gaps[positions],
        GAP_AFTER: text.gaps[positions + 1],
        LENGTH: _LENGTHS.searchsorted(text.shapes.lengths[positions], "right"),
        POSITION: _POSITIONS.searchsorted(np.arange(len(stems)), "right"),
        KIND: text.kinds[positions],
    }
    shifts = np.array([[field.shift] for field in facts])
    return (np.array(list(facts.values()), np.int64) << shifts).sum(0)

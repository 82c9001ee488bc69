"""What the encoder is told of each word in a window, beside the word itself."""

import numpy as np

from keyphrase_hf.tokenization.chunk import Chunk
from keyphrase_hf.tokenization.tally import Tally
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


def word_facts(chunk: Chunk) -> np.ndarray:
    """The FACTS column, without the style. Each text of the chunk is a window."""
    words = chunk.words
    has_next = np.flatnonzero(chunk.places + 1 < chunk.lengths[chunk.owners])
    pairs = Tally(chunk.owners[has_next], chunk.keys(has_next, np.array(2)))
    pair_counts = np.ones(len(chunk.stems), int)
    pair_counts[has_next] = pairs.weights[pairs.groups]
    facts = {
        NUMBER: chunk.shapes.numbers,
        SEGMENT: chunk.in_title,
        CASE: chunk.shapes.cases,
        IN_TITLE: chunk.in_title[words.first][words.groups],
        COUNT: _COUNTS.searchsorted(words.weights, "right")[words.groups],
        PAIR_COUNT: np.minimum(pair_counts, PAIR_COUNT.size) - 1,
        GAP_BEFORE: chunk.before,
        GAP_AFTER: chunk.after,
        LENGTH: _LENGTHS.searchsorted(chunk.shapes.lengths, "right"),
        POSITION: _POSITIONS.searchsorted(chunk.places, "right"),
        KIND: chunk.kinds,
    }
    shifts = np.array([[field.shift] for field in facts], np.int32)
    return (np.array(list(facts.values()), np.int32) << shifts).sum(0)

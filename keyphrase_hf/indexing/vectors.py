"""How near a phrase is to a concept in meaning, by the model's own word pieces."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from keyphrase_hf.tokenization.piece_reader import PieceReader
from keyphrase_hf.tokenization.token_ids import NUM_CONTROL

_BLOCK = 4096  # phrases at a time


class PhraseVectors:
    """`pieces` has a row for each control token and piece, and none for the known phrases."""

    def __init__(self, reader: PieceReader, pieces: np.ndarray) -> None:
        self.reader, self.pieces = reader, pieces
        self._num_phrases = reader.vocab_size - len(pieces)
        self._rows = lru_cache(maxsize=1 << 16)(self._word_rows)

    def __call__(self, phrases: Sequence[Sequence[str]]) -> np.ndarray:
        """(N, E): for each phrase's words, a vector of length 1, or 0 if it has no known piece."""
        vectors = np.zeros((len(phrases), self.pieces.shape[1]), np.float32)
        for start in range(0, len(phrases), _BLOCK):
            block = [list(map(self._rows, words)) for words in phrases[start : start + _BLOCK]]
            rows = [row for words in block for of_word in words for row in of_word]
            shares = [1 / len(of_word) for words in block for of_word in words for _ in of_word]
            sizes = np.array([sum(map(len, words)) for words in block])
            known = sizes.nonzero()[0]
            parts = self.pieces[rows] * np.array(shares, np.float32)[:, None]
            vectors[start + known] = np.add.reduceat(parts, (sizes.cumsum() - sizes)[known])
        return unit(vectors)

    def _word_rows(self, word: str) -> list[int]:
        return [i - self._num_phrases for i in self.reader.pieces(word) if i >= NUM_CONTROL]


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-9)

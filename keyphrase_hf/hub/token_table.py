"""A checkpoint's tokens, without the `tokenizers` library."""

from collections.abc import Mapping

import numpy as np


class TokenTable:
    """What a `PieceReader` needs of a `tokenizers.Tokenizer`. It opens in a third of the time."""

    def __init__(self, ids: Mapping[str, int]) -> None:
        self.token_to_id, self._tokens = ids.get, list(ids)
        numbers = np.fromiter(ids.values(), int)
        self._places = numbers.argsort()
        if (numbers[self._places] != np.arange(len(ids))).any():
            raise ValueError(f"its ids are not those from 0 to {len(ids) - 1:,}")

    def id_to_token(self, token: int) -> str | None:
        return self._tokens[self._places[token]] if token < len(self._tokens) else None

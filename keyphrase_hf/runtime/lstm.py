"""torch's LSTM cell in NumPy."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

_CACHE_LINE = 64  # bytes


class Lstm:
    """D cells side by side, each of size H."""

    def __init__(self, weights: Mapping[str, np.ndarray], *names: str) -> None:
        """Each of `names` has a {} for such a part as "weight_ih"."""

        def by_gate(part: str) -> np.ndarray:
            stacked = np.array([weights[name.format(part)] for name in names])  # (D, 4 H, *)
            gates = stacked.reshape(len(names), 4, stacked.shape[1] // 4, -1).transpose(1, 0, 3, 2)
            # sigmoid(x) is (1 + tanh(x / 2)) / 2, so one tanh serves all four gates.
            return gates * np.array([0.5, 0.5, 1, 0.5], np.float32)[:, None, None, None]

        self.weight = _aligned(np.concatenate([by_gate("weight_ih"), by_gate("weight_hh")], 2))
        self.bias = np.ascontiguousarray(by_gate("bias_ih") + by_gate("bias_hh"))  # (4, D, 1, H)
        self.size = self.bias.shape[-1]

    def step(
        self, inputs: np.ndarray, hidden: np.ndarray, cell: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The inputs are (D, rows, E), and the states (D, rows, H)."""
        gates = np.concatenate([inputs, hidden], -1) @ self.weight
        gates += self.bias
        enter, keep, new, leave = np.tanh(gates, out=gates)
        gates[:2] += 1
        enter *= new
        keep *= cell
        keep += enter
        keep *= 0.5
        leave += 1
        leave *= np.tanh(keep, out=new)
        leave *= 0.5
        return leave, keep

    def both_ways(self, sequences: Sequence[np.ndarray]) -> list[np.ndarray]:
        """Each (L, E) to (L, 2 H). The longest comes first."""
        lengths = np.array(list(map(len, sequences)))
        ends = lengths.cumsum()
        # The N words in the order of reading. Each step drops the sequences that have ended.
        steps, rows = (lengths > np.arange(lengths[0])[:, None]).nonzero()
        words = np.stack([(ends - lengths)[rows] + steps, ends[rows] - 1 - steps])  # (2, N)
        cells = 2 * words + [[0], [1]]

        inputs = np.concatenate(sequences)
        states = np.empty((2 * len(inputs), self.size), np.float32)
        hidden, cell = np.zeros((2, 2, len(lengths), self.size), np.float32)
        for start, end in pairwise([0, *np.bincount(steps).cumsum().tolist()]):
            now, n = inputs.take(words[:, start:end], 0), end - start
            hidden, cell = self.step(now, hidden[:, :n], cell[:, :n])
            states[cells[:, start:end]] = hidden
        return np.split(states.reshape(len(inputs), -1), ends[:-1])


def _aligned(values: np.ndarray) -> np.ndarray:
    """A copy that starts a cache line. A small product reads it in place, a sixth more quickly."""
    room = np.empty(values.nbytes + _CACHE_LINE, np.uint8)
    start = -room.ctypes.data % _CACHE_LINE
    copy = room[start : start + values.nbytes].view(values.dtype).reshape(values.shape)
    copy[...] = values
    return copy

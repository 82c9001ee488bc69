"""torch's LSTM cell in NumPy."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from keyphrase_hf.schema.batching import chunks_by_weight

from .dense import aligned

_ROWS = 30  # steps with fewer have their inputs multiplied together
_HALF, _ONE = np.array(0.5, np.float32), np.array(1, np.float32)  # a float is converted each time


class Lstm:
    """D cells side by side, each of size H. An input has E values, and then a 1 for the bias."""

    def __init__(self, weights: Mapping[str, np.ndarray], *names: str) -> None:
        """Each of `names` has a {} for such a part as "weight_ih"."""

        def by_gate(part: str) -> np.ndarray:
            stacked = np.array([weights[name.format(part)] for name in names], np.float32)
            gates = stacked.reshape(len(names), 4, stacked.shape[1] // 4, -1).transpose(1, 0, 3, 2)
            # sigmoid(x) is (1 + tanh(x / 2)) / 2, so one tanh serves all four gates.
            return np.array([gates[0] / 2, gates[1] / 2, gates[3] / 2, gates[2]])

        bias = by_gate("bias_ih") + by_gate("bias_hh")  # (4, D, 1, H)
        self.from_input = aligned(np.concatenate([by_gate("weight_ih"), bias], 2))
        self.from_hidden = aligned(by_gate("weight_hh"))
        self.size = bias.shape[-1]

    def step(
        self, given: np.ndarray, hidden: np.ndarray, cell: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """`given` is the input times `from_input`, and the states are (D, rows, H)."""
        gates = hidden @ self.from_hidden
        gates += given
        enter, keep, leave, new = np.tanh(gates, out=gates)
        gates[:3] += _ONE
        enter *= new
        keep *= cell
        keep += enter
        keep *= _HALF
        leave *= np.tanh(keep, out=new)
        leave *= _HALF
        return leave, keep

    def both_ways(self, inputs: np.ndarray, lengths: np.ndarray) -> list[np.ndarray]:
        """From sequences end to end, (N, E + 1), each one's (L, 2 H). The longest comes first."""
        ends = lengths.cumsum()
        # The N words in the order of reading. Each step drops the sequences that have ended.
        steps, rows = (lengths > np.arange(lengths[0])[:, None]).nonzero()
        words = np.stack([(ends - lengths)[rows] + steps, ends[rows] - 1 - steps])  # (2, N)
        cells, bounds = 2 * words + [[0], [1]], pairwise([0, *np.bincount(steps).cumsum().tolist()])

        states = np.empty((2 * len(inputs), self.size), np.float32)
        hidden, cell = np.zeros((2, 2, len(lengths), self.size), np.float32)
        for block in chunks_by_weight(bounds, lambda step: step[1] - step[0], _ROWS):
            first, last = block[0][0], block[-1][1]
            given, outputs = inputs.take(words[:, first:last], 0) @ self.from_input, []
            for start, end in block:
                now, n = given[:, :, start - first : end - first], end - start
                hidden, cell = self.step(now, hidden[:, :n], cell[:, :n])
                outputs.append(hidden)
            states[cells[:, first:last]] = np.concatenate(outputs, 1)
        return np.split(states.reshape(len(inputs), -1), ends[:-1])

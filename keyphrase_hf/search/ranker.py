"""A small perceptron that gives each candidate the chance that a labeller would choose it."""

from collections.abc import Mapping, Sequence

import numpy as np

from keyphrase_hf.search.features import Features


class Ranker:
    def __init__(self, tables: Mapping[str, np.ndarray]) -> None:
        self.names = tables["features"].tobytes().decode().split()
        depth = sum(name.startswith("weight.") for name in tables)
        self.layers = [(tables[f"weight.{i}"], tables[f"bias.{i}"]) for i in range(depth)]
        # No feature counts for more than it did in the fit, as a book's length otherwise would.
        self.least, self.most = tables["least"], tables["most"]
        self.bars = tables["bars"]  # of an absent phrase, and of a present one

    def chances(self, features: Features) -> np.ndarray:
        values = as_matrix(features, self.names)
        values = values.clip(self.least, self.most, out=values)
        for weight, bias in self.layers[:-1]:
            values = (values @ weight + bias).clip(min=0)
        weight, bias = self.layers[-1]
        return 1 / (1 + np.exp(-(values @ weight + bias)[:, 0].astype(float)))


def as_matrix(features: Features, names: Sequence[str]) -> np.ndarray:
    """(C, F). One that is missing is 0, such as those of a memory that was not given."""
    matrix = np.empty((len(names), len(features["present"])), np.float32)
    for row, name in zip(matrix, names, strict=True):
        row[:] = features.get(name, 0)
    return matrix.T

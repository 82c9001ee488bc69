"""How far a score can be trusted: bootstrap intervals, and tests between two systems.

Each function takes the result of `metric.document_statistics`, or any part of it, and answers for
every score in it. Documents are what is resampled, so pooled scores are pooled afresh each time.
"""

from collections.abc import Mapping, Sequence
from typing import TypedDict

import numpy as np

from .metric import Statistic

Statistics = Mapping[str, Statistic]
RESAMPLES = 10_000
TESTS = ("bootstrap", "f-test")
_BLOCK = 1 << 21  # document weights held at a time


class Comparison(TypedDict):
    difference: float  # the system's score less the baseline's
    interval: tuple[float, float]  # of the difference
    p: float  # two-sided


def bootstrap_intervals(
    statistics: Statistics, *, resamples: int = RESAMPLES, seed: int = 0
) -> dict[str, tuple[float, float]]:
    """The 95% percentile interval of each score."""
    samples = _resample(list(statistics.values()), resamples, seed)
    return dict(zip(statistics, map(_interval, samples), strict=True))


def compare_systems(
    system: Statistics,
    baseline: Statistics,
    *,
    test: str = "bootstrap",
    resamples: int = RESAMPLES,
    seed: int = 0,
) -> dict[str, Comparison]:
    """Compare two systems scored on the same documents, in the same order.

    The interval always comes from the paired bootstrap. So does p, unless `test` is "f-test".
    """
    if test not in TESTS:
        raise ValueError(f"Unknown test {test!r}; choose from {', '.join(TESTS)}.")
    if system.keys() != baseline.keys():
        raise ValueError("The two systems must be scored by the same protocol and cutoffs.")
    samples = _resample([*system.values(), *(baseline[name] for name in system)], resamples, seed)
    comparisons: dict[str, Comparison] = {}
    for name, differences in zip(system, np.subtract(*np.split(samples, 2)), strict=True):
        observed = system[name].score - baseline[name].score
        if test == "f-test":
            p = _f_test(system[name].by_document, baseline[name].by_document)
        else:  # shifted to a mean of zero, how often is a difference as large as the one seen?
            extreme = np.abs(differences - observed) >= abs(observed) - 1e-12
            p = (int(extreme.sum()) + 1) / (resamples + 1)
        comparisons[name] = {"difference": observed, "interval": _interval(differences), "p": p}
    return comparisons


def _resample(statistics: Sequence[Statistic], resamples: int, seed: int) -> np.ndarray:
    """Every score on the same resampled documents: (scores, resamples)."""
    if resamples < 1:
        raise ValueError(f"The bootstrap needs at least one resample, not {resamples}.")
    sizes = {statistic.terms.shape[1] for statistic in statistics}
    if len(sizes) != 1:
        raise ValueError(f"Scores must cover the same documents; these cover {sorted(sizes)}.")
    (size,) = sizes
    if size < 2:
        raise ValueError("Intervals and significance tests need at least two documents.")
    terms = np.concatenate([statistic.terms for statistic in statistics])
    random, step, sums = np.random.default_rng(seed), max(1, _BLOCK // size), []
    for start in range(0, resamples, step):
        draws = random.integers(size, size=(min(step, resamples - start), size))
        sums.append(terms @ np.stack([np.bincount(draw, minlength=size) for draw in draws]).T)
    means = np.hstack(sums).reshape(len(statistics), 2, resamples) / size
    return np.stack([each.combine(*mean) for each, mean in zip(statistics, means, strict=True)])


def _interval(samples: np.ndarray) -> tuple[float, float]:
    low, high = np.percentile(samples, [2.5, 97.5])
    return float(low), float(high)


def _f_test(first: np.ndarray, second: np.ndarray) -> float:
    """A one-way analysis of variance of the documents' own scores, which ignores the pairing."""
    from scipy.stats import f_oneway  # slow to import

    if np.ptp(first) == np.ptp(second) == 0:  # F is undefined without any variance
        return float(first[0] == second[0])
    return float(f_oneway(first, second).pvalue)

"""What is rising: a larger share of the recent documents than of the earlier ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np

_RECENT_SHARE = 1 / 3
_LEAST_GAP = 20  # empty years between a stray year and the rest
_LEAST_DOCUMENTS, _LEAST_RATIO, _LEAST_Z = 3, 1.5, 2.0


@dataclass(frozen=True, slots=True)
class Trend:
    mean_year: float | None = None
    earlier: float = 0  # the share of the earlier documents that have it
    recent: float = 0
    rise: float = 0  # the difference in standard errors; 0 unless it is rising


class Timeline:
    def __init__(self, years: Sequence[int | None]) -> None:
        self._years = np.array([year or 0 for year in years], int)
        self.stray_years = _stray_years(self._years[self._years > 0])
        self._years[np.isin(self._years, self.stray_years)] = 0
        dated = self._years[self._years > 0]
        self.span = (int(dated.min()), int(dated.max())) if len(dated) else None
        later = np.unique(dated)[1:].tolist()
        # The first of the recent years, which hold about a third of the documents.
        self.recent_from: int | None = min(
            later, key=lambda year: abs((dated >= year).mean() - _RECENT_SHARE), default=None
        )
        self._recent = int((dated >= self.recent_from).sum()) if self.recent_from else 0
        self._earlier = len(dated) - self._recent

    def trend(self, documents: Sequence[int]) -> Trend:
        years = self._years[documents]
        years = years[years > 0]
        if not len(years):
            return Trend()
        mean_year = round(float(years.mean()), 1)
        if self.recent_from is None:
            return Trend(mean_year)
        count = int((years >= self.recent_from).sum())
        earlier, recent = (len(years) - count) / self._earlier, count / self._recent
        if count < _LEAST_DOCUMENTS or recent < _LEAST_RATIO * earlier:
            return Trend(mean_year, earlier, recent)
        share = len(years) / (self._earlier + self._recent)
        error = (share * (1 - share) * (1 / self._earlier + 1 / self._recent)) ** 0.5
        z = (recent - earlier) / error
        return Trend(mean_year, earlier, recent, z if z >= _LEAST_Z else 0)


def _stray_years(years: np.ndarray) -> list[int]:
    """Those yet to come, and the few that a gap wider than the bulk's span parts from it."""
    kept = np.sort(years[years <= date.today().year + 1])
    if len(kept) >= 5:
        few = max(1, len(kept) // 20)
        first, last = kept[few], kept[-1 - few]
        runs = np.split(kept, np.flatnonzero(np.diff(kept) > max(_LEAST_GAP, last - first)) + 1)
        kept = max(runs, key=len)
    return np.setdiff1d(years, kept).tolist()

"""A collection's papers: the merger's findings, overruled by a person's decisions."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from keyphrase_hf.collection.duplicates import completed, fullness
from keyphrase_hf.documents.record import Record

from .own_keywords import with_keywords_of
from .store import Key, PairDecision


class Pair(NamedTuple):
    record: Key
    kept: Key
    row: dict[str, Any]  # of the merger's list


class Paper(NamedTuple):
    keys: list[Key]  # the record that is kept comes first
    record: Record


@dataclass(eq=False)
class _Group:
    keys: list[Key]
    apart_from: set[Key]


class Papers:
    """A newer decision overrules an older one, and any decision the merger."""

    def __init__(
        self, records: Mapping[Key, Record], pairs: list[Pair], decisions: list[PairDecision]
    ) -> None:
        self.decisions = decisions
        self._groups = {key: _Group([key], set()) for key in records}
        merged = [pair for pair in pairs if pair.row["status"] == "merged"]
        self._kept_for = {pair.record: pair.kept for pair in merged}
        for _, first, second, same in decisions:
            if first in records and second in records:
                (self._join if same else self._part)(first, second)
        for pair in merged:
            self._join(pair.record, pair.kept)

        self.all = [self._paper(g.keys, records) for g in dict.fromkeys(self._groups.values())]
        self.number = {key: n for n, paper in enumerate(self.all) for key in paper.keys}

    def state(self, first: Key, second: Key) -> str:
        one, other = self._groups[first], self._groups[second]
        if one is other:
            return "merged"
        return "open" if one.apart_from.isdisjoint(other.keys) else "apart"

    def outdated_by(self, first: Key, second: Key) -> list[int]:
        """The decisions on these two. A new file may have changed which records stand for them."""

        def ends(keys: Iterable[Key]) -> set[Key]:
            return {self._kept_for.get(key, key) if is_likely else key for key in keys}

        is_likely = self._kept_for.get(first) != second
        return [d.id for d in self.decisions if ends((d.first, d.second)) == ends((first, second))]

    def _join(self, first: Key, second: Key) -> None:
        if self.state(first, second) == "open":
            small, large = sorted(map(self._groups.__getitem__, (first, second)), key=_size)
            large.keys += small.keys
            large.apart_from |= small.apart_from
            self._groups |= dict.fromkeys(small.keys, large)

    def _part(self, first: Key, second: Key) -> None:
        if self.state(first, second) == "open":
            self._groups[first].apart_from.add(second)
            self._groups[second].apart_from.add(first)

    def _paper(self, keys: list[Key], records: Mapping[Key, Record]) -> Paper:
        keys = sorted(keys)
        heads = [key for key in keys if key not in self._kept_for] or keys
        head = max(heads, key=lambda key: fullness(records[key])) if heads[1:] else heads[0]
        keys.sort(key=head.__ne__)
        kept, *others = map(records.__getitem__, keys)
        return Paper(keys, with_keywords_of(completed(kept, others), others))


def _size(group: _Group) -> int:
    return len(group.keys)

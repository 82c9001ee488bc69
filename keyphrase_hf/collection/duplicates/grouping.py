"""Sorts records into papers, in time that grows only as sorting does."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .identity import Identity
from .rules import Verdict

_NEIGHBOURS = 6  # how many records after it, in each order, a record is compared with
_WITNESSES = 8  # how many records of a paper must each allow a newcomer
_EDGE = 14  # letters at a title's start or end


class Pair(NamedTuple):
    """Two records, by their places in the input, from 0."""

    first: int
    second: int
    same: str  # what most shows them to be one paper


class Grouping(NamedTuple):
    papers: list[list[int]]  # each paper's records, all in the input's order
    merged: list[Pair]  # one for each merge that made them
    likely: list[Pair]  # records of two papers that may be one, once for any two papers


def group(identities: Sequence[Identity]) -> Grouping:
    sure, doubtful = [], []
    for a, b in sorted({(min(pair), max(pair)) for pair in _candidates(identities)}):
        verdict = Verdict(identities[a], identities[b])
        if verdict.is_sure:
            sure.append((verdict.strength, Pair(a, b, verdict.basis)))
        elif verdict.is_likely:
            doubtful.append(Pair(a, b, verdict.basis))

    paper_of = [_Paper([number], [it]) for number, it in enumerate(identities)]
    merged = []
    for _, pair in sorted(sure, key=lambda item: item[0], reverse=True):
        small, large = sorted((paper_of[n] for n in pair[:2]), key=lambda p: len(p.members))
        if small is large:
            continue
        if large.could_be(small):
            large.take(small)
            for number in small.members:
                paper_of[number] = large
            merged.append(pair)
        else:
            doubtful.append(pair)

    likely: dict[frozenset[_Paper], Pair] = {}
    for pair in sorted(doubtful):
        if len(papers := frozenset(paper_of[n] for n in pair[:2])) == 2:
            likely.setdefault(papers, pair)
    members = [sorted(paper.members) for paper in dict.fromkeys(paper_of)]
    return Grouping(members, merged, list(likely.values()))


@dataclass(slots=True, eq=False)
class _Paper:
    members: list[int]
    witnesses: list[Identity]  # those that say most, since they alone can rule a record out

    def could_be(self, other: "_Paper") -> bool:
        """Asked of whole groups, so that a record that says little cannot join two papers."""
        if len(self.members) == len(other.members) == 1:
            return True
        pairs = (Verdict(a, b) for a in self.witnesses for b in other.witnesses)
        return not any(pair.are_two_papers for pair in pairs)

    def take(self, other: "_Paper") -> None:
        self.members += other.members
        everyone = dict.fromkeys(self.witnesses + other.witnesses)
        self.witnesses = sorted(everyone, key=_says, reverse=True)[:_WITNESSES]


def _says(it: Identity) -> int:
    place = it.place
    facts = (it.doi, it.pmid, it.year, it.authors, it.opening)
    return sum(map(bool, (*facts, place.venue, place.volume, place.first_page)))


def _candidates(its: Sequence[Identity]) -> Iterator[tuple[int, int]]:
    """Records that share a key. Where many do, each meets only those nearest to it in order."""
    first_like: dict[Identity, int] = {}
    for number, it in enumerate(its):
        if (earlier := first_like.setdefault(it, number)) != number:  # it stands for its copies
            yield earlier, number
    order = sorted(first_like.values(), key=lambda n: _order(its[n]))

    blocks = defaultdict(list)
    for number in order:
        for key in _keys(its[number]):
            blocks[key].append(number)
    for block in blocks.values():
        for distance in range(1, min(_NEIGHBOURS + 1, len(block))):
            yield from zip(block, block[distance:], strict=False)

    for step in (1, -1):  # by the titles' starts, then by their ends
        letters = {n: its[n].title.letters[::step] for n in order if its[n].title.letters}
        ranked = sorted(letters, key=letters.__getitem__)
        for at, a in enumerate(ranked, start=1):
            for b in ranked[at : at + _NEIGHBOURS]:
                if not letters[b].startswith(letters[a][:_EDGE]):
                    break
                if its[a].title.is_near(its[b].title):
                    yield a, b


def _keys(it: Identity) -> Iterator[Hashable]:
    yield from filter(None, (it.doi, it.pmid, it.digest))
    if (page := it.place.first_page) and (it.place.volume or it.place.last_page):
        yield it.year, it.place.volume or -it.place.last_page, page


def _order(it: Identity) -> tuple[str | int | tuple[str, ...], ...]:
    return it.title.letters, it.place.volume, it.place.first_page, it.year, it.authors, it.opening

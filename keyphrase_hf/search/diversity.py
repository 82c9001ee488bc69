"""Re-ranks candidates so that each says something new."""

import heapq
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

from keyphrase_hf.search.candidate import Candidate, Speller, parts
from keyphrase_hf.text.acronyms import find_acronyms
from keyphrase_hf.text.matching import Key, Span


def distinct(
    ranked: Iterable[Candidate], speller: Speller, diversity: float
) -> Iterator[Candidate]:
    """Greedily, best first. A score falls once an overlapping phrase is chosen, and none rises."""
    pool = {candidate.key: candidate for candidate in ranked}
    chosen, aliases = _Chosen(speller, 1 - diversity), _acronyms(pool, speller)
    heap = [(-candidate.score, rank, candidate) for rank, candidate in enumerate(pool.values())]
    while heap:
        bound, rank, candidate = heapq.heappop(heap)
        share = chosen.share_left(candidate.key)
        if share and (score := candidate.score * share) < -bound:
            heapq.heappush(heap, (-score, rank, candidate))
        elif share:
            for key in (candidate.key, *aliases.get(candidate.key, ())):
                chosen.add(key)
            yield replace(candidate, score=score) if share < 1 else candidate


class _Chosen:
    def __init__(self, speller: Speller, nested_share: float) -> None:
        self.places, self.nested_share = cache(speller.places), nested_share
        self.keys: set[Key] = set()
        self.letters: set[str] = set()  # the same for "Hong Kong" and "HongKong"
        self.wholes: dict[Key, list[Key]] = {}  # the chosen phrases that hold each part
        self.taken = bytearray(len(speller.text))  # 1 where a chosen phrase stands

    def add(self, key: Key) -> None:
        self.keys.add(key)
        self.letters.add("".join(key))
        for part in parts(key):
            self.wholes.setdefault(part, []).append(key)
        for start, end in self.places(key):
            self.taken[start:end] = b"\1" * (end - start)

    def share_left(self, key: Key) -> float:
        """Of a candidate's score. None of it, if the text has it only inside a chosen phrase."""
        places, wholes = self.places(key), self.wholes.get(key, ())
        inside = places and any(_inside(places, self.places(whole)) for whole in wholes)
        if inside or "".join(key) in self.letters:
            return 0
        crosses = places and all(self.taken.find(1, *place) >= 0 for place in places)
        return self.nested_share if wholes or crosses or not self.keys.isdisjoint(parts(key)) else 1


def _inside(parts: list[Span], wholes: list[Span]) -> bool:
    before = (bisect_right(wholes, (start, float("inf"))) for start, _ in parts)
    return all(i and wholes[i - 1][1] >= end for i, (_, end) in zip(before, parts, strict=True))


def _acronyms(pool: dict[Key, Candidate], speller: Speller) -> dict[Key, list[Key]]:
    """Each acronym's long form, and each long form's acronyms. To choose one is to choose all."""
    found = find_acronyms(speller.text).items()
    pairs = {speller.key(short): speller.key(long) for short, long in found}
    for long in pool:  # and those that the text takes as known
        short: Key = ("".join([stem[0] for stem in long]),)
        if len(long) > 1 and short in pool and short not in pairs:
            spelt = speller.spell(pool[short])
            if spelt and spelt["phrase"].removesuffix("s").isupper():
                pairs[short] = long
    aliases: dict[Key, list[Key]] = {}
    for short, long in pairs.items():
        aliases.setdefault(short, []).append(long)
        aliases.setdefault(long, []).append(short)
    return aliases

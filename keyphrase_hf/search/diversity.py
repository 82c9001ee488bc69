"""Re-ranks candidates so that each says something new."""

from bisect import bisect_right
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain

from keyphrase_hf.search.candidate import Candidate, Speller, parts
from keyphrase_hf.text.acronyms import find_acronyms
from keyphrase_hf.text.matching import Key, Span


def distinct(
    ranked: Iterable[Candidate], speller: Speller, diversity: float
) -> Iterator[Candidate]:
    """Greedily, best first. A score falls once an overlapping phrase is chosen, and none rises."""
    chosen, fallen = _Chosen(speller), deque[Candidate]()
    for candidate in chain(ranked, [None]):
        while fallen and (candidate is None or fallen[0].score >= candidate.score):
            if not chosen.repeats(second_try := fallen.popleft()):
                yield chosen.add(second_try)
        if candidate is None or chosen.repeats(candidate):
            continue
        if candidate.is_doubtful and diversity < 1 and not speller.places(candidate.key):
            yield candidate  # a doubtful absent one is held back already
        elif not chosen.overlaps(candidate.key):
            yield chosen.add(candidate)
        elif diversity < 1:
            score = candidate.score * (1 - diversity)
            fallen.append(Candidate(candidate.key, candidate.words, score, candidate.bar, True))


class _Chosen:
    def __init__(self, speller: Speller) -> None:
        self.speller, self.places = speller, speller.places
        self.keys: set[Key] = set()
        self.letters: dict[str, Candidate] = {}  # the same for "Hong Kong" and "HongKong"
        self.initials: set[str] = set()
        self.wholes: dict[Key, list[Key]] = {}  # the chosen phrases that hold each part
        self.taken = bytearray(len(speller.text))  # 1 where a chosen phrase stands
        self.aliases: dict[Key, list[Key]] = {}  # between acronyms and their long forms
        for pair in find_acronyms(speller.text).items():
            short, long = map(speller.key, pair)
            self.aliases.setdefault(short, []).append(long)
            self.aliases.setdefault(long, []).append(short)

    def add(self, candidate: Candidate) -> Candidate:
        for key in (candidate.key, *self.aliases.get(candidate.key, ())):
            self.keys.add(key)
            self.letters["".join(key)] = candidate
            self.initials.add(_initials(key))
            for part in parts(key):
                self.wholes.setdefault(part, []).append(key)
            for start, end in self.places(key):
                self.taken[start:end] = b"\1" * (end - start)
        return candidate

    def repeats(self, candidate: Candidate) -> bool:
        """Whether it is a chosen phrase by another name, or stands only inside one."""
        key, letters = candidate.key, "".join(candidate.key)
        short = candidate if letters in self.initials else self.letters.get(_initials(key))
        if letters in self.letters or (short and self._is_undefined_acronym(short)):
            return True
        wholes = map(self.places, self.wholes.get(key, ()))
        return any(_inside(self.places(key), of_whole) for of_whole in wholes)

    def overlaps(self, key: Key) -> bool:
        if key in self.wholes or not self.keys.isdisjoint(parts(key)):
            return True
        places = self.places(key)
        return bool(places) and all(self.taken.find(1, *place) >= 0 for place in places)

    def _is_undefined_acronym(self, candidate: Candidate) -> bool:
        spelt = candidate.key not in self.aliases and self.speller.spell(candidate)
        return bool(spelt and spelt["phrase"].removesuffix("s").isupper())


def _initials(key: Key) -> str:
    """A space, which no letters are, for a single word."""
    return "".join([stem[:1] for stem in key]) if len(key) > 1 else " "


def _inside(parts: list[Span], wholes: list[Span]) -> bool:
    before = (bisect_right(wholes, (start, float("inf"))) for start, _ in parts)
    pairs = zip(before, parts, strict=True)
    return bool(parts) and all(i and wholes[i - 1][1] >= end for i, (_, end) in pairs)

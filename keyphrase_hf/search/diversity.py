"""Re-ranks candidates so that each says something new."""

import heapq
import re
from bisect import bisect_right
from collections.abc import Container, Iterable, Iterator
from functools import cache, lru_cache
from itertools import islice

from keyphrase_hf.search.candidate import Candidate, Speller, best_first
from keyphrase_hf.text.acronyms import find_acronyms
from keyphrase_hf.text.matching import Key, Span

LEADERS = 15  # so many of the best candidates may absorb others
# A whole phrase stands for its part if it has this share of the part's score: little in one
# sentence, where a model has no repeats to go by, and nearly all in an abstract. A whole that is
# repeated needs the square.
WHOLE_SHARE, ABSTRACT_WORDS = (0.25, 0.93), 120
HOLDER = 0.8  # the power of 1 - diversity for a phrase that holds a chosen one; a part's is 1
# A phrase that is pushed below this share of the best score adds nothing. One that holds a chosen
# phrase may fall to half of it: in a short text, a lone word often leads its term by far.
NEGLIGIBLE = 0.03
LONG_FORM = 1.5  # how far a long form is preferred to its acronym
_VERSION = re.compile(r"\d+(?:\.\d+)+")
_CASE_ENDING = re.compile("[аеиуыя]н?$")


def distinct(
    ranked: Iterable[Candidate], speller: Speller, diversity: float
) -> Iterator[Candidate]:
    """Greedily, best first. A score falls as related phrases are chosen, and so none rises.

    It changes the candidates' scores in place.
    """
    pool = {candidate.key: candidate for candidate in ranked}
    total = max(next(iter(pool.values())).score, 1) if pool else 1
    chosen = _Chosen(speller, 1 - diversity)
    aliases = _merge_acronyms(pool, speller)
    little, much = WHOLE_SHARE
    chosen.absorb_parts(pool, aliases, min(max(speller.num_words / ABSTRACT_WORDS, little), much))
    heap = [(-c.score, rank, c) for rank, c in enumerate(best_first(pool.values()))]
    least = -NEGLIGIBLE * heap[0][0] if heap else 0
    while heap:
        bound, rank, candidate = heapq.heappop(heap)
        share = chosen.share_left(candidate.key)
        score = candidate.score * share
        if not share or (share < 1 and score <= least * chosen.strictness(candidate.key)):
            continue
        if score < -bound:
            heapq.heappush(heap, (-score, rank, candidate))
        else:
            for key in (candidate.key, *aliases.get(candidate.key, ())):
                chosen.add(key)
            yield Candidate(candidate.key, candidate.words, min(score, total))


class _Chosen:
    def __init__(self, speller: Speller, nested_share: float) -> None:
        self.places, self.nested_share = cache(speller.places), nested_share
        self.keys: set[Key] = set()
        self.spellings: set[str] = set()
        self.wholes: dict[Key, list[Key]] = {}  # the chosen phrases that hold each part
        self.taken = bytearray(len(speller.text))  # 1 where a chosen phrase stands

    def add(self, key: Key) -> None:
        self.keys.add(key)
        self.spellings.add(_spelling(key))
        for part in _parts(key):
            self.wholes.setdefault(part, []).append(key)
        for start, end in self.places(key):
            self.taken[start:end] = b"\1" * (end - start)

    def share_left(self, key: Key) -> float:
        """Of a candidate's score. None of it, if the text has it only inside a chosen phrase."""
        if _spelling(key) in self.spellings:
            return 0
        if wholes := self.wholes.get(key):
            places = self.places(key)
            never_alone = places and any(_inside(places, self.places(whole)) for whole in wholes)
            return 0 if never_alone else self.nested_share
        if not self.keys.isdisjoint(_parts(key)):
            return self.nested_share**HOLDER
        places = self.places(key) if len(key) > 1 else []
        overlaps = places and all(self.taken.find(1, *place) >= 0 for place in places)
        return self.nested_share if overlaps else 1

    def strictness(self, key: Key) -> float:
        """0 for a part that is used alone, and for a number such as 802.11, which cannot be."""
        if key in self.wholes or any(map(_VERSION.fullmatch, key)):
            return 0
        return 1 if self.keys.isdisjoint(_parts(key)) else 0.5

    def absorb_parts(self, pool: dict[Key, Candidate], keep: Container[Key], share: float) -> None:
        """A part that is never used alone gives way to a likely whole: "tumor DNA"."""
        for whole in best_first(islice(pool.values(), LEADERS)):
            for key in _parts(whole.key) if whole.key in pool else ():
                part = pool.get(key)
                if (
                    part
                    and key not in keep
                    and whole.score >= part.score * share ** min(len(self.places(whole.key)), 2)
                    and _inside(self.places(key), self.places(whole.key))
                ):
                    whole.score = max(whole.score, pool.pop(key).score)


def _spelling(key: Key) -> str:
    """The same for "Hong Kong" and "HongKong", and for case endings that a stemmer left on."""
    letters = "".join(key)
    return _CASE_ENDING.sub("", letters) if len(letters) > 6 else letters


def _parts(key: Key) -> list[Key]:
    return list(map(key.__getitem__, _slices(len(key))))


@lru_cache(maxsize=16)
def _slices(size: int) -> list[slice]:
    return [slice(i, i + n) for n in range(size - 1, 0, -1) for i in range(size - n + 1)]


def _inside(parts: list[Span], wholes: list[Span]) -> bool:
    before = (bisect_right(wholes, (start, float("inf"))) for start, _ in parts)
    return all(i and wholes[i - 1][1] >= end for i, (_, end) in zip(before, parts, strict=True))


def _merge_acronyms(pool: dict[Key, Candidate], speller: Speller) -> dict[Key, list[Key]]:
    """The likelier form takes both scores. Returns the other forms of each that was kept."""
    pairs = [
        (speller.key(short), speller.key(long))
        for short, long in find_acronyms(speller.text).items()
    ]
    short: Key
    defined = {short for short, _ in pairs}
    openings = {key[0][:2] for key in pool if len(key) == 1}
    for long in pool:  # and those that the text takes as known
        if len(long) == 1 or long[0][0] + long[1][0] not in openings:
            continue
        short = ("".join([stem[0] for stem in long]),)
        if short in pool and short not in defined:
            spelt = speller.spell(pool[short])
            if spelt and spelt["phrase"].removesuffix("s").isupper():
                pairs.append((short, long))
                defined.add(short)

    aliases: dict[Key, list[Key]] = {}
    for short, long in pairs:
        scores = {key: pool[key].score if key in pool else 0 for key in (short, long)}
        kept, other = (short, long) if scores[short] > LONG_FORM * scores[long] else (long, short)
        if kept in pool and kept != other:
            pool[kept].score += pool.pop(other).score if other in pool else 0
            aliases.setdefault(kept, []).append(other)
    return aliases

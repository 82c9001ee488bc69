"""Whether two lists of authors can be one paper's."""

import re
import unicodedata
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from rapidfuzz.distance import OSA

from keyphrase_hf.documents.citation.names import Name, read_names
from keyphrase_hf.text.spelling import without_accents

_COMPARED = 8  # names of each list
_WORD = re.compile(r"[^\W\d_]+")
_PARTICLES = frozenset(["van", "von", "del", "der", "den", "dos"])


class _Person(NamedTuple):
    family: str
    parts: frozenset[str]  # of a double name, which a database may halve
    given: str

    @classmethod
    def read(cls, name: Name) -> "_Person":
        family, given = (_WORD.findall(without_accents(part).casefold()) for part in name[:2])
        if not given and len(family) > 1 and name.family.isascii():
            return cls("".join(family), frozenset(), "")
        parts = {word for word in family if len(word) > 2} - _PARTICLES | set(family[-1:])
        return cls("".join(family), frozenset(parts), "".join(given))

    def could_be(self, other: "_Person") -> bool:
        if (
            self.family + self.given == other.family + other.given
        ):  # parted elsewhere, or not at all
            return True
        if self._is_reversed(other) or other._is_reversed(self):
            return True
        if self.given and other.given and self.given[0] != other.given[0]:
            return False
        slips = int(min(len(self.family), len(other.family)) > 4)  # Müller, Mueller and Mller
        return bool(self.parts & other.parts) or OSA.distance(self.family, other.family) <= slips

    def _is_reversed(self, other: "_Person") -> bool:
        """ "Ching-yi, Wu" for "Wu, C."."""
        return (
            len(self.given) > 1 and self.given == other.family and self.family[0] == other.given[:1]
        )


def same_authors(ours: tuple[str, ...], theirs: tuple[str, ...]) -> bool | None:
    """Whether one list has the other's first author, or they have two in common.

    None if a list is empty, or they cannot be compared: in two scripts, or a group and its members.
    """
    if not (ours and theirs):
        return None
    a, b = _people(ours, 1), _people(theirs, 1)  # which settles most, and is quick
    if not (a and b):
        return None
    if a[0].could_be(b[0]):
        return True
    a, b = _people(ours), _people(theirs)
    if any(a[0].could_be(p) for p in b) or any(b[0].could_be(p) for p in a):
        return True
    if sum(any(map(p.could_be, b)) for p in a) > 1:
        return True
    scripts = {unicodedata.name(people[0].family[0], "").partition(" ")[0] for people in (a, b)}
    return None if is_a_group(ours) != is_a_group(theirs) or len(scripts) > 1 else False


def is_a_group(texts: tuple[str, ...]) -> bool:
    """Whether only organisations are named."""
    people = _people(texts)
    return bool(people) and not any(person.parts for person in people)


@lru_cache(maxsize=1 << 15)
def _people(texts: tuple[str, ...], most: int = _COMPARED) -> list[_Person]:
    people = map(_Person.read, read_names(texts))
    return list(islice((person for person in people if person.family), most))

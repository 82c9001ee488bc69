"""The English match key: what is present and what is a repeat, in scores and for format 1."""

import re
from collections.abc import Callable
from functools import cached_property, lru_cache

from keyphrase_hf.schema.document import Source, join_source
from keyphrase_hf.text.porter import porter_stem

Key = tuple[str, ...]
Span = tuple[int, int]
Stemmer = Callable[[str], str]

WORD = re.compile(r"[^\W_]+")
stem = lru_cache(maxsize=1 << 15)(porter_stem)


def match_key(text: str, word: re.Pattern[str] = WORD, stem: Stemmer = stem) -> Key:
    """The lower-cased, Porter-stemmed runs of letters and digits."""
    return tuple(map(stem, word.findall(text.lower())))


class TextIndex:
    """Finds match keys in one document. No phrase spans the title and the abstract."""

    def __init__(self, source: Source, word: re.Pattern[str] = WORD, stem: Stemmer = stem) -> None:
        self._word = word
        self.text, self.abstract_start = join_source(source)
        title = match_key(self.text[: self.abstract_start], word, stem)
        self.title_words = len(title)
        self.stems = title + match_key(self.text[self.abstract_start :], word, stem)
        self._starts: dict[str, list[int]] = {}
        for position, stemmed in enumerate(self.stems):
            self._starts.setdefault(stemmed, []).append(position)

    def __contains__(self, key: Key) -> bool:
        return bool(self.positions(key))

    def positions(self, key: Key) -> list[int]:
        """Where in `stems` each occurrence starts."""
        size = len(key)
        return [
            start
            for start in (self._starts.get(key[0], ()) if key else ())
            if self.stems[start : start + size] == key
            and not start < self.title_words < start + size
        ]

    def spans(self, key: Key) -> list[Span]:
        """Each occurrence in `text`, from its first letter to its last."""
        last = len(key) - 1
        return [(self.offsets[i][0], self.offsets[i + last][1]) for i in self.positions(key)]

    @cached_property
    def offsets(self) -> list[Span]:
        """The span in `text` of each of `stems`."""
        lowered = self.text.lower()
        spans = [match.span() for match in self._word.finditer(lowered)]
        if len(lowered) == len(self.text):
            return spans
        origin = [i for i, letter in enumerate(self.text) for _ in letter.lower()]  # İ grows
        return [(origin[start], origin[end - 1] + 1) for start, end in spans]

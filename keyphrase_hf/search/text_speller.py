"""Spells the candidates of a model that reads pieces as its text does."""

from collections import defaultdict
from functools import cached_property

from keyphrase_hf.schema.document import Keyphrase
from keyphrase_hf.search.candidate import Candidate
from keyphrase_hf.text.languages import FUNCTION
from keyphrase_hf.text.matching import Key, Span
from keyphrase_hf.text.word_patterns import UNSPACED
from keyphrase_hf.text.words import Gap, Text
from keyphrase_hf.tokenization.piece_reader import PieceReader

DECLINED = frozenset({"de", "et", "eu", "fi", "hu", "ru", "tr"})  # nouns take case endings


class TextSpeller:
    """An absent candidate has one word: the whole phrase, as people spell it."""

    def __init__(self, text: Text, reader: PieceReader) -> None:
        self.read, self.reader = text, reader
        self.text, self.num_words = text.cleaned, len(text)
        self._starts: dict[Key, list[int]] = {}

    def key(self, phrase: str) -> Key:
        return self.reader.key(phrase, self.read.language.code)

    def size(self, key: Key) -> int:
        """Two Han characters make a word."""
        if key[0].isascii():
            return len(key)
        halves = sum(len(stem) == 1 and bool(UNSPACED.match(stem)) for stem in key)
        return len(key) - halves // 2

    def places(self, key: Key) -> list[Span]:
        return [self.read.span(start, len(key)) for start in self.starts(key)]

    def spell(self, candidate: Candidate) -> Keyphrase | None:
        size, text = len(candidate.key), self.read
        if size > 2 and len(set(candidate.key)) == 1:  # a stutter, unlike "Bora Bora"
            return None
        spans: dict[str, list[list[int]]] = defaultdict(list)
        exact = set()
        for start in self.starts(candidate.key):
            spelling = text.spelling(start, size)
            spans[spelling].append(list(text.span(start, size)))
            if text.words[start : start + size] == candidate.words:
                exact.add(spelling)
        if len(spans) > 1 and text.language.code in DECLINED:
            spans = {s: spans[s] for s in self._undeclined(candidate.key, list(spans))}
        # The network's own words, then the commonest spelling, then running text over Title Case.
        phrase = next(iter(spans), candidate.words[0])
        if len(spans) > 1:
            phrase = max(
                spans, key=lambda s: (s in exact, len(spans[s]), -sum(map(str.isupper, s)))
            )
        present = bool(spans)
        return Keyphrase(phrase=phrase, score=candidate.score, present=present, spans=spans[phrase])

    def _undeclined(self, key: Key, spellings: list[str]) -> list[str]:
        """Those nearest the dictionary form: as people label with it, or else the shortest."""
        token = self.reader.lexicon.ids(self.read.language.code).get(key)
        label = token and self.reader.known_phrase(token).lower()
        least = min(map(len, spellings))
        as_label = [spelling for spelling in spellings if spelling.lower() == label]
        return as_label or [spelling for spelling in spellings if len(spelling) == least]

    def mentions(self, key: Key) -> list[int]:
        """Where its stems stand in a row, even across punctuation."""
        index, size = self._index, len(key)
        if not (key and key[0] in index and key[-1] in index):
            return []
        stems, firsts = self.read.stems, index[key[0]]
        return firsts if size == 1 else [i for i in firsts if stems[i : i + size] == key]

    def starts(self, key: Key) -> list[int]:
        """The first word of each mention that is a phrase."""
        if key not in self._starts:
            kinds, gaps = self._kinds_and_gaps
            last = len(key) - 1
            self._starts[key] = [
                i
                for i in self.mentions(key)
                if kinds[i] != FUNCTION != kinds[i + last]
                and (not last or max(gaps[i + 1 : i + 1 + last]) <= Gap.JOINER)
            ]
        return self._starts[key]

    @cached_property
    def _index(self) -> dict[str, list[int]]:
        index = defaultdict(list)
        for position, stem in enumerate(self.read.stems):
            index[stem].append(position)
        return index

    @cached_property
    def _kinds_and_gaps(self) -> tuple[bytes, bytes]:
        return self.read.kinds.tobytes(), self.read.gaps.tobytes()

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


class TextSpeller:
    """An absent candidate has one word: the whole phrase, as people spell it."""

    def __init__(self, text: Text, reader: PieceReader) -> None:
        self.read, self.reader = text, reader
        self.text, self.num_words = text.cleaned, len(text)
        self._starts: dict[Key, list[int]] = {}
        self._places: dict[Key, list[Span]] = {}

    def key(self, phrase: str) -> Key:
        return self.reader.key(phrase, self.read.language.code)

    def size(self, key: Key) -> int:
        """Two Han characters make a word."""
        if key[0].isascii():
            return len(key)
        halves = sum(len(stem) == 1 and bool(UNSPACED.match(stem)) for stem in key)
        return len(key) - halves // 2

    def places(self, key: Key) -> list[Span]:
        if key not in self._places:
            self._places[key] = [self.read.span(start, len(key)) for start in self.starts(key)]
        return self._places[key]

    def spell(self, candidate: Candidate) -> Keyphrase | None:
        size, text = len(candidate.key), self.read
        if size > 2 and len(set(candidate.key)) == 1:  # a stutter, unlike "Bora Bora"
            return None
        score, starts = candidate.score, self.starts(candidate.key)
        if not starts:
            return Keyphrase(phrase=candidate.words[0], score=score, present=False, spans=[])
        spelt: dict[str, list[int]] = defaultdict(list)
        for start in starts:
            spelt[text.spelling(start, size)].append(start)

        def merit(spelling: str) -> tuple[bool, int, int]:
            """The network's words, then the commonest, then running text over Title Case."""
            at = spelt[spelling]
            exact = text.words[at[0] : at[0] + size] == candidate.words
            return exact, len(at), -sum(map(str.isupper, spelling))

        phrase = max(spelt, key=merit) if len(spelt) > 1 else next(iter(spelt))
        if forms := self.reader.forms:
            first = spelt[phrase][0]
            phrase = forms.of(text, [first, *(at for at in starts if at != first)], size)
        spans = [list(text.span(start, size)) for start in spelt.get(phrase, starts)]
        return Keyphrase(phrase=phrase, score=score, present=True, spans=spans)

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

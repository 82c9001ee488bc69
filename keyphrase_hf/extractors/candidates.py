"""The phrases of a document that an extractor chooses among."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

from keyphrase_hf.schema.document import Keyphrase, Source, join_source
from keyphrase_hf.search.candidate import Candidate
from keyphrase_hf.text.matching import Key, Span, match_key

from .tagging import Role, Tagger, guess_roles
from .terms import split_terms

LONGEST = 3  # terms in a likely keyphrase
Place = tuple[int, int]  # a slice of the terms
Candidates = dict[Key, list[Place]]  # in order of first occurrence


class Passage:
    """One document, read once for all the extractors that look at it."""

    def __init__(self, source: Source, tagger: Tagger = guess_roles) -> None:
        self.text, self.abstract_start = join_source(source)
        self.terms, self.spans = split_terms(self.text)
        self.roles = tagger(self.text, self.terms, self.spans)
        # Each term's word where it can be part of a phrase, and "" elsewhere.
        self.words = [
            term.word if role else "" for term, role in zip(self.terms, self.roles, strict=True)
        ]

    @cached_property
    def chunks(self) -> Candidates:
        """The longest noun phrases."""
        return self._group(self._runs)

    @cached_property
    def ngrams(self) -> Candidates:
        """Every stretch of at most `LONGEST` terms within a chunk that could be a noun phrase."""
        return self._group(
            (first, last)
            for start, stop in self._runs
            for first in range(start, stop)
            for last in range(first + 1, min(first + LONGEST, stop) + 1)
            if self.roles[last - 1] is Role.HEAD and not self.terms[first].lower.isdigit()
        )

    def spell(self, places: list[Place]) -> tuple[str, list[list[int]]]:
        """A candidate's commonest spelling, and the span of each occurrence spelt that way."""
        spellings = [self.text[self.spans[i][0] : self.spans[j - 1][1]] for i, j in places]
        on_one_line = [spelling for spelling in spellings if "\n" not in spelling]
        # Of equals the last, since a title's capitals are seldom the phrase's own.
        phrase = Counter(reversed(on_one_line or spellings)).most_common(1)[0][0]
        starts, ends = self._edges
        spans, start = [], -1
        while (start := self.text.find(phrase, start + 1)) >= 0:
            end = start + len(phrase)
            if start in starts and end in ends and not start < self.abstract_start < end:
                spans.append([start, end])
        return phrase, spans

    @cached_property
    def _edges(self) -> tuple[set[int], set[int]]:
        return {start for start, _ in self.spans}, {end for _, end in self.spans}

    @cached_property
    def _runs(self) -> list[Place]:
        runs = []
        for start, stop in self._unbroken():
            while start < stop and self.roles[stop - 1] is not Role.HEAD:
                stop -= 1
            while start < stop and self.terms[start].lower.isdigit():  # a count or a year
                start += 1
            if start < stop:
                runs.append((start, stop))
        return runs

    def _unbroken(self) -> Iterator[Place]:
        """Stretches with no punctuation and no term that is outside a noun phrase."""
        first = previous_end = 0
        for i, (role, (start, end)) in enumerate(zip(self.roles, self.spans, strict=True)):
            if not role or not self._continues(previous_end, start):
                if first < i:
                    yield first, i
                first = i if role else i + 1
            previous_end = end
        yield first, len(self.terms)

    def _continues(self, end: int, start: int) -> bool:
        gap = self.text[end:start]
        if "\n" in gap:  # a wrapped line goes on in lower case; a title or a paragraph has ended
            wrapped = gap.count("\n") == 1 and self.text[start].islower()
            return wrapped and gap.isspace() and not end < self.abstract_start <= start
        return gap.isspace()

    def _group(self, places: Iterable[Place]) -> Candidates:
        candidates: Candidates = {}
        for place in places:
            key: Key = ()
            telling = False  # more than "x" or "0.5"
            for term in self.terms[place[0] : place[1]]:
                key += term.key
                telling = telling or (term.word != "" and len(term.lower) > 1)
            if telling:
                candidates.setdefault(key, []).append(place)
        return candidates


class PassageSpeller:
    """A passage's candidates, as the selection needs them."""

    key, size = staticmethod(match_key), staticmethod(len)

    def __init__(self, passage: Passage, candidates: Candidates) -> None:
        self.passage, self.candidates = passage, candidates
        self.text, self.num_words = passage.text, len(passage.terms)

    def places(self, key: Key) -> list[Span]:
        spans = self.passage.spans
        return [(spans[i][0], spans[j - 1][1]) for i, j in self.candidates.get(key, ())]

    def spell(self, candidate: Candidate) -> Keyphrase:
        phrase, spans = self.passage.spell(self.candidates[candidate.key])
        return Keyphrase(phrase=phrase, score=candidate.score, present=True, spans=spans)

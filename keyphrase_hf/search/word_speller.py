"""Turns a ranked candidate into what the user sees: the source's own spelling, and its spans."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from functools import cached_property

from keyphrase_hf.schema.document import Keyphrase
from keyphrase_hf.search.candidate import Candidate
from keyphrase_hf.text.matching import Span, TextIndex, match_key
from keyphrase_hf.text.stop_words import STOP_WORDS
from keyphrase_hf.tokenization.token_ids import CASE
from keyphrase_hf.tokenization.whole_words import is_number, is_punctuation, join_words
from keyphrase_hf.tokenization.word_reader import WholeWordText

_BREAKS = frozenset('.,;:!?()[]{}"')  # a phrase has these only if the model wrote them
_BRACKETS = {"(": ")", "[": "]"}
_PARAGRAPH = re.compile(r"\n\s*\n")


def has_content(words: list[str]) -> bool:
    return any(not (w in STOP_WORDS or is_punctuation(w) or is_number(w)) for w in words)


class WordSpeller:
    """For one document of a model that reads whole words."""

    key, size = staticmethod(match_key), staticmethod(len)

    def __init__(self, tokens: WholeWordText) -> None:
        self.index, self.tokens = TextIndex(tokens.source), tokens
        self.text, self.num_words = self.index.text, len(self.index.stems)
        self.places = self.index.spans

    def spell(self, candidate: Candidate) -> Keyphrase | None:
        """None for a candidate that is no phrase, such as the end of one sentence and the next."""
        stutters = len(candidate.key) > 2 and len(set(candidate.key)) == 1  # unlike "Bora Bora"
        if stutters or not has_content(candidate.words):
            return None
        occurrences = self.index.spans(candidate.key)
        if not occurrences:
            if len(set(candidate.key)) < len(candidate.key):  # "network network"
                return None
            phrase = join_words(self._acronyms.get(word, word) for word in candidate.words)
            return Keyphrase(phrase=phrase, score=candidate.score, present=False, spans=[])

        spellings: dict[str, list[list[int]]] = defaultdict(list)
        exact = set()
        breaks = _BREAKS.difference(candidate.words)
        for occurrence in occurrences:
            (start, end), words = self._whole_tokens(occurrence)
            spelling = self.index.text[start:end]
            if breaks.isdisjoint(words) and not _PARAGRAPH.search(spelling):
                if [start, end] not in spellings[spelling][-1:]:
                    spellings[spelling].append([start, end])
                if words == candidate.words:
                    exact.add(spelling)
        if not spellings:
            return None
        # The model's own words, then the commonest spelling, then running text over Title Case.
        phrase = max(spellings, key=lambda s: (s in exact, len(spellings[s]), s[:1].islower()))
        return Keyphrase(
            phrase=phrase, score=candidate.score, present=True, spans=spellings[phrase]
        )

    def _whole_tokens(self, span: Span) -> tuple[Span, list[str]]:
        """Widen a span to whole tokens (C to C++), and to the bracket that it leaves open."""
        offsets = self.tokens.offsets
        first = bisect_right(offsets, span[0], key=lambda offset: offset[1])
        end = bisect_left(offsets, span[1], key=lambda offset: offset[0])
        words = [word.text for word in self.tokens.words[first : end + 1]]
        following = words.pop() if end < len(offsets) else None
        for opening, closing in _BRACKETS.items():
            if following == closing and words.count(opening) > words.count(closing):
                words.append(closing)
                end += 1
        return (offsets[first][0], offsets[end - 1][1]), words

    @cached_property
    def _acronyms(self) -> dict[str, str]:
        """Words such as mRNA, which keep their case in an absent phrase too."""
        acronyms, plain = {}, set()
        for word, (start, end) in zip(self.tokens.words, self.tokens.offsets, strict=True):
            if (word.shape & CASE.bits) >> CASE.shift > 1:
                acronyms[word.text] = self.index.text[start:end]
            else:
                plain.add(word.text)
        return {text: spelling for text, spelling in acronyms.items() if text not in plain}

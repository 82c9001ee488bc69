"""Where a text names a concept: by a label's own words, in a case that fits."""

from typing import NamedTuple

import regex

from keyphrase_hf.indexing.index import SYMBOL, ConceptIndex, Form
from keyphrase_hf.text.keys import may_be_one, written
from keyphrase_hf.text.languages import FUNCTION
from keyphrase_hf.text.words import CAPITAL, LOWER, UPPER, Gap, Text

_LATIN = regex.compile(r"\p{Latin}")
_ACRONYM_LETTERS = 5
# Before a hyphen these are no nouns: "post-harvest" has no posts.
_PREFIXES = frozenset(["auto", "counter", "cross", "mini", "post", "pro", "semi", "sub", "vice"])


class Mention(NamedTuple):
    start: int
    size: int
    form: Form
    inexact: bool  # inflected, or in another spelling
    nested: bool  # inside a longer one


def find_mentions(index: ConceptIndex, text: Text, foreign: bool = False) -> list[Mention]:
    """In the text's order, the longer first. A `foreign` text is in no language of the labels."""
    words, gaps, kinds = written(text), text.gaps.tobytes(), text.kinds.tobytes()
    cases = _Cases(text, index.language.code)
    sample = text.words[:100]
    is_latin = sum(map(bool, map(_LATIN.match, sample))) > len(sample) / 2
    found, reach = [], (0, 0)
    for start, end, forms in sorted(index.matches(words), key=lambda m: (m[0], -m[1])):
        if (end - start == 1 and kinds[start] == FUNCTION) or start < text.title_length < end:
            continue
        if end - start == 1 and gaps[end] == Gap.HYPHEN and text.words[start] in _PREFIXES:
            continue
        run, parted = tuple(words[start:end]), max(gaps[start + 1 : end], default=0) > Gap.JOINER
        forms = [f for f in forms if (f.punctuated or not parted) and cases.fit(f, start, end)]
        forms = [f for f in forms if len(f.words) >= len(run) or may_be_one(text, start, end)]
        exact = [form for form in forms if form.words == run]
        if len(run) == 1 and any(form.preferred for form in exact):
            forms = exact  # so "Reise" is not also a form of "Reis"
        # Another language's label counts only if borrowed as it stands: "big data", "NATO".
        borrowed = exact if len(run) > 1 or not is_latin or cases.is_acronym(start) else []
        forms = [f for f in forms if f in borrowed or not (foreign or index.lent[f.concept])]
        for form in {form.concept: form for form in reversed(forms)}.values():
            reach = (start, end) if end > reach[1] else reach
            found.append(
                Mention(start, end - start, form, form.words != run, reach != (start, end))
            )
    return found


class _Cases:
    def __init__(self, text: Text, language: str) -> None:
        self.text, self.words, self.cases = text, text.words, text.shapes.cases.tobytes()
        self.has_capitals = bool(text.shapes.cases[1:].any())
        self.is_english = language == "en"
        self.nouns_have_capitals = language == "de" and self.has_capitals

    def is_acronym(self, at: int) -> bool:
        """As one word in capitals is, unlike a heading."""
        near = self.cases[max(at - 1, 0) : at + 2]
        short = len(self.words[at].replace(".", "")) <= _ACRONYM_LETTERS
        return self.cases[at] == UPPER and short and near.count(UPPER) < max(len(near), 2)

    def fit(self, form: Form, start: int, end: int) -> bool:
        word, case = self.words[start].replace(".", ""), self.cases[start]
        if form.capitals:
            return self._is_acronym_of(form.label, start, end)
        if end - start > 1:  # "the vitamin a child needs"
            is_article = self.words[end - 1] == "a" and self.cases[end - 1] == LOWER
            return not (is_article and self.has_capitals and form.label.endswith(" A"))
        if self.is_acronym(start):  # "AIDS" is no form of "aid"
            return word == "".join(form.words).replace(".", "") or not word.isascii()
        if case == CAPITAL and self.is_english and (word,) != form.words and self._is_name(start):
            return len(word) + form.preferred > len(form.words[0])
        return not (self.nouns_have_capitals and case == LOWER and form.label[0].isupper())

    def _is_name(self, at: int) -> bool:
        """A lone capital inside a sentence: "Horn" is then not horns, nor "Colón" the colon."""
        near = self.cases[max(at - 1, 0) : at + 2]
        return self.text.gaps[at] != Gap.STOP and near.count(LOWER) == len(near) - 1

    def _is_acronym_of(self, label: str, start: int, end: int) -> bool:
        """As "ICUs", "I.C.U." and the "Icu" inside a sentence are of "ICU". "SARS" is not "SAR"."""
        spelling = self.text.spelling(start, end - start).replace(".", "")
        if SYMBOL.fullmatch(label) or spelling.islower():
            return spelling == label
        if spelling == label.capitalize():
            inside = self.text.gaps[start] != Gap.STOP and self.cases[max(start - 1, 0)] == LOWER
            return inside or len(label) not in range(2, _ACRONYM_LETTERS)
        return spelling.removesuffix("s") in (label.removesuffix("s"), label.upper())

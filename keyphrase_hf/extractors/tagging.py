"""Says which terms can be part of a noun phrase: by a few rules, or by a spaCy tagger."""

import re
from collections.abc import Callable
from enum import IntEnum
from functools import lru_cache

from keyphrase_hf.extras import naming_extras
from keyphrase_hf.text.matching import Span

from .terms import Term


class Role(IntEnum):
    OUTSIDE = 0
    MODIFIER = 1  # may not end a phrase
    HEAD = 2


Tagger = Callable[[str, list[Term], list[Span]], list[Role]]

# The verbs and fillers with which any abstract reports its work.
_REPORTING = """
able according achieve achieved achieves achieving aim aims allow allowed allowing allows applied
applying called compared consider considered considering considers consist consisting consists
demonstrate demonstrated demonstrates describe described describes develop developed developing
different discuss discussed discusses enable enables enabling existing find finding finds found give
given gives improve improves improving include included includes including introduce introduced
introduces investigate investigated investigates known like made make makes making need needed needs
new novel obtain obtained outperform outperforms paper present presented presents propose proposed
proposes provide provided provides providing require required requires results show showed showing
shown shows significant suggest suggested suggests three two use used uses using various well
"""
_REPORTING_WORDS = frozenset(_REPORTING.split())
_BEFORE_VERB = {
    "we",
    "they",
    "it",
    "can",
    "cannot",
    "could",
    "may",
    "might",
    "must",
    "should",
    "will",
    "would",
}
_AFTER_VERB = {"a", "an", "the", "its", "their", "our", "these", "this"}
_ADVERB = re.compile(r"(?!.*(family|omaly|embly|egaly|poly|supply|firefly|erfly)$)\w{4,}ly")
_MODIFIER = re.compile(r".{2,}[^e]ed|.+(ous|less|ful)|.{3,}(ical|ional|ible)")


def guess_roles(text: str, terms: list[Term], spans: list[Span]) -> list[Role]:
    """Without a tagger: stop words, endings, and the neighbours that give a verb away."""
    roles = [_role_alone(term) for term in terms]
    for i in range(1, len(terms)):
        if spans[i][0] - spans[i - 1][1] == 1:
            if terms[i - 1].lower in _BEFORE_VERB:
                roles[i] = Role.OUTSIDE
            if terms[i].lower in _AFTER_VERB and text[spans[i][0]].islower():
                roles[i - 1] = Role.OUTSIDE
    return roles


@lru_cache(maxsize=1 << 18)
def _role_alone(term: Term) -> Role:
    if term.stop or term.lower in _REPORTING_WORDS or _ADVERB.fullmatch(term.lower):
        return Role.OUTSIDE
    return Role.MODIFIER if _MODIFIER.fullmatch(term.lower) else Role.HEAD


class SpacyTagger:
    """Adjectives and nouns, as a spaCy pipeline such as `en_core_web_sm` tags them."""

    def __init__(self, name: str) -> None:
        with naming_extras():
            import spacy
        self.nlp = spacy.load(name, exclude=["parser", "ner", "lemmatizer"])
        if not self.nlp("a test").has_annotation("POS"):
            raise ValueError(f"The spaCy pipeline {name!r} does not tag parts of speech.")

    def __call__(self, text: str, terms: list[Term], spans: list[Span]) -> list[Role]:
        tagged, roles = self.nlp(text), []
        for term, span in zip(terms, spans, strict=True):
            tags = [token.pos_ for token in tagged.char_span(*span, alignment_mode="expand")]
            if term.stop:
                roles.append(Role.OUTSIDE)
            elif tags[-1] in ("NOUN", "PROPN"):
                roles.append(Role.HEAD)
            elif tags[-1] == "ADJ" or len(tags) > 1 or not term.word:  # graph-based, 802.11
                roles.append(Role.MODIFIER)
            else:
                roles.append(Role.OUTSIDE)
        return roles

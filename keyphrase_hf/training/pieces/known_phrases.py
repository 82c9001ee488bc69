"""Collects the phrases that a model may offer though they are not in a text."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from keyphrase_hf.text.languages import FUNCTION
from keyphrase_hf.text.matching import Key
from keyphrase_hf.text.words import Gap, Text
from keyphrase_hf.tokenization.piece_reader import PieceReader
from keyphrase_hf.tokenization.token_ids import MAX_SPAN
from keyphrase_hf.training.publishable import MIN_DOCUMENTS, is_private


class KnownPhrase(NamedTuple):
    language: str
    key: Key
    spelling: str
    uses: int  # documents


def count_phrases(
    labels: Iterable[tuple[str, list[str]]], reader: PieceReader
) -> list[KnownPhrase]:
    """The labels of several documents, commonest first, from each one's language and labels."""
    spellings: dict[tuple[str, Key], Counter[str]] = defaultdict(Counter)
    key_of = cache(reader.key)
    for language, keyphrases in labels:
        for key, label in {key_of(label, language): label for label in keyphrases}.items():
            spellings[language, key][label] += 1
    phrases = []
    for (language, key), counts in spellings.items():
        usable: Counter[str] = Counter()
        if counts.total() >= MIN_DOCUMENTS:
            for label, text in zip(counts, reader.read(list(counts), language), strict=True):
                if _is_one_phrase(text) and not is_private(label):
                    usable[text.spelling(0, len(text))] += counts[label]
        if usable.total() >= MIN_DOCUMENTS:
            phrases.append(KnownPhrase(language, key, _usual(usable), usable.total()))
    return sorted(phrases, key=lambda phrase: -phrase.uses)


def _is_one_phrase(text: Text) -> bool:
    """Not such a label as "Alzheimer's disease (AD)", "the" or "2020"."""
    return not (
        len(text) > MAX_SPAN
        or (text.gaps[1:-1] > Gap.JOINER).any()
        or text.shapes.unusable.any()
        or (text.shapes.numbers | (text.kinds == FUNCTION)).all()
    )


def _usual(spellings: Counter[str]) -> str:
    """The commonest words, with the fewest capitals that a fair share of people give them."""
    folded: Counter[str] = Counter()
    for spelling, count in spellings.items():
        folded[spelling.lower()] += count
    words, total = folded.most_common(1)[0]
    forms = [s for s, count in spellings.most_common() if s.lower() == words]
    usual = [form for form in forms if 4 * spellings[form] >= total] or forms
    return min(usual, key=lambda form: sum(map(str.isupper, form)))

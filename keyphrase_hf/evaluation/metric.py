"""Precision, recall and F1 of keyphrases: statistics for each document first, then the scores."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import numpy as np

from keyphrase_hf.schema.document import Source, join_source
from keyphrase_hf.text.matching import WORD, Key, Stemmer, TextIndex, match_key

from .protocols import Protocol, get_protocol

Phrases = Iterable[str | Mapping[str, Any]]
CUTOFFS = (5, 10, 50)

_VARIANTS = str.maketrans("‘’‚‛ʼ′´`“”„‟‐‑‒–—―−", "'" * 8 + '"' * 4 + "-" * 7, "\u00ad\u200b")
_WORD = re.compile(r"[\u4e00-\u9fff]|[^\W_\u4e00-\u9fff]+")  # a Chinese character is a word
_TOKEN = re.compile(rf"{WORD.pattern}|\S")


def ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    """`top / bottom`, and zero where there is nothing to divide by."""
    return top / np.where(bottom == 0, np.inf, bottom)


def harmonic_mean(precision: np.ndarray, recall: np.ndarray) -> np.ndarray:
    return ratio(2 * precision * recall, precision + recall)


@dataclass(frozen=True)
class Statistic:
    """One score, as two terms for each document and a rule that combines the terms' means.

    Every protocol fits this form, so any score can be recomputed on resampled documents.
    """

    terms: np.ndarray  # (2, documents)
    combine: Callable[[np.ndarray, np.ndarray], np.ndarray] = ratio

    @classmethod
    def mean_of(cls, values: np.ndarray) -> "Statistic":
        return cls(np.stack([values, np.ones_like(values)]))

    @property
    def score(self) -> float:
        return float(self.combine(*self.terms.mean(axis=1)))

    @property
    def by_document(self) -> np.ndarray:
        return self.combine(*self.terms)


def score_keyphrases(
    predictions: Iterable[Phrases],
    references: Iterable[Phrases],
    sources: Iterable[Source],
    *,
    protocol: str = "default",
    cutoffs: Sequence[int] = CUTOFFS,
    stemmed_references: bool = False,
) -> dict[str, Any]:
    """Score ranked predictions against gold keyphrases.

    Args:
        predictions: For each document, its phrases, best first: strings, or mappings with "phrase".
        references: For each document, its gold phrases.
        sources: Each document, as a string or a mapping with "title" and "abstract".
        protocol: "default", "meng2017", "chan2019" or "zhu".
        cutoffs: The values of k. M (all predictions) and O (as many as the gold) are always given.
        stemmed_references: The gold is already stemmed, and must not be stemmed again.

    Returns:
        Scores named `{present,absent}_{p,r,f1}@{k,M,O}` ("precision", "recall" and "f1" for "zhu",
        which has no cutoffs), and a "signature" that states the rules.
    """
    statistics = document_statistics(
        predictions,
        references,
        sources,
        protocol=protocol,
        cutoffs=cutoffs,
        stemmed_references=stemmed_references,
    )
    scores: dict[str, Any] = {name: statistic.score for name, statistic in statistics.items()}
    return scores | {"signature": get_protocol(protocol).signature(stemmed_references)}


def document_statistics(
    predictions: Iterable[Phrases],
    references: Iterable[Phrases],
    sources: Iterable[Source],
    *,
    protocol: str = "default",
    cutoffs: Sequence[int] = CUTOFFS,
    stemmed_references: bool = False,
) -> dict[str, Statistic]:
    """What `score_keyphrases` computes its scores from, and `significance` resamples."""
    rules = get_protocol(protocol, stemmed_references)
    if not all(isinstance(k, int) and k > 0 for k in cutoffs):
        raise ValueError(f"Cutoffs must be positive whole numbers, not {cutoffs!r}.")
    if isinstance(sources, str | Mapping):
        raise ValueError("Sources must be a list with one entry for each document.")
    found = [phrase_strings(phrases) for phrases in predictions]
    gold = [phrase_strings(phrases) for phrases in references]
    sources = list(sources)
    if not len(found) == len(gold) == len(sources):
        raise ValueError(
            f"There are {len(found)} predictions, {len(gold)} references and "
            f"{len(sources)} sources; each document needs one of each."
        )
    if not sources:
        raise ValueError("There are no documents to score.")

    if rules.exact:
        if tuple(cutoffs) != CUTOFFS:
            raise ValueError(f"The {protocol} protocol scores all predictions and has no cutoffs.")
        return _pooled_statistics(found, gold)
    gold_key = _unstemmed_key if stemmed_references else _key
    counts = [
        _count_document(map(_key, phrases), map(gold_key, wanted), source, rules, cutoffs)
        for phrases, wanted, source in zip(found, gold, sources, strict=True)
    ]
    return _ranked_statistics(np.array(counts, dtype=float), rules, cutoffs)


def phrase_strings(phrases: Phrases) -> list[str]:
    """One document's phrases as strings. A string is never read letter by letter."""
    if isinstance(phrases, str | Mapping) or not isinstance(phrases, Iterable):
        raise ValueError(f"Each document needs a list of phrases, not {phrases!r:.80}.")
    strings = []
    for phrase in phrases:
        string = phrase.get("phrase") if isinstance(phrase, Mapping) else phrase
        if not isinstance(string, str):
            raise ValueError(f"A phrase is a string or has a 'phrase' string, not {phrase!r:.80}.")
        strings.append(string)
    return strings


@cache
def _stemmer() -> Stemmer:
    """NLTK's own, as the published scorers use. It takes seconds to import."""
    from nltk.stem.porter import PorterStemmer

    return lru_cache(maxsize=1 << 16)(PorterStemmer().stem)


def _key(phrase: str) -> Key:
    return match_key(phrase, _WORD, _stemmer())


def _unstemmed_key(phrase: str) -> Key:
    return tuple(_WORD.findall(phrase.lower()))


def _exact_key(phrase: str) -> Key:
    """Folds case, spacing and Unicode variants, and keeps punctuation and endings."""
    folded = unicodedata.normalize("NFKC", phrase.translate(_VARIANTS)).casefold()
    return tuple(_TOKEN.findall(folded))


def _count_document(
    found: Iterable[Key], gold: Iterable[Key], source: Source, rules: Protocol, ks: Sequence[int]
) -> list[list[tuple[int, int, int]]]:
    """Hits, the cutoff and the number of gold phrases: present then absent, at each k, M and O."""
    index = TextIndex(join_source(source)[0] if rules.joined else source, _WORD, _stemmer())
    is_present = {key: key in index for key in found if key}
    if rules.first_single_word:
        for key in [key for key in is_present if len(key) == 1][1:]:
            del is_present[key]
    gold = [key for key in (gold if rules.repeated_gold else set(gold)) if key]
    counts = []
    for kind in (True, False):
        wanted = [key for key in gold if (key in index) == kind]
        ranked = [key for key, present in is_present.items() if present == kind]
        right = [key in wanted for key in ranked]
        counts.append([(sum(right[:k]), k, len(wanted)) for k in (*ks, len(ranked), len(wanted))])
    return counts


def _ranked_statistics(
    counts: np.ndarray, rules: Protocol, cutoffs: Sequence[int]
) -> dict[str, Statistic]:
    statistics = {}
    for kind, of_kind in zip(("present", "absent"), np.moveaxis(counts, 0, -1), strict=True):
        for k, (hits, predicted, gold) in zip((*cutoffs, "M", "O"), of_kind, strict=True):
            precision, recall = ratio(hits, predicted), ratio(hits, gold)
            statistics[f"{kind}_p@{k}"] = Statistic.mean_of(precision)
            statistics[f"{kind}_r@{k}"] = Statistic.mean_of(recall)
            statistics[f"{kind}_f1@{k}"] = (
                Statistic(np.stack([precision, recall]), harmonic_mean)
                if rules.f1_of_means
                else Statistic.mean_of(harmonic_mean(precision, recall))
            )
    return statistics


def _pooled_statistics(found: list[list[str]], gold: list[list[str]]) -> dict[str, Statistic]:
    counts = []
    for pair in zip(found, gold, strict=True):
        given, wanted = (set(map(_exact_key, phrases)) - {()} for phrases in pair)
        counts.append((len(given & wanted), len(given), len(wanted)))
    hits, predicted, expected = np.array(counts, dtype=float).T
    return {
        "precision": Statistic(np.stack([hits, predicted])),
        "recall": Statistic(np.stack([hits, expected])),
        "f1": Statistic(np.stack([2 * hits, predicted + expected])),
    }

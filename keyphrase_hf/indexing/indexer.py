"""Indexes documents with a controlled vocabulary. The model's phrases are part of the evidence."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from keyphrase_hf.indexing.evidence import Evidence, Witness
from keyphrase_hf.indexing.index import ConceptIndex, label_language
from keyphrase_hf.indexing.precedents import Precedents, concepts_of_examples
from keyphrase_hf.indexing.speller import ConceptSpeller
from keyphrase_hf.indexing.vectors import PhraseVectors
from keyphrase_hf.indexing.weights import TRAINED, UNTRAINED
from keyphrase_hf.schema.document import Keyphrase, Source
from keyphrase_hf.schema.options import Options
from keyphrase_hf.schema.vocabulary import IndexedDocuments, Vocabulary
from keyphrase_hf.search.candidate import Candidate
from keyphrase_hf.search.selection import select
from keyphrase_hf.search.windowed import search_windows
from keyphrase_hf.text.languages import Language
from keyphrase_hf.text.words import Text
from keyphrase_hf.tokenization.piece_reader import PieceReader

# As the weights were fitted. A phrase too unlikely for a list still speaks for a concept.
SETTINGS = {"keep_above": 3e-4, "absent_weight": 1, "length_bonus": 0, "fragment_penalty": 0.7}
LEAST_GUESS = 0.03  # the score that a concept needs if the text does not name it


def find_concepts(
    search: Any, sources: Sequence[Source], options: Options
) -> list[list[Keyphrase]]:
    return [
        _select(index, text, evidence, options)
        for index, text, evidence in gather(search, sources, options)
    ]


def gather(
    search: Any, sources: Sequence[Source], options: Options
) -> Iterator[tuple[ConceptIndex, Text, Evidence]]:
    search = copy(search)
    search.settings = {**search.settings, **SETTINGS}
    texts = search.reader.read(sources, options.language)
    found = search_windows(search, search.windows(texts, options), options)
    indexer = _indexer(options.vocabulary, search.reader)
    for text, of_text in zip(texts, found, strict=True):
        ranked, _ = search.rank(text, of_text, options)
        index, evidence = indexer.evidence(search.network, text, ranked, options.train)
        yield index, text, evidence


def log_odds(features: Mapping[str, np.ndarray], weights: Mapping[str, float]) -> Any:
    return sum(
        weight * (1 if name == "bias" else features[name]) for name, weight in weights.items()
    )


class _Indexer:
    """One vocabulary for one model. It prepares each language when a text first needs it."""

    def __init__(self, vocabulary: Vocabulary, reader: PieceReader) -> None:
        self.vocabulary, self.reader = vocabulary, reader
        self._witnesses: dict[Language, Witness] = {}
        self._precedents = lru_cache(maxsize=8)(self._learn)

    def evidence(
        self, network: Any, text: Text, ranked: list[Candidate], train: IndexedDocuments | None
    ) -> tuple[ConceptIndex, Evidence]:
        language = label_language(self.vocabulary, self.reader, text.language)
        if language not in self._witnesses:
            index = ConceptIndex(self.vocabulary, self.reader, language)
            self._witnesses[language] = Witness(index, PhraseVectors(self.reader, network.pieces))
        witness = self._witnesses[language]
        if train is None:
            return witness.index, witness.evidence(text, ranked)
        votes = self._precedents(witness.index, train).votes(text)
        evidence = witness.evidence(text, ranked, votes)
        features = evidence.features
        features.update(untrained=log_odds(features, UNTRAINED), votes=votes[evidence.concepts])
        return witness.index, evidence

    def _learn(self, index: ConceptIndex, train: IndexedDocuments) -> Precedents:
        texts = [text for text, _ in train.examples]
        return Precedents(index, texts, concepts_of_examples(self.vocabulary, train))


_indexer = lru_cache(maxsize=2)(_Indexer)


def _select(
    index: ConceptIndex, text: Text, evidence: Evidence, options: Options
) -> list[Keyphrase]:
    concepts, features, mentions = evidence
    scores = 1 / (1 + np.exp(-log_odds(features, TRAINED if options.train else UNTRAINED)))
    order = np.argsort(-scores, kind="stable")
    order = order[((features["count"] > 0) | (scores >= LEAST_GUESS))[order]]

    banned = {
        form.concept for phrase in options.banned for form in index.forms.get(index.key(phrase), ())
    }
    speller = ConceptSpeller(index, text, mentions)
    ranked = (
        speller.candidate(concept, score)
        for concept, score in zip(concepts[order].tolist(), scores[order].tolist(), strict=True)
        if concept not in banned and index.concepts[concept].id not in options.banned
    )
    if options.diversity:  # which takes each key once: of concepts that share a label, the best
        best: dict[Any, Candidate] = {}
        ranked = (c for c in ranked if best.setdefault(c.key, c) is c)
    return select(ranked, speller, replace(options, banned=()))

"""Indexes documents with a controlled vocabulary. The model's phrases are part of the evidence."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import islice
from typing import Any

import numpy as np

from keyphrase_hf.indexing.evidence import Evidence, Witness
from keyphrase_hf.indexing.index import ConceptIndex
from keyphrase_hf.indexing.label_languages import ForeignList, LabelLanguages
from keyphrase_hf.indexing.meanings import PHRASES, Meanings, open_encoder
from keyphrase_hf.indexing.mentions import find_mentions
from keyphrase_hf.indexing.precedents import Precedents, concepts_by_name
from keyphrase_hf.indexing.speller import ConceptSpeller
from keyphrase_hf.indexing.vectors import PhraseVectors
from keyphrase_hf.indexing.weights import concept_weights, log_odds
from keyphrase_hf.schema.document import Keyphrase, Source
from keyphrase_hf.schema.options import Options
from keyphrase_hf.schema.vocabulary import Vocabulary
from keyphrase_hf.search.candidate import Candidate, Speller
from keyphrase_hf.search.selection import WORDS_A_GUESS, select
from keyphrase_hf.search.windowed import search_windows
from keyphrase_hf.text.words import Text
from keyphrase_hf.tokenization.piece_reader import PieceReader

# As the weights were fitted. A phrase too unlikely for a list still speaks for a concept.
SETTINGS = {"keep_above": 3e-4, "absent_weight": 1, "length_bonus": 0, "top_beams": None}
LEAST_GUESS = 0.03  # the score that a concept needs if the text does not name it


@dataclass(frozen=True)
class Reading:
    """A text, with the labels that it is matched to."""

    text: Text
    index: ConceptIndex
    foreign: str = ""  # its language, if the vocabulary has no labels in that


def check_indexing(options: Options) -> None:
    if options.vocabulary is None:
        raise ValueError("encoder needs a vocabulary, whose concepts it helps to find.")
    if options.train is not None:
        concepts_by_name(options.vocabulary, options.train)
    if options.encoder is not None:
        open_encoder(options.encoder)


def find_concepts(
    search: Any, sources: Sequence[Source], options: Options
) -> list[list[Keyphrase]]:
    lists = []
    for reading, evidence in gather(search, sources, options):
        found = _select(reading, evidence, options)
        unread = reading.foreign and options.encoder is None
        lists.append(ForeignList(found, reading.foreign) if unread else found)
    return lists


def gather(
    search: Any, sources: Sequence[Source], options: Options
) -> Iterator[tuple[Reading, Evidence]]:
    search = copy(search)
    search.settings, search.ranker = {**search.settings, **SETTINGS}, None
    indexer = _indexer(options.vocabulary, search.reader)
    texts = search.reader.read(sources, options.language)
    readings = [indexer.reading(text, stated=options.language is not None) for text in texts]
    texts = [reading.text for reading in readings]
    found = search_windows(search, search.windows(texts, options), options)
    lists = search.rank(texts, found, options)
    for reading, (ranked, speller) in zip(readings, lists, strict=True):
        yield reading, indexer.evidence(search.network, reading, list(ranked), speller, options)


class _Indexer:
    """One vocabulary for one model. It prepares each language when a text first needs it."""

    def __init__(self, vocabulary: Vocabulary, reader: PieceReader) -> None:
        self.reader, self.weights = reader, concept_weights(reader.tables)
        self.languages = languages = LabelLanguages(vocabulary, reader.lexicon)
        self._index = cache(lambda code: ConceptIndex(vocabulary, reader, code, languages[code]))
        self._witnesses: dict[ConceptIndex, Witness] = {}
        self._precedents = lru_cache(maxsize=2)(lambda train: Precedents(vocabulary, reader, train))
        self._meanings = lru_cache(maxsize=8)(Meanings)

    def reading(self, text: Text, stated: bool) -> Reading:
        """Of the languages that the text could be in, the one in which it names most."""
        readings = []
        for index in map(self._index, self.languages.possible(text, stated)):
            if index.language is not text.language:
                (text,) = self.reader.read([text.source], index.language.code)
            readings.append(Reading(text, index))
        if not readings:
            code = text.language.code if stated else self.languages.likeliest(text).code
            return Reading(text, self._index(self.languages.main), code)
        return max(readings, key=_words_named) if len(readings) > 1 else readings[0]

    def evidence(
        self,
        network: Any,
        reading: Reading,
        ranked: list[Candidate],
        speller: Speller,
        options: Options,
    ) -> Evidence:
        """Its "odds" are the log-odds: by words, then with the encoder, then with the votes."""
        text, index, foreign = reading.text, reading.index, bool(reading.foreign)
        if index not in self._witnesses:
            self._witnesses[index] = Witness(index, PhraseVectors(self.reader, network.pieces))
        meant = {}
        if options.encoder is not None:
            best = list(islice(filter(None, map(speller.spell, ranked)), PHRASES))
            meanings = self._meanings(index, options.encoder)
            meant = meanings.features([k["phrase"] for k in best], [k["score"] for k in best])
        votes = self._precedents(options.train).votes(text) if options.train else None
        shares = votes.shares if votes else None
        evidence = self._witnesses[index].evidence(
            text, ranked, foreign, meant.get("meant"), shares
        )

        concepts, features = evidence.concepts, evidence.features
        odds = log_odds(features, self.weights, "untrained")
        if meant:
            features |= {name: values[concepts] for name, values in meant.items()}
            features |= {"by_words": odds}
            odds = log_odds(features, self.weights, "translated" if foreign else "encoded")
        if votes:
            features |= votes.features(concepts, odds)
            odds = log_odds(features, self.weights, "trained")
            odds = np.where(np.isin(concepts, votes.refused), -np.inf, odds)
        features["odds"] = odds
        return evidence


_indexer = lru_cache(maxsize=2)(_Indexer)


def _words_named(reading: Reading) -> int:
    mentions = find_mentions(reading.index, reading.text)
    return len({at for m in mentions for at in range(m.start, m.start + m.size)})


def _select(reading: Reading, evidence: Evidence, options: Options) -> list[Keyphrase]:
    text, index, (concepts, features, mentions) = reading.text, reading.index, evidence
    scores = 1 / (1 + np.exp(-features["odds"]))
    order = np.argsort(-scores, kind="stable")
    order = order[(scores > np.where(features["count"] > 0, 0, LEAST_GUESS))[order]]

    banned = {concept for phrase in options.banned for concept in index.labelled(phrase)}
    speller = ConceptSpeller(index, text, mentions)
    if options.encoder:  # a translation is never present, so even a title needs its guesses
        speller.num_words = len(concepts) * WORDS_A_GUESS
    ranked = (
        speller.candidate(concept, score)
        for concept, score in zip(concepts[order].tolist(), scores[order].tolist(), strict=True)
        if concept not in banned and index.concepts[concept].id not in options.banned
    )
    return select(ranked, speller, replace(options, banned=()))

"""Learns from indexed documents: those most like a text vote for concepts, or against them."""

import logging
from collections import Counter
from collections.abc import Container, Iterable
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from keyphrase_hf.indexing.ragged import Ragged
from keyphrase_hf.schema.vocabulary import IndexedDocuments, Vocabulary
from keyphrase_hf.text.keys import WordKeys
from keyphrase_hf.text.languages import UNDETERMINED
from keyphrase_hf.text.words import Text, split_words
from keyphrase_hf.tokenization.piece_reader import PieceReader

NEIGHBOURS = 20
POWER = 2.5  # of a neighbour's cosine, which is its vote
ABSTENTION = 0.035  # a vote for nothing, so that distant neighbours say little
UNSEEN = 200  # documents of other words: among three on housing, "rent" would count as common
LEAST_SHARE = 0.25  # of the vote among a few documents, where one shared word wins much of it
LIKE = 0.12  # the cosine from which a refusal holds
logger = logging.getLogger(__name__)


class Votes(NamedTuple):
    shares: np.ndarray  # of each concept among the most similar documents
    refused: np.ndarray  # whether like documents rejected it more than they took it
    uses: np.ndarray  # in all the documents

    def features(self, concepts: np.ndarray, odds: np.ndarray) -> dict[str, np.ndarray]:
        """`odds` are those without training. They count for less, the stronger the vote."""
        vote, uses = np.sqrt(self.shares[concepts]), np.log1p(self.uses[concepts])
        return {"untrained": odds, "votes": vote, "both": odds * vote, "uses": uses}


class Precedents:
    """Documents are compared by TF-IDF."""

    def __init__(
        self, vocabulary: Vocabulary, reader: PieceReader, train: IndexedDocuments
    ) -> None:
        self.concepts, self.reader = vocabulary.concepts, reader
        named, self.rows = concepts_by_name(vocabulary, train), dict[str, int]()
        rows, counts, assigned, rejected = [], [], [], []
        for example in train.examples:
            refused = {concept for name in example.rejected for concept in named[name]}
            taken = {concept for name in example.assigned for concept in named[name][:1]} - refused
            if taken or refused:  # one with neither has not been indexed yet
                bag = _bag(reader.read([example.text])[0])
                rows.append(np.array([self.rows.setdefault(t, len(self.rows)) for t in bag], int))
                counts.append(np.array(list(bag.values()), int))
                assigned.append(taken)
                rejected.append(refused)

        size, cells = len(rows), np.concatenate(rows)
        documents = np.arange(size).repeat(list(map(len, rows)))
        self.rarity = np.log((size + UNSEEN) / (np.bincount(cells) + 0.5))
        self.unseen_rarity = np.log((size + UNSEEN) / 0.5)
        weights = (1 + np.log(np.concatenate(counts))) * self.rarity[cells]
        weights /= np.sqrt(np.bincount(documents, weights**2))[documents]
        self.postings = Ragged(cells, documents, weights, (len(self.rows), size))
        self.assigned, self.rejected = (
            _table(of, len(vocabulary.concepts)) for of in (assigned, rejected)
        )
        self.least_share = LEAST_SHARE * (1 - size / UNSEEN)
        self.uses = self.assigned.add_rows(np.arange(size))

    def votes(self, text: Text) -> Votes:
        bag = _bag(text)
        similarity = self._similarity(bag)
        voting = similarity * (self.assigned.sizes > 0)
        nearest = np.argsort(-voting, kind="stable")[:NEIGHBOURS]
        weights = voting[nearest] ** POWER
        shares = self.assigned.add_rows(nearest, weights / (weights.sum() + ABSTENTION))
        shares[shares < self.least_share] = 0

        refused = self._refused(similarity)
        for concept in refused.nonzero()[0].tolist():
            # A text on the flat tax is not like one on taxing flats, where it was refused.
            own = self._words_of(concept, text.language.code)
            if not bag.keys().isdisjoint(own):
                refused[concept] = self._refused(self._similarity(bag, own))[concept]
        return Votes(shares, refused, self.uses)

    def _words_of(self, concept: int, language: str) -> Counter[str]:
        return _bag(self.reader.read(self.concepts[concept].labels_in(language)[:1], language)[0])

    def _similarity(self, bag: Counter[str], without: Container[str] = ()) -> np.ndarray:
        known = [term for term in bag if term in self.rows and term not in without]
        rows = np.array([self.rows[term] for term in known], int)
        weights = (1 + np.log([bag[term] for term in known])) * self.rarity[rows]
        unseen = sum(term not in self.rows for term in bag)
        length = np.sqrt(weights @ weights + unseen * self.unseen_rarity**2)
        return self.postings.add_rows(rows, weights) / (length or 1)

    def _refused(self, similarity: np.ndarray) -> np.ndarray:
        like = (similarity > LIKE / 2).nonzero()[0]
        taken, refused = (
            table.add_rows(like, similarity[like] ** POWER)
            for table in (self.assigned, self.rejected)
        )
        return refused > np.maximum(taken, LIKE**POWER)


def _bag(text: Text) -> Counter[str]:
    kinds = text.language.kinds
    return Counter(s for word, s in zip(text.words, text.stems, strict=True) if word not in kinds)


def _table(concepts: list[set[int]], width: int) -> Ragged:
    documents = np.arange(len(concepts)).repeat(list(map(len, concepts)))
    return Ragged(documents, list(chain.from_iterable(concepts)), 1, (len(concepts), width))


@lru_cache(maxsize=2)
def concepts_by_name(vocabulary: Vocabulary, train: IndexedDocuments) -> dict[str, list[int]]:
    """A name is a concept's id, or any of its labels in any case or spelling, or in the plural."""
    concepts = list(enumerate(vocabulary.concepts))
    preferred = [(label.text, i) for i, c in concepts for label in c.preferred]
    others = [(label.text, i) for i, c in concepts for label in c.alternative]
    ids = [(name, i) for i, c in concepts for name in (c.id, f"<{c.id}>")]
    folded = [(text.casefold(), i) for text, i in preferred + others]
    names = _grouped(folded) | _grouped(others) | _grouped(preferred) | _grouped(ids)

    used = chain.from_iterable(example.assigned + example.rejected for example in train.examples)
    found = {name: names.get(name) or names.get(name.casefold(), []) for name in used}
    if unknown := [name for name in found if not found[name] and "://" not in name]:
        labels = [(split_words(text), i) for text, i in preferred + others]
        keys = WordKeys({word: UNDETERMINED for words, _ in labels for word in words})
        by_key = _grouped((keys.phrase(words, UNDETERMINED), i) for words, i in labels if words)
        found |= {n: by_key.get(keys.phrase(split_words(n), UNDETERMINED), []) for n in unknown}
    unknown = [name for name in found if not found[name]]
    if len(unknown) == len(found):
        raise ValueError("No keyphrase of the training documents is a concept of the vocabulary.")
    if unknown:
        logger.warning(
            "%d of the training documents' %d terms are not in the vocabulary, such as %.60r.",
            *(len(unknown), len(found), unknown[0]),
        )
    return found


def _grouped(pairs: Iterable[tuple[str, int]]) -> dict[str, list[int]]:
    groups: dict[str, list[int]] = {}
    for name, concept in pairs:
        groups.setdefault(name, []).append(concept)
    return groups

"""Learns from indexed documents: those most like a text vote for concepts, or against them."""

import logging
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from keyphrase_hf.memory.label_memory import POWER, UNSEEN, Bag, Labelled, LabelMemory, bag_of
from keyphrase_hf.schema.vocabulary import IndexedDocuments, Vocabulary
from keyphrase_hf.text.keys import WordKeys
from keyphrase_hf.text.languages import UNDETERMINED
from keyphrase_hf.text.words import Text, split_words
from keyphrase_hf.tokenization.piece_reader import PieceReader

NEIGHBOURS = 20
ABSTENTION = 0.035  # a vote for nothing, so that distant neighbours say little
LEAST_SHARE = 0.25  # of the vote among a few documents, where one shared word wins much of it
logger = logging.getLogger(__name__)


class ConceptVotes(NamedTuple):
    shares: np.ndarray  # of each concept among the most similar documents
    refused: list[int]
    uses: np.ndarray  # in all the documents

    def features(self, concepts: np.ndarray, odds: np.ndarray) -> dict[str, np.ndarray]:
        """`odds` are those without training. They count for less, the stronger the vote."""
        vote, uses = np.sqrt(self.shares[concepts]), np.log1p(self.uses[concepts])
        return {"untrained": odds, "votes": vote, "both": odds * vote, "uses": uses}


class Precedents:
    def __init__(
        self, vocabulary: Vocabulary, reader: PieceReader, train: IndexedDocuments
    ) -> None:
        self.concepts, self.reader = vocabulary.concepts, reader
        named, documents = concepts_by_name(vocabulary, train), []
        for example in train.examples:
            refused = {concept for name in example.rejected for concept in named[name]}
            taken = {concept for name in example.assigned for concept in named[name][:1]} - refused
            if taken or refused:  # one with neither has not been indexed yet
                documents.append(Labelled(bag_of(reader.read([example.text])[0]), taken, refused))
        self.memory = LabelMemory.of(documents, len(self.concepts), words=None)
        self.least_share = LEAST_SHARE * (1 - self.memory.size / UNSEEN)

    def votes(self, text: Text) -> ConceptVotes:
        memory, bag, code = self.memory, bag_of(text), text.language.code
        documents, cosines, _ = memory.like(bag, words=None)
        voters = np.flatnonzero(memory.labels.sizes(documents))[:NEIGHBOURS]
        weights = cosines[voters] ** POWER
        votes = memory.labels.gather(documents[voters], weights)
        shares = np.bincount(*votes, len(self.concepts)) / (weights.sum() + ABSTENTION)
        shares[shares < self.least_share] = 0

        def words_of(concept: int) -> Bag:
            return bag_of(self.reader.read(self.concepts[concept].labels_in(code)[:1], code)[0])

        return ConceptVotes(shares, memory.refused(bag, words_of, None), memory.counts[:, 0])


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

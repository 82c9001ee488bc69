"""Learns from indexed documents: those most like a text vote for their concepts."""

import logging
from collections import Counter
from functools import lru_cache
from itertools import chain

import numpy as np

from keyphrase_hf.indexing.index import ConceptIndex
from keyphrase_hf.indexing.ragged import Ragged
from keyphrase_hf.schema.vocabulary import IndexedDocuments, Vocabulary
from keyphrase_hf.text.matching import match_key
from keyphrase_hf.text.words import Text

NEIGHBOURS = 20
ABSTENTION = 0.02  # a vote for nothing, so that distant neighbours say little
logger = logging.getLogger(__name__)


@lru_cache(maxsize=2)
def concepts_of_examples(
    vocabulary: Vocabulary | None, documents: IndexedDocuments
) -> list[list[int]]:
    """A keyphrase is a concept's id, or any of its labels in any case or inflection."""
    if vocabulary is None:
        raise ValueError("train needs a vocabulary, whose concepts its documents are indexed with.")
    concepts = list(enumerate(vocabulary.concepts))[::-1]  # of homonyms, the first wins
    labels = [(label.text, i) for i, c in concepts for label in c.alternative]
    labels += [(label.text, i) for i, c in concepts for label in c.preferred]
    names = {text.casefold(): i for text, i in labels} | dict(labels)
    names |= {name: i for i, c in concepts for name in (c.id, f"<{c.id}>")}

    used = dict.fromkeys(chain.from_iterable(phrases for _, phrases in documents.examples))
    found = {name: names.get(name, names.get(name.casefold())) for name in used}
    if unknown := [name for name, concept in found.items() if concept is None]:
        keys = {match_key(text): i for text, i in labels}
        found |= {name: keys.get(match_key(name)) for name in unknown}
    unknown = [name for name, concept in found.items() if concept is None]
    if len(unknown) == len(found):
        raise ValueError("No keyphrase of the training documents is a concept of the vocabulary.")
    if unknown:
        logger.warning(
            "%d of the training documents' %d terms are not in the vocabulary, such as %.60r.",
            *(len(unknown), len(found), unknown[0]),
        )
    return [
        sorted({concept for concept in map(found.get, phrases) if concept is not None})
        for _, phrases in documents.examples
    ]


class Precedents:
    def __init__(self, index: ConceptIndex, texts: list[str], indexed: list[list[int]]) -> None:
        self.index, self.rows = index, dict[str, int]()
        rows, counts, assigned = [], [], []
        for source, concepts in zip(texts, indexed, strict=True):
            if concepts:  # one with none has not been indexed yet
                bag = self._bag(index.reader.read([source], index.language.code)[0])
                rows.append(np.array([self.rows.setdefault(t, len(self.rows)) for t in bag], int))
                counts.append(np.array(list(bag.values()), int))
                assigned.append(concepts)

        size, cells = len(assigned), np.concatenate(rows)
        documents = np.arange(size).repeat(list(map(len, rows)))
        self.rarity = np.log((size + 1) / (np.bincount(cells) + 0.5))
        self.unseen_rarity = np.log((size + 1) / 0.5)
        weights = (1 + np.log(np.concatenate(counts))) * self.rarity[cells]
        weights /= np.sqrt(np.bincount(documents, weights**2))[documents]
        self.postings = Ragged(cells, documents, weights, (len(self.rows), size))
        documents = np.arange(size).repeat(list(map(len, assigned)))
        self.assigned = Ragged(documents, np.concatenate(assigned), 1, (size, len(index)))

    def votes(self, text: Text) -> np.ndarray:
        """Each concept's share among the most similar documents, by TF-IDF."""
        bag = self._bag(text)
        known = [term for term in bag if term in self.rows]
        rows = np.array([self.rows[term] for term in known], int)
        weights = (1 + np.log([bag[term] for term in known])) * self.rarity[rows]
        length = np.sqrt(weights @ weights + (len(bag) - len(known)) * self.unseen_rarity**2)
        similarity = self.postings.add_rows(rows, weights) / (length or 1)
        nearest = np.argsort(-similarity, kind="stable")[:NEIGHBOURS]
        weights = similarity[nearest] ** 2
        return self.assigned.add_rows(nearest, weights / (weights.sum() + ABSTENTION))

    def _bag(self, text: Text) -> Counter[str]:
        return Counter(map(self.index.term, self.index.content_of(text.words)))

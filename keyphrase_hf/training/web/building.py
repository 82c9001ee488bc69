"""Builds a semantic web from keyphrase lists (Zhu et al., section III-E)."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from keyphrase_hf.collection.cooccurrence import cooccurrences, incidence
from keyphrase_hf.corpora.topics import is_about
from keyphrase_hf.schema.document import Document
from keyphrase_hf.search.semantic_web import SemanticWeb
from keyphrase_hf.text.matching import Key, match_key
from keyphrase_hf.tokenization.reader import MAX_NEIGHBOUR_TOKENS
from keyphrase_hf.training.publishable import MIN_DOCUMENTS, is_private

from .cues import find_cues

FOLDS = 5
MAX_WORDS = 8  # which bounds the look-up's scan


@dataclass(frozen=True)
class WebBuilder:
    method: str = "cooccurrence"
    top_n: int = 5
    topic: str | None = None
    seed: int = 42

    def build(self, documents: Sequence[Document]) -> SemanticWeb:
        """Only training documents belong here."""
        if self.topic:
            documents = [document for document in documents if is_about(document, self.topic)]
        phrases, labels = _dictionary(documents)
        if not phrases:
            return SemanticWeb({})
        find = self._by_word2vec if self.method == "word2vec" else self._by_cooccurrence
        nearest = find(list(filter(None, labels)), len(phrases))
        return SemanticWeb(
            {p: [phrases[i] for i in near] for p, near in zip(phrases, nearest, strict=True)},
            find_cues(documents, labels, phrases) if self.method == "association" else None,
        )

    def held_out_neighbours(self, documents: Sequence[Document]) -> list[list[str]]:
        """Each training document's neighbours, from a web without its fold.

        A web that has seen a document's keyphrases hands them back, which no test document enjoys.
        """
        neighbours: list[list[str]] = [[] for _ in documents]
        for fold in range(FOLDS):
            web = self.build([d for i, d in enumerate(documents) if i % FOLDS != fold])
            for i in range(fold, len(documents), FOLDS):
                neighbours[i] = web.hints(documents[i])[:MAX_NEIGHBOUR_TOKENS]
        return neighbours

    def _by_cooccurrence(self, lists: list[list[int]], size: int) -> list[list[int]]:
        counts = cooccurrences(incidence(lists, size))
        nearest = []
        for phrase in range(size):
            row = slice(counts.indptr[phrase], counts.indptr[phrase + 1])
            others = counts.indices[row]
            ranked = others[np.lexsort((others, -counts.data[row]))]  # ties go to the commoner
            nearest.append(ranked[ranked != phrase][: self.top_n].tolist())
        return nearest

    def _by_word2vec(self, lists: list[list[int]], size: int) -> list[list[int]]:
        # A list has no order to speak of, so the window is all of it. One worker is repeatable.
        from gensim.models import Word2Vec

        vectors = Word2Vec(
            [list(map(str, phrases)) for phrases in lists],
            vector_size=100,
            window=max(map(len, lists)),
            shrink_windows=False,
            min_count=1,
            sample=0,  # a common phrase is no stop word
            sg=1,
            epochs=20,
            workers=1,
            seed=self.seed,
        ).wv
        return [
            [int(other) for other, _ in vectors.most_similar(str(phrase), topn=self.top_n)]
            for phrase in range(size)
        ]


def _dictionary(documents: Sequence[Document]) -> tuple[list[str], list[list[int]]]:
    """The phrases of several documents, commonest first, and each document's list as numbers."""
    spellings: dict[Key, Counter[str]] = defaultdict(Counter)
    key_lists = []
    for document in documents:
        phrases = {
            match_key(p): " ".join(p.split()) for p in document["keyphrases"] if not is_private(p)
        }
        key_lists.append(list(phrases))
        for key, phrase in phrases.items():
            spellings[key][phrase] += 1
    keys = [
        k
        for k, seen in spellings.items()
        if 0 < len(k) <= MAX_WORDS and seen.total() >= MIN_DOCUMENTS
    ]
    keys.sort(key=lambda key: -spellings[key].total())
    numbers = {key: i for i, key in enumerate(keys)}
    lists = [[numbers[key] for key in held if key in numbers] for held in key_lists]
    return [spellings[key].most_common(1)[0][0] for key in keys], lists

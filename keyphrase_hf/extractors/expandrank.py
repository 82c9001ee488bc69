"""ExpandRank (Wan and Xiao 2008): SingleRank with the links of similar documents added."""

import sys
from collections.abc import Iterable, Iterator

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer

from keyphrase_hf.schema.document import Source

from .candidates import Passage
from .graph import SingleRank, link_words

NEIGHBOURS = 5


class ExpandRank(SingleRank):
    """Each neighbour's links are weighted by the cosine of its TF-IDF vector with the text's."""

    learns_from = "text"

    def fit(self, corpus: Iterable[Source]) -> None:
        self.texts = [list(map(sys.intern, Passage(each, self.tagger).words)) for each in corpus]
        self.counter = HashingVectorizer(analyzer=_counted, alternate_sign=False, norm=None)
        counts = self.counter.transform(self.texts)
        self.weigher = TfidfTransformer().fit(counts)
        self.postings = self.weigher.transform(counts).T.tocsr()  # (words, documents)

    def neighbours(self, passage: Passage) -> list[tuple[int, float]]:
        """The most similar documents and their cosines, leaving out copies of the text itself."""
        cosines = self.weigher.transform(self.counter.transform([passage.words])) @ self.postings
        cosines.data[cosines.data > 1 - 1e-9] = 0
        cosines.eliminate_zeros()
        best = np.argpartition(-cosines.data, min(NEIGHBOURS, cosines.nnz - 1))[:NEIGHBOURS]
        return sorted(zip(cosines.indices[best].tolist(), cosines.data[best].tolist(), strict=True))

    def graph(self, passage: Passage, nodes: dict[str, int]) -> sparse.csr_array:
        neighbours = self.neighbours(passage)
        texts = [passage.words, *(self.texts[i] for i, _ in neighbours)]
        return link_words(texts, [1.0, *(cosine for _, cosine in neighbours)], self.window, nodes)


def _counted(words: list[str]) -> Iterator[str]:
    return filter(None, words)

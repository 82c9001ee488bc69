"""TF-IDF of whole phrases."""

from collections.abc import Iterable

import numpy as np

from keyphrase_hf.schema.document import Source

from .base import Extractor
from .candidates import Candidates, Passage
from .frequencies import DocumentFrequencies, slots_of


class TfIdf(Extractor):
    """An occurrence counts twice where the phrase stands alone, and once inside a longer one."""

    learns_from = "text"
    frequencies: DocumentFrequencies

    def fit(self, corpus: Iterable[Source]) -> None:
        self.frequencies = DocumentFrequencies()
        for source in corpus:
            self.frequencies.add(slots_of(Passage(source, self.tagger).ngrams))

    def score(self, passage: Passage) -> tuple[Candidates, np.ndarray]:
        ngrams, chunks = passage.ngrams, passage.chunks
        counts = [len(places) + len(chunks.get(key, ())) for key, places in ngrams.items()]
        return ngrams, np.array(counts) * self.frequencies.idf(slots_of(ngrams))

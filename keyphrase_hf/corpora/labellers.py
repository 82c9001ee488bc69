"""The ways to label a batch of documents: two extractors, or a model."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from keyphrase_hf.extractors.candidates import Passage
from keyphrase_hf.extractors.frequencies import DocumentFrequencies, slots_of
from keyphrase_hf.extractors.graph import TextRank
from keyphrase_hf.extractors.tfidf import TfIdf
from keyphrase_hf.schema.document import Document
from keyphrase_hf.schema.options import Options
from keyphrase_hf.text.matching import Key, match_key


def find_slots(documents: list[Document]) -> list[np.ndarray]:
    return [slots_of(Passage(document).ngrams) for document in documents]


def extract_labels(
    frequencies: DocumentFrequencies, top_k: int, documents: list[Document]
) -> list[list[str]]:
    tfidf, textrank = TfIdf(), TextRank()
    tfidf.frequencies = frequencies
    labels = []
    for passage in map(Passage, documents):
        phrases: dict[Key, str] = {}
        for extractor in (tfidf, textrank):
            for found in extractor.rank(passage, Options(top_k)):
                phrases.setdefault(match_key(found["phrase"]), found["phrase"])
        labels.append(list(phrases.values()))
    return labels


@dataclass
class Teacher:
    """Labels with a model, which each process opens once."""

    model: str
    top_k: int
    num_beams: int

    @cached_property
    def pipe(self) -> Any:
        from keyphrase_hf.hub.loading import load

        return load(self.model)

    def __call__(self, documents: list[Document]) -> list[list[str]]:
        if self.pipe.model.config.target == "sequence":
            return self.pipe.best_sequences(documents, num_beams=self.num_beams)
        results = self.pipe(documents, top_k=self.top_k, num_beams=self.num_beams)
        return [[found["phrase"] for found in result] for result in results]

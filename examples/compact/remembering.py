"""Builds the bundled memory, from the documents that teach the network its absent phrases."""

import multiprocessing
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from data_mix import Row

from keyphrase_hf.memory.label_memory import Labelled, LabelMemory, bag_of
from keyphrase_hf.memory.votes import mention_finder
from keyphrase_hf.text.words import Text
from keyphrase_hf.tokenization.piece_reader import PieceReader
from keyphrase_hf.training.publishable import MIN_DOCUMENTS

_reader: PieceReader


def remember(
    documents: Sequence[Row], reader: PieceReader, num_tokens: int, jobs: int
) -> dict[str, np.ndarray]:
    """Its labels are the known phrases' tokens."""
    global _reader
    _reader = reader
    with multiprocessing.get_context("fork").Pool(jobs) as pool:
        labelled = pool.map(_labelled, [d for d in documents if d["teaches_absent"]], 1000)
    useful = [document for document in labelled if document.labels]
    return dict(LabelMemory.of(useful, num_tokens, least_spread=MIN_DOCUMENTS).tables)


def _labelled(document: Row) -> Labelled:
    code = document["language"]
    (text,) = _reader.read([document], code)
    tokens = (_token(label, code) for label in document["keyphrases"])
    return Labelled(bag_of(text), {*filter(None, tokens)}, (), _finder(code)(text))


@cache
def _token(label: str, language: str) -> int | None:
    return _reader.lexicon.ids(language).get(_reader.key(label, language))


@cache
def _finder(language: str) -> Callable[[Text], set[int]]:
    return mention_finder(_reader.lexicon.ids(language))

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

VOTERS = 110_000  # as many documents as leave the checkpoint under 55 MB
_reader: PieceReader


def remember(
    documents: Sequence[Row], reader: PieceReader, num_tokens: int, jobs: int
) -> dict[str, np.ndarray]:
    """Its labels are the known phrases' tokens."""
    global _reader
    _reader = reader
    with multiprocessing.get_context("fork").Pool(jobs) as pool:
        labelled = pool.map(_labelled, [d for d in documents if d["teaches_absent"]], 1000)
    return tables_of(labelled, num_tokens)


def tables_of(labelled: Sequence[Labelled], num_tokens: int) -> dict[str, np.ndarray]:
    """All are counted, but only those with the most labels vote. Computing comes last in a tie."""
    documents = sorted(labelled, key=lambda document: len(document.labels))[::-1]
    counted = LabelMemory.of(documents, num_tokens, words=1).tables
    voting = LabelMemory.of(documents[:VOTERS], num_tokens, least_spread=MIN_DOCUMENTS).tables
    return {**voting} | {name: counted[name] for name in ("counts", "web.starts", "web.cells")}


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

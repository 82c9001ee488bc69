"""The training documents, encoded once and served as seeded batches."""

import multiprocessing
import pickle
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from data_mix import Row

from keyphrase_hf.replacing import replacing
from keyphrase_hf.text.languages import ENGLISH, UNDETERMINED
from keyphrase_hf.tokenization.piece_reader import PieceReader
from keyphrase_hf.tokenization.reader import LabelForm
from keyphrase_hf.tokenization.token_ids import FACTS, NUM_CONTROL, PIECES, STYLE
from keyphrase_hf.training.batches import LengthBatches, collate

BATCH_SIZE, WORDS = 32, 320
# The model hides a fifth of the authors' and indexers' styles. Hiding more of the authors' makes
# them the default for papers: otherwise it would write as an indexer where only indexers labelled.
ALSO_HIDDEN = 0.4
# Most languages have no training text, so their vectors stay as they were pretrained, and many
# have no stop list or stemmer. So many documents in English, and in other languages, are read so.
PRETRAINED, UNLISTED = (0.08, 0.3), 0.2

Encoded = dict[str, np.ndarray]
_reader: PieceReader


class Batches:
    def __init__(
        self, documents: Sequence[Row], reader: PieceReader, cache: Path, jobs: int
    ) -> None:
        if not cache.exists():
            global _reader
            _reader = reader
            with multiprocessing.get_context("fork").Pool(jobs) as pool:
                rows = pool.map(_readings, documents, chunksize=500)
            with replacing(cache) as file:
                pickle.dump(rows, file)
        with cache.open("rb") as file:
            rows = zip(pickle.load(file), documents, strict=True)
        self.rows = [(r, d["style"]) for r, d in rows for _ in range(d["copies"]) if r]
        lengths = [len(readings[0]["input_ids"]) for readings, _ in self.rows]
        self.sampler = LengthBatches(lengths, [range(len(lengths))], BATCH_SIZE, seed=0)
        self.order = lru_cache(maxsize=1)(self._order)

    def __call__(self, step: int) -> dict[str, Any]:
        """A piece's id is negative where its pretrained vector is to be read."""
        epoch, number = divmod(step, len(self.rows) // BATCH_SIZE)
        chosen = [self.rows[i] for i in self.order(epoch)[number * BATCH_SIZE :][:BATCH_SIZE]]
        unlisted, pretrained, hidden = np.random.default_rng(step).random((3, BATCH_SIZE))
        readings, styles = zip(*chosen, strict=True)
        batch = collate(
            [r[-1 if u < UNLISTED else 0] for r, u in zip(readings, unlisted, strict=True)]
        )
        columns = batch["token_type_ids"]
        columns[(hidden < ALSO_HIDDEN) & (np.array(styles) == "author"), :, FACTS] &= ~STYLE.bits
        untuned = torch.from_numpy(pretrained < [PRETRAINED[len(r) > 1] for r in readings])
        pieces = columns[..., PIECES]
        pieces[untuned[:, None, None] & (pieces >= NUM_CONTROL)] *= -1
        return batch

    def _order(self, epoch: int) -> np.ndarray:
        self.sampler.set_epoch(epoch)
        return np.array(list(self.sampler))


def _readings(document: Row) -> list[Encoded]:
    """In its language and, unless that is English, in an unknown one. Empty if it has no use."""
    language = document["language"]
    first = _encode(document, language)
    if len(first["labels"]) == 1 and (document["keyphrases"] or document["style"]):
        return []
    if language == ENGLISH:
        return [first]
    unlisted = _encode(document, UNDETERMINED)
    return [first, unlisted if len(unlisted["labels"]) > 1 else first]


def _encode(document: Row, language: str) -> Encoded:
    (text,) = _reader.read([document], language)
    (window,) = _reader.windows(text, WORDS, cut=True, style=document["style"])
    labels = _reader.labels(
        document["keyphrases"], text, window, LabelForm(), document["teaches_absent"]
    )
    return {
        "input_ids": np.array(window.input_ids, np.int32),
        "token_type_ids": window.token_type_ids,
        "labels": np.array(labels, np.int32),
    }

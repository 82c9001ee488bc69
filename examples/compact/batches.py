"""The training documents, encoded once and served as seeded batches."""

import multiprocessing
import pickle
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from keyphrase_hf.replacing import replacing
from keyphrase_hf.tokenization.piece_reader import PieceReader
from keyphrase_hf.tokenization.reader import LabelForm
from keyphrase_hf.tokenization.token_ids import FACTS, STYLE
from keyphrase_hf.training.batches import LengthBatches, collate

BATCH_SIZE, WORDS = 32, 340
# The model hides a fifth of all styles. Hiding more of the others' makes "neither" their mix:
# otherwise it would write as an indexer in every field that only indexers labelled.
ALSO_HIDDEN = 0.4

_reader: PieceReader


class Batches:
    def __init__(
        self, documents: Sequence[dict[str, Any]], reader: PieceReader, cache: Path, jobs: int
    ) -> None:
        if not cache.exists():
            global _reader
            _reader = reader
            with multiprocessing.get_context("fork").Pool(jobs) as pool:
                rows = pool.map(_encode, documents, chunksize=500)
            with replacing(cache) as file:
                pickle.dump(rows, file)
        with cache.open("rb") as file:
            rows = zip(pickle.load(file), documents, strict=True)
        self.rows = [(r, d["style"]) for r, d in rows for _ in range(d["copies"]) if r is not None]
        lengths = [len(row["input_ids"]) for row, _ in self.rows]
        self.sampler = LengthBatches(lengths, [range(len(lengths))], BATCH_SIZE, seed=0)
        self.order = lru_cache(maxsize=1)(self._order)

    def __call__(self, step: int) -> dict[str, Any]:
        epoch, number = divmod(step, len(self.rows) // BATCH_SIZE)
        chosen = [self.rows[i] for i in self.order(epoch)[number * BATCH_SIZE :][:BATCH_SIZE]]
        batch = collate([row for row, _ in chosen])
        hidden = np.random.default_rng(step).random(BATCH_SIZE) < ALSO_HIDDEN
        hidden &= np.array([style != "indexer" for _, style in chosen])
        batch["token_type_ids"][hidden, :, FACTS] &= ~STYLE.bits
        return batch

    def _order(self, epoch: int) -> np.ndarray:
        self.sampler.set_epoch(epoch)
        return np.array(list(self.sampler))


def _encode(document: dict[str, Any]) -> dict[str, np.ndarray] | None:
    """None for a document with no label to learn."""
    (text,) = _reader.read([document], document["language"])
    (window,) = _reader.windows(text, WORDS, cut=True, style=document["style"])
    labels = _reader.labels(
        document["keyphrases"], text, window, LabelForm(), document["teaches_absent"]
    )
    if len(labels) == 1:
        return None
    return {
        "input_ids": np.array(window.input_ids, np.int32),
        "token_type_ids": window.token_type_ids,
        "labels": np.array(labels, np.int32),
    }

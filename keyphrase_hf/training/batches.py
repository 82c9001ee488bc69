"""Puts encoded documents into batches."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import Sampler

from keyphrase_hf.tokenization.token_ids import IGNORE, PAD

_BATCHES_SORTED_TOGETHER = 50


def collate(rows: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """As `DataCollatorForSeq2Seq` would, without its detour through Python lists."""
    batch: dict[str, Any] = {
        name: pad_sequence(
            [torch.as_tensor(row[name]) for row in rows], batch_first=True, padding_value=fill
        ).long()
        for name, fill in (("input_ids", PAD), ("token_type_ids", 0), ("labels", IGNORE))
        if name in rows[0]
    }
    return batch | {"task": rows[0].get("task", "keyphrases"), "loss_only": True}


class LengthBatches(Sampler[int]):
    """Shuffled batches of documents of like length.

    An epoch goes through each of `passes`, a range of rows, in turn. With several, every batch
    is full, so that none mixes two; and they shrink alike if need be, to fit `max_batches`.
    """

    def __init__(
        self,
        lengths: Sequence[int],
        passes: Sequence[range],
        batch_size: int,
        seed: int,
        max_batches: int | None = None,
    ) -> None:
        self.lengths, self.passes = np.asarray(lengths), passes
        self.batch_size, self.seed, self.epoch = batch_size, seed, 0
        self.sizes = [len(rows) for rows in passes]
        if len(passes) > 1:
            batches = np.ceil(np.array(self.sizes) / batch_size)
            if max_batches and batches.sum() > max_batches:
                batches = np.floor(batches * max_batches / batches.sum()).clip(min=1)
            self.sizes = [int(count) * batch_size for count in batches]

    def set_epoch(self, epoch: int) -> None:
        self.epoch = epoch

    def __len__(self) -> int:
        return sum(self.sizes)

    def __iter__(self) -> Iterator[int]:
        random = np.random.default_rng([self.seed, self.epoch])
        for rows, size in zip(self.passes, self.sizes, strict=True):
            order = np.resize(random.permutation(rows), size)
            full, pool = size - size % self.batch_size, _BATCHES_SORTED_TOGETHER * self.batch_size
            for start in range(0, full, pool):
                part = order[start : min(start + pool, full)]
                part[:] = part[self.lengths[part].argsort(kind="stable")]
            yield from (
                random.permutation(order[:full].reshape(-1, self.batch_size)).ravel().tolist()
            )
            yield from order[full:].tolist()

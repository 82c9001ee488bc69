"""Lays labels out for teacher forcing, step by step and with no padding."""

from typing import NamedTuple

import torch
from torch import Tensor

from keyphrase_hf.tokenization.token_ids import BOS, EOS, PAD, SEP


class Packed(NamedTuple):
    """N target words: the first of each sequence, longest sequence first, then the second, ..."""

    previous: Tensor  # (N,)
    targets: Tensor  # (N,)
    documents: Tensor  # (N,), the row in `labels`
    columns: Tensor  # (N,), the column in `labels`
    step_sizes: list[int]


def pack(labels: Tensor, split_phrases: bool) -> Packed:
    """With `split_phrases`, each phrase is a sequence of its own, from BOS to EOS."""
    documents, columns = (labels > PAD).nonzero(as_tuple=True)
    targets = labels[documents, columns]
    starts = documents.diff(prepend=documents.new_tensor([-1])) > 0
    if split_phrases:
        starts |= targets.roll(1) == SEP
        targets = targets.masked_fill(targets == SEP, EOS)
    previous = targets.roll(1).masked_fill(starts, BOS)

    sequence = starts.cumsum(0) - 1
    step = torch.arange(len(targets), device=labels.device) - starts.nonzero()[sequence, 0]
    order = sequence.bincount()[sequence].argsort(descending=True, stable=True)
    order = order[step[order].argsort(stable=True)]
    return Packed(
        previous[order], targets[order], documents[order], columns[order], step.bincount().tolist()
    )

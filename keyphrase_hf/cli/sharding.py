"""Shares a corpus among the processes of `torchrun` or `accelerate launch`."""

import argparse
from collections.abc import Iterable, Iterator
from itertools import chain, islice, tee

import torch
from accelerate import PartialState
from accelerate.utils import gather_object

from keyphrase_hf.api.finding import needs_torch
from keyphrase_hf.documents.record import Record
from keyphrase_hf.schema.batching import chunks, chunks_by_weight
from keyphrase_hf.schema.document import Keyphrase
from keyphrase_hf.schema.sources import CHUNK, weight

from .predicting import predict


def predict_in_shards(
    args: argparse.Namespace, records: Iterable[Record]
) -> Iterator[tuple[Record, list[Keyphrase]]]:
    """Every process reads all records, and gets all results in their order.

    They take the finder's own chunks in turn, so batches are those of a single process.
    """
    if args.method or "-" in args.files:
        raise ValueError("Several processes can share a model and files, but not --method or -.")
    state = PartialState(cpu=args.device == "cpu" or not torch.accelerator.is_available())
    args.device = str(state.device)
    rank, processes = state.process_index, state.num_processes
    if args.device == "cpu" and not needs_torch(args.model):
        args.jobs = args.jobs or 1  # the launcher has started a process for each core
    to_read, to_write = tee(chunks_by_weight(records, lambda record: weight(record.source), CHUNK))
    ours = chain.from_iterable(islice(to_read, rank, None, processes))
    results = predict(args, (record.source for record in ours))
    for turn in chunks(to_write, processes):
        found = list(islice(results, len(turn[rank]))) if rank < len(turn) else []
        yield from zip(chain.from_iterable(turn), gather_object(found), strict=True)
    state.destroy_process_group()

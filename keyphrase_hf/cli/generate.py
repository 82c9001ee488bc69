"""`keyphrase-hf generate`."""

import argparse
import os
import sys
from collections.abc import Iterator
from itertools import tee

from keyphrase_hf.documents.record import Record
from keyphrase_hf.reports import open_output
from keyphrase_hf.reports.destination import Destination
from keyphrase_hf.schema.document import Keyphrase

from .inputs import add_input_options, records_from
from .predicting import add_prediction_options, predict
from .unique import add_unique_options, merging


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="a file, folder or wildcard; - is standard input")
    add(
        "--text",
        action="append",
        default=[],
        help="a text to read in place of files; may be repeated",
    )
    add(
        "-o",
        "--output",
        metavar="OUT",
        help=".jsonl, .csv, .xlsx, .html, .ris or .bib (default: standard output)",
    )
    add_prediction_options(parser)
    add_unique_options(parser)
    add_input_options(parser)


def run(args: argparse.Namespace) -> None:
    if not args.files and not args.text:
        raise ValueError("Give a FILE, - for standard input, or --text.")
    if args.files and args.text:
        raise ValueError("Give either files or --text, not both.")
    records = records_from(args.files, args) if args.files else _typed(args.text)
    if int(os.environ.get("RANK", 0)):  # under torchrun, the first process writes for all
        args.duplicates = None
        for _ in _results(args, records):
            pass
        return
    with open_output(Destination(vars(args))) as write:
        results = _results(args, records)
        if args.output and sys.stderr.isatty():
            from tqdm import tqdm

            results = iter(tqdm(results, unit=" documents", delay=5))
        for record, keyphrases in results:
            write(record, keyphrases)


def _typed(texts: list[str]) -> Iterator[Record]:
    for position, text in enumerate(texts, start=1):
        yield Record({"id": str(position), "title": "", "abstract": text, "keyphrases": []})


def _results(
    args: argparse.Namespace, records: Iterator[Record]
) -> Iterator[tuple[Record, list[Keyphrase]]]:
    """A fault in the input is raised last, once every record before it has its keyphrases."""
    faults: list[Exception] = []

    def until_fault() -> Iterator[Record]:
        try:
            yield from records
        except (ValueError, OSError) as fault:
            faults.append(fault)

    with merging(args) as unique:
        if int(os.environ.get("WORLD_SIZE", 1)) > 1:
            from .sharding import predict_in_shards  # it needs torch

            yield from predict_in_shards(args, unique(until_fault()))
        else:
            written, read = tee(unique(until_fault()))
            yield from zip(written, predict(args, (record.source for record in read)), strict=True)
        if faults:
            raise faults[0]

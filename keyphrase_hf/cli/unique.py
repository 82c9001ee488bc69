"""The flags that leave one record a paper, and say which were merged."""

import argparse
import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from keyphrase_hf.documents.record import Record
from keyphrase_hf.reports.destination import Destination

_SHOWN = 5
_LINE = "  {id!r} of {file} {verb} {kept_id!r} of {kept_file}"
logger = logging.getLogger(__name__)


def add_unique_options(parser: argparse.ArgumentParser, *, optional: bool = True) -> None:
    add = parser.add_argument_group("duplicate records").add_argument
    if optional:
        add("--unique", action="store_true", help="keep one record a paper")
    add("--duplicates", metavar="OUT.csv", help="list the merged records, and the likely pairs")


@contextmanager
def listing_merges(args: argparse.Namespace) -> Iterator[list[dict[str, Any]]]:
    """Yield a list for the merged records and likely pairs, and report it at the end."""
    merges: list[dict[str, Any]] = []
    if args.duplicates is None:
        yield merges
        for status, verb in (("merged", "is"), ("likely", "may be")):
            for row in islice((row for row in merges if row["status"] == status), _SHOWN):
                logger.info(_LINE.format(verb=verb, **row))
        if len(merges) > _SHOWN or any(row["status"] == "likely" for row in merges):
            logger.info("  To list them all, with what differs, add --duplicates OUT.csv.")
        return
    if not args.duplicates.lower().endswith(".csv"):
        raise ValueError(f"{args.duplicates}: the name for --duplicates should end in .csv.")
    from keyphrase_hf.collection.duplicates import MERGE_COLUMNS
    from keyphrase_hf.reports.spreadsheets import save_csv

    with Destination(vars(args), "duplicates").open() as stream:
        yield merges
        save_csv(stream, iter([list(MERGE_COLUMNS), *(list(m.values()) for m in merges)]))


@contextmanager
def merging(args: argparse.Namespace) -> Iterator[Callable[[Iterable[Record]], Iterator[Record]]]:
    """Yield the function to pass records through, which does nothing without --unique."""
    if args.duplicates and not args.unique:
        raise ValueError("--duplicates lists what --unique merges: add --unique.")
    if not args.unique:
        yield iter
        return
    from keyphrase_hf.collection.duplicates import unique_records  # slow to import

    with listing_merges(args) as merges:
        yield lambda records: unique_records(records, merges)

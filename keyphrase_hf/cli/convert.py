"""`keyphrase-hf convert`: exported files in another format."""

import argparse
import logging

from keyphrase_hf.reports import open_records
from keyphrase_hf.reports.destination import Destination

from .inputs import add_input_options, records_from
from .unique import add_unique_options, merging

logger = logging.getLogger(__name__)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="a file, folder or wildcard; - is standard input"
    )
    parser.add_argument(
        "-o",
        "--output",
        metavar="OUT",
        help=".jsonl, .csv, .xlsx, .ris or .bib (default: JSON Lines to standard output)",
    )
    add_unique_options(parser)
    add_input_options(parser)


def run(args: argparse.Namespace) -> None:
    total = abstracts = labelled = 0
    with merging(args) as unique, open_records(Destination(vars(args))) as write:
        for record in unique(records_from(args.files, args, args.keyphrases_column is not None)):
            document = record.document
            write(record)
            total += 1
            abstracts += bool(document["abstract"])
            labelled += bool(document["keyphrases"])
    logger.info(
        "Wrote %d document(s): %d with an abstract, %d with keyphrases.", total, abstracts, labelled
    )

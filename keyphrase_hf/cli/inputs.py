"""The flags that say how to read input files, shared by every command."""

import argparse
from collections.abc import Iterator

from keyphrase_hf.data.reading import Paths, read_records
from keyphrase_hf.data.record import Record
from keyphrase_hf.models.document import Document


def add_input_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument_group("reading files")


def records_from(paths: Paths, args: argparse.Namespace) -> Iterator[Record]:
    return read_records(paths)


def documents_from(
    paths: Paths, args: argparse.Namespace, labelled: bool = False
) -> Iterator[Document]:
    return (record.document for record in read_records(paths, labelled))

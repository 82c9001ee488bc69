"""The flags that say how to read input files, shared by every command."""

import argparse
from collections.abc import Iterator

from keyphrase_hf.documents.columns import Columns
from keyphrase_hf.documents.paths import Paths, expand
from keyphrase_hf.documents.reading import RecordReader
from keyphrase_hf.documents.record import Record
from keyphrase_hf.schema.document import Document


def add_input_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "reading files",
        "Tables (CSV, TSV, Excel, Parquet, JSON Lines, JSON), exports (RIS, BibTeX, EndNote, "
        "Web of Science, PubMed, ProQuest, MARCXML, MODS and others), manuscripts (PDF, docx, "
        "HTML, JATS, LaTeX, Markdown), subtitles and plain text are recognised, gzipped or not, "
        "and so are the usual column names.",
    )
    for part in ("id", "title", "abstract", "keyphrases"):
        group.add_argument(f"--{part}-column", metavar="NAME", help=f"the column with the {part}")
    group.add_argument("--encoding", help="the files' encoding, such as cp1252 (default: detect)")
    group.add_argument(
        "--skip-bad", action="store_true", help="skip and count records that cannot be read"
    )


def records_from(
    paths: Paths, args: argparse.Namespace, labelled: bool = False
) -> Iterator[Record]:
    """Every file must open, at once. With `labelled`, one with no keyphrase column is an error."""
    columns = Columns(
        args.id_column, args.title_column, args.abstract_column, args.keyphrases_column
    )
    reader, files = RecordReader(columns, args.encoding, args.skip_bad, labelled), expand(paths)
    reader.check(files)
    return reader.read(files)


def documents_from(
    paths: Paths, args: argparse.Namespace, labelled: bool = False
) -> Iterator[Document]:
    return (record.document for record in records_from(paths, args, labelled))

"""Writes records and their keyphrases in the form that the output's name asks for."""

import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count
from pathlib import Path

from keyphrase_hf.documents.record import Record
from keyphrase_hf.schema.document import Keyphrase

from . import json_lines, listing
from .destination import Destination
from .writer import Write, Writer

_WRITTEN_AS_THEY_COME = (*json_lines.SUFFIXES, ".ris", ".bib")
_OF_RECORDS = (*_WRITTEN_AS_THEY_COME, ".csv", ".xlsx")
_OF_KEYPHRASES = (*_OF_RECORDS, ".html", ".htm")


@contextmanager
def open_records(destination: Destination) -> Iterator[Callable[[Record], None]]:
    """Yield `write(record)`, which adds nothing to it. JSON Lines gets its document."""
    writer = _writer(destination.suffix(_OF_RECORDS), generated=False)
    with destination.open() as stream, writer(stream) as write:
        yield lambda record: write(record, [])


@contextmanager
def open_output(destination: Destination) -> Iterator[Write]:
    """Yield `write(record, keyphrases)`. With no path: a listing on a terminal, else JSON Lines.

    If the block fails, an earlier file stays as it is. The finished rows go to another file in
    the same format, and a note on the exception names it.
    """
    suffix = destination.suffix(_OF_KEYPHRASES)
    on_terminal = destination.path is None and sys.stdout.isatty()
    writer = listing.writer if on_terminal else _writer(suffix, generated=True)
    finished = 0
    stop: BaseException | None = None

    def rescue(draft: Path, error: BaseException) -> None:
        failed_write = error is not stop or getattr(error, "errno", None)
        if finished and draft.stat().st_size and (error is stop or suffix in _WRITTEN_AS_THEY_COME):
            kept = shutil.move(draft, _partial_name(destination.path or draft))
            error.add_note(
                f"What could be written is in {kept}; its last record may be cut short."
                if failed_write
                else f"The {finished:,} finished document(s) are in {kept}."
            )

    with destination.open(rescue) as stream:
        with writer(stream) as write:

            def write_and_count(record: Record, keyphrases: list[Keyphrase]) -> None:
                nonlocal finished
                write(record, keyphrases)
                finished += 1

            try:
                yield write_and_count
            except BaseException as error:  # the writer still closes its format properly
                stop = error
        if stop:
            raise stop


def _writer(suffix: str, *, generated: bool) -> Writer:
    """Each is imported when it is used."""
    match suffix:
        case ".csv" | ".xlsx":
            from . import spreadsheets

            return partial(spreadsheets.writer, suffix=suffix, generated=generated)
        case ".ris":
            from .ris import writer
        case ".bib":
            from .bibtex import writer
        case ".html" | ".htm":
            from .page import writer
        case _:
            return json_lines.writer if generated else json_lines.document_writer
    return writer


def _partial_name(path: Path) -> Path:
    """`out.partial.csv` for `out.csv`, or else the first of `out.partial2.csv`... that is free."""
    ending = "".join(path.suffixes[-2:] if path.suffix.lower() == ".gz" else path.suffixes[-1:])
    stem = path.name.removesuffix(ending)
    names = (path.with_name(f"{stem}.partial{n if n > 1 else ''}{ending}") for n in count(1))
    return next(name for name in names if not os.path.lexists(name))

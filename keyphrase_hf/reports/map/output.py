"""Writes a map in the form that the output's name asks for."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO

from keyphrase_hf.collection.map.field_map import FieldMap
from keyphrase_hf.documents.streams import format_suffix
from keyphrase_hf.reports.destination import Destination

from .page import write_page
from .tables import write_csv, write_xlsx
from .vosviewer import write_vosviewer

_WRITERS: dict[str, Callable[[FieldMap, IO[bytes]], None]] = {
    **dict.fromkeys([".html", ".htm"], write_page),
    ".xlsx": write_xlsx,
    ".csv": write_csv,
    ".json": write_vosviewer,
}


@contextmanager
def open_map_output(destination: Destination) -> Iterator[Callable[[FieldMap], None]]:
    """Yield `write(map)`. A name that will not do is refused before the work starts."""
    write = _WRITERS.get(format_suffix(str(destination)))
    if write is None:
        raise ValueError(f"{destination}: a map's name should end in {', '.join(_WRITERS)}.")
    with destination.open() as stream:
        yield lambda found: write(found, stream)

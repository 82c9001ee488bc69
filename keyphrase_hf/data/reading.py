"""Users' files as documents."""

import gzip
import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from keyphrase_hf.models.document import Document

from .record import Record

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


def read_documents(paths: Paths) -> Iterator[Document]:
    return (record.document for record in read_records(paths))


def read_records(paths: Paths, labelled: bool = False) -> Iterator[Record]:
    position = 0
    for path in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
            for row in map(json.loads, filter(str.strip, lines)):
                position += 1
                if labelled and "keyphrases" not in row:
                    raise ValueError(f"{path}: no keyphrase column among {list(row)}.")
                document = Document(
                    id=str(row.get("id", position)),
                    title=row.get("title", ""),
                    abstract=row.get("abstract", ""),
                    keyphrases=row.get("keyphrases", []),
                )
                yield Record(document, row)

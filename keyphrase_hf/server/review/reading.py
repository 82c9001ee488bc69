"""Reads a stored file with the commands' reader, and keeps all that it has to say."""

import logging
import os
import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, Any

from keyphrase_hf.documents.columns import Columns
from keyphrase_hf.documents.formats.detection import detect
from keyphrase_hf.documents.manuscripts import read_latex
from keyphrase_hf.documents.reading import RecordReader
from keyphrase_hf.documents.record import Record
from keyphrase_hf.documents.streams import format_suffix
from keyphrase_hf.documents.vocabularies import read_concepts
from keyphrase_hf.schema.vocabulary import Vocabulary

from .jobs import Cancelled, Job, explained, noting
from .store import Store, StoredFile
from .thesaurus import Thesaurus

PARTS = ("title", "abstract", "keyphrases")
_NOWHERE = f"{os.devnull}/"  # LaTeX includes files from its name's folder, and this holds none
_SAMPLE = 200  # rows that are looked at for their columns


@dataclass
class Reading:
    file: StoredFile
    start: int = 0  # how many records the files before it have
    records: dict[int, Record] = field(default_factory=dict)  # by place
    thesaurus: Thesaurus | None = None
    summary: dict[str, Any] = field(default_factory=dict)  # for the page


def read_file(store: Store, file: StoredFile, start: int, job: Job) -> Reading:
    """A file that fails gives no records, and harms no other."""
    reading, error = Reading(file, start), None
    with TemporaryFile() as stream:
        store.copy_file(file.id, stream)
        with noting(logging.INFO) as notes:
            try:
                reading.records = _records(file, stream, start, job)
            except Cancelled:
                raise
            except Exception as fault:
                error = explained(fault).replace(_NOWHERE, "")
        records = list(reading.records.values())
        is_one_text = len(records) == 1 and records[0].document["id"] == file.name
        is_one_text = is_one_text or any(record.plain for record in records)
        columns = [] if is_one_text else _columns(file, stream, records)
    layouts = [record.layout for record in records[:_SAMPLE] if record.layout]
    reading.summary = {
        "error": error,
        "warnings": [note.replace(_NOWHERE, "") for note in notes],
        "records": len(records),
        **{part: sum(bool(r.document.get(part)) for r in records) for part in PARTS},
        "columns": columns,
        "found": {p: next((n for it in layouts for n in getattr(it, p)), None) for p in PARTS},
    }
    return reading


def read_thesaurus(store: Store, file: StoredFile, job: Job) -> Reading:
    """Its reader takes a path, in which nothing of the name is used but a plain extension."""
    job.report(f"Reading {file.name}")
    reading, error = Reading(file), ""
    suffix = re.fullmatch(r"\.[a-z0-9]{1,8}", format_suffix(file.name))
    with TemporaryDirectory() as folder, noting(logging.INFO) as notes:
        path = Path(folder, f"thesaurus{suffix[0] if suffix else ''}")
        with path.open("wb") as stream:
            store.copy_file(file.id, stream)
        try:
            reading.thesaurus = Thesaurus(Vocabulary(read_concepts(path)))
        except Exception as fault:
            error = explained(fault)
    error, *notes = (message.replace(str(path), file.name) for message in (error, *notes))
    concepts = len(reading.thesaurus.concepts) if reading.thesaurus else 0
    reading.summary = {"error": error or None, "warnings": notes, "concepts": concepts}
    return reading


def _reader(file: StoredFile, skip_bad: bool) -> RecordReader:
    columns = Columns(**{part: file.options.get(part) for part in PARTS})
    return RecordReader(columns, file.options.get("encoding"), skip_bad)


def _records(file: StoredFile, stream: IO[bytes], start: int, job: Job) -> dict[int, Record]:
    size, records = stream.tell(), {}
    stream.seek(0)
    job.report(f"Reading {file.name}")
    reader = _reader(file, file.options.get("skip_bad", False))
    reader.position = start  # a record with no id gets its number in the whole input
    with reader.open(file.name, stream) as opened:
        if detect(opened, reader.columns) is read_latex:
            opened.name = _NOWHERE + file.name
        for record in reader.records(opened):
            if record.file != file.name:
                record.document["id"] = file.name
                columns = {**record.columns, "id": file.name}
                record = replace(record, file=file.name, columns=columns)
            records[reader.position - start] = record
            job.report(f"Reading {file.name}: {len(records):,} records", stream.tell() / size)
    if reader.skipped:
        logging.getLogger(__name__).warning("Skipped %d bad record(s) in all.", reader.skipped)
    return records


def _columns(file: StoredFile, stream: IO[bytes], records: list[Record]) -> list[list[str]]:
    """Each name with a sample of its cells, even of a table that could not be read."""
    rows: list[Any] = [record.columns for record in records[:_SAMPLE]]
    if not rows:
        stream.seek(0)
        with suppress(Exception):  # which the reading has met and reported
            reader = _reader(file, skip_bad=True)
            with reader.open(file.name, stream) as opened:
                if (read_rows := detect(opened, reader.columns)) is not read_latex:
                    rows += (row for _, row in islice(read_rows(opened, reader.columns), _SAMPLE))
    samples: dict[str, str] = {}
    for row in rows:
        for name, cell in () if isinstance(row, ValueError) else row.items():
            samples[name] = samples.get(name) or ("" if cell is None else str(cell)[:60])
    return [list(pair) for pair in samples.items()]

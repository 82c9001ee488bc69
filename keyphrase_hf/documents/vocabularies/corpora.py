"""Indexed documents: Annif's corpus formats, or any file of documents, with what was `rejected`."""

import logging
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from keyphrase_hf.documents.cleaning import clean_text
from keyphrase_hf.documents.columns import no_column
from keyphrase_hf.documents.keywords import split_keyphrases
from keyphrase_hf.documents.limits import MAX_DOCUMENT
from keyphrase_hf.documents.paths import STDIN, Paths, expand
from keyphrase_hf.documents.reading import ReadError, RecordReader
from keyphrase_hf.documents.record import Record
from keyphrase_hf.documents.streams import InputFile
from keyphrase_hf.schema.sources import fold

_URI = r"(?:<[^\s<>]+>|https?://[^\s<>;|]+|urn:[^\s<>;|]+)"
_URIS = re.compile(rf"\s*+(?:{_URI}\s*+)++")
_SUBJECT_COLUMNS = ("subjecturis", "subjects")
_SUBJECT_FILES = (".tsv", ".key")
logger = logging.getLogger(__name__)

Row = dict[str, Any]  # a title, an abstract, keyphrases and rejected


def read_indexed(
    paths: Paths,
    records: Callable[[Paths], Iterator[Record]] | None = None,
    encoding: str | None = None,
) -> Iterator[Row]:
    """`records` reads files of documents, by default with the usual names for their columns."""
    opener = RecordReader(encoding=encoding)
    files = expand(paths, quiet=True)
    pairs = {path: subjects for path in files if (subjects := _subject_file(path))}
    paired = {path.with_suffix(suffix) for path in pairs for suffix in _SUBJECT_FILES}
    folders = {path.parent for path in pairs}
    bare = {p: 0 for p in files if p.suffix == ".txt" and p.parent in folders and p not in pairs}
    if bare:
        logger.warning(
            "Passed over %d text(s) with no .tsv or .key file, such as %s.", len(bare), min(bare)
        )
    for path in files:
        if path in pairs:
            yield _full_text(opener, path, pairs[path])
        elif path in paired or path in bare:
            continue
        elif _is_annif_tsv(opener, path):
            with opener.open(path) as file:
                yield from _short_texts(file)
        else:
            yield from _rows(path, (records or opener.read)(path))


def _subject_file(text: Path) -> Path | None:
    beside = map(text.with_suffix, _SUBJECT_FILES if text.suffix == ".txt" else ())
    return next(filter(Path.is_file, beside), None)


def _full_text(opener: RecordReader, text: Path, subjects: Path) -> Row:
    """Each line of `subjects` is a URI and its label, or either."""
    with opener.open(subjects) as file:
        names = [line.strip().partition("\t")[0] for line in file.lines() if line.strip()]
    with opener.open(text) as file:
        return {"abstract": file.text(MAX_DOCUMENT), "keyphrases": names}


def _is_annif_tsv(opener: RecordReader, path: Path) -> bool:
    """It has no header: each line is a text, a tab, and URIs."""
    if path == STDIN or not path.is_file():  # a pipe is read only once
        return False
    with opener.open(path) as file:
        lines = map(_cells, file.head_text.split("\n", 20)[:20])
        subjects = next((rest for _, tab, rest in lines if not tab or rest.strip()), "")
        return bool(_URIS.fullmatch(subjects))


def _cells(line: str) -> tuple[str, str, str]:
    """Annif quotes nothing, but a spreadsheet may."""
    text, tab, uris = line.partition("\t")
    return text.strip('"'), tab, uris.strip().strip('"')


def _short_texts(file: InputFile) -> Iterator[Row]:
    for number, line in enumerate(file.lines(), start=1):
        text, tab, uris = _cells(line)
        if line.strip() and not (tab and (_URIS.fullmatch(uris) or not uris.strip())):
            raise ValueError(f"line {number}: expected a text, a tab and the subjects' URIs")
        if text.strip():
            yield {"abstract": clean_text(text), "keyphrases": uris.split()}


def _rows(path: Path, records: Iterator[Record]) -> Iterator[Row]:
    columns: Mapping[str, Any] = {}
    labelled = False
    for record in records:
        columns = record.columns
        cells = {fold(name): cell for name, cell in columns.items()}
        subjects = next((cells[name] for name in _SUBJECT_COLUMNS if name in cells), None)
        labelled |= bool(record.layout and record.layout.keyphrases)
        labelled |= not cells.keys().isdisjoint([*_SUBJECT_COLUMNS, "rejected"])
        try:
            own = record.document["keyphrases"]
            yield {
                **record.document,
                "keyphrases": _names(subjects) if "subjecturis" in cells or not own else own,
                "rejected": _names(cells.get("rejected")),
            }
        except ValueError as error:
            raise ReadError(f"{path}, record {record.document['id']}: {error}.") from error
    if columns and not labelled:
        logger.warning(
            "%s: %s, so its documents count as unlabelled. --keyphrases-column can name one.",
            *(path, no_column("keyphrases, subject_uris or rejected", columns)),
        )


def _names(cell: Any) -> list[str]:
    """From a list of names or of Annif's subjects, or from a cell of URIs or of keyphrases."""
    if isinstance(cell, list):
        names = [s.get("uri") or s.get("label") if isinstance(s, dict) else s for s in cell]
        if not all(isinstance(name, str | int) for name in names):
            raise ValueError(f"a subject should be a label or a URI, unlike one of {cell!r:.60}")
        return list(map(str, names))
    text = "" if cell is None else str(cell)
    return text.split() if _URIS.fullmatch(text) else split_keyphrases(text, commas=False)

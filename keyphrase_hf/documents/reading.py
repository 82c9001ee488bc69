"""Users' files as documents."""

import json
import logging
import sys
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import lru_cache
from gzip import BadGzipFile
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from keyphrase_hf.schema.document import Document

from .columns import Columns, Layout, no_column
from .formats import plain_text
from .formats.detection import detect
from .formats.placed_rows import PlacedRows, RowWithOriginal
from .from_row import to_document
from .keywords import comma_vote
from .limits import MAX_RECORD
from .paths import STDIN, Paths, expand
from .record import Record
from .streams import UNDECODED, DamagedText, InputFile

_SAMPLE = 500  # records that are looked at for a file's columns and keyphrase separator
_SKIPS_SHOWN = 10
_SKIP_ADVICE = "To go on without such records, use --skip-bad."
_LONG_CELL = 80  # characters
logger = logging.getLogger(__name__)


class ReadError(ValueError):
    """A file or a record that cannot be read. The message names it and the cause."""


def read_documents(
    paths: Paths,
    *,
    id_column: str | None = None,
    title_column: str | None = None,
    abstract_column: str | None = None,
    keyphrases_column: str | None = None,
    encoding: str | None = None,
    skip_bad: bool = False,
) -> Iterator[Document]:
    """Lazily read exported files as dicts of id, title, abstract, keyphrases, year and doi.

    Args:
        paths: One or more files, folders or wildcards; "-" is standard input. The format is
            recognised by content: JSON, a table, a bibliographic export (such as RIS, BibTeX
            or PubMed's), a manuscript (such as PDF, docx or LaTeX) or plain text, gzipped or not.
        id_column, title_column, abstract_column, keyphrases_column: For columns that do not have
            one of the usual names.
        encoding: For text whose encoding is guessed wrongly.
        skip_bad: Log and skip a record that cannot be read, where otherwise it raises ValueError.
    """
    columns = Columns(id_column, title_column, abstract_column, keyphrases_column)
    reader = RecordReader(columns, encoding, skip_bad, labelled=keyphrases_column is not None)
    return (record.document for record in reader.read(paths))


@dataclass
class RecordReader:
    """Reads one input, made of any number of files, and numbers its records from 1."""

    columns: Columns = field(default_factory=Columns)
    encoding: str | None = None
    skip_bad: bool = False
    labelled: bool = False  # refuse a file that has no keyphrase column
    position: int = field(default=0, init=False)
    skipped: int = field(default=0, init=False)

    def __post_init__(self) -> None:
        try:
            "".encode(self.encoding or "utf-8")
        except LookupError:
            raise ValueError(f"Unknown encoding {self.encoding!r}; try utf-8 or cp1252.") from None

    def check(self, files: list[Path]) -> None:
        """Raise now for a file that does not open or is of no known kind."""
        for path in files:
            if path != STDIN and (path.is_file() or not path.exists()):  # a pipe is read only once
                with self.open(path) as file:
                    detect(file, self.columns)

    def read(self, paths: Paths) -> Iterator[Record]:
        for path in expand(paths):
            with self.open(path) as file:
                yield from self.records(file)
                if file.deleted_ids:
                    logger.warning(
                        "%s: lists %d deleted PMID(s), which only load_pubmed applies.",
                        *(file.name, len(file.deleted_ids)),
                    )
        if self.skipped:
            logger.warning("Skipped %d bad record(s) of %d.", self.skipped, self.position)

    @contextmanager
    def open(self, path: Path | str, stream: IO[bytes] | None = None) -> Iterator[InputFile]:
        """Open a file, or `stream` under its name. Faults inside the block are blamed on it."""
        name = "standard input" if path == STDIN else str(path)
        stream = sys.stdin.buffer if path == STDIN else stream
        with nullcontext(stream) if stream else Path(path).open("rb") as raw:
            try:
                yield InputFile(name, raw, self.encoding, self.skip_bad)
            except GeneratorExit:  # first, since at exit the names below may be gone
                raise
            except ReadError:
                raise
            except (EOFError, zlib.error, BadGzipFile) as error:
                raise ReadError(f"{name}: the gzip data is damaged or cut short.") from error
            except ValueError as error:
                raise ReadError(f"{name}: {error}.") from error

    def records(self, file: InputFile) -> Iterator[Record]:
        try:
            yield from self._records(file)
        except DamagedText as error:
            raise ReadError(f"{file.name}: {error}. {_SKIP_ADVICE}") from None

    def _records(self, file: InputFile) -> Iterator[Record]:
        read_rows = detect(file, self.columns)
        plain = read_rows is plain_text.read
        rows = read_rows(file, self.columns)
        sample = list(_first(rows, file))
        layout_of = lru_cache(maxsize=1024)(self.columns.find)
        good = [row for _, row in sample if isinstance(row, dict)]
        names = tuple(dict.fromkeys(chain.from_iterable(good)))
        if good:
            self._check_columns(file, names)
        cells = list(_keyphrase_cells(good, layout_of))
        votes = sum(map(comma_vote, cells))
        semicolons = votes <= 0 and any(";" in cell for cell in cells if isinstance(cell, str))

        count = blank = 0
        has_labels = has_abstracts = False
        for place, row in chain(sample, rows):
            self.position += 1
            try:
                if isinstance(row, ValueError):
                    raise row
                if file.damaged and UNDECODED in json.dumps(row, ensure_ascii=False, default=str):
                    raise ValueError(f"it has a character that is not {file.encoding.upper()}")
                layout = layout_of(tuple(row))
                if file.is_live and len(sample) <= count < _SAMPLE:
                    votes += sum(comma_vote(row[name]) for name in layout.keyphrases)
                document = to_document(row, layout, self.position, commas=votes > 0, verbatim=plain)
            except ValueError as error:
                self._refuse(f"{file.name}{place and ', '}{place}: {error}.")
                continue
            count += 1
            blank += not (document["title"] or document["abstract"])
            has_labels = has_labels or bool(layout.keyphrases)
            has_abstracts = has_abstracts or bool(document["abstract"])
            original = row.original if isinstance(row, RowWithOriginal) else None
            if original and semicolons:
                original.separator = "; "
            yield Record(document, row, plain, file.name, layout, original=original)

        if self.labelled and count and not has_labels:
            raise ValueError(f"{no_column('keyphrases', names)}; {_remedy('keyphrases')}")
        if count and not has_abstracts and (unused := _prose_column(good, layout_of)):
            logger.warning(
                "%s: no record has an abstract, but the column %.60r holds long text. "
                "If that is the abstract, %s.",
                *(file.name, unused, _remedy("abstract")),
            )
        if blank:
            logger.warning("%s: %d record(s) have neither title nor abstract.", file.name, blank)
        if not sample and not file.deleted_ids:
            logger.warning(
                "%s: holds no records. If it is a search's reply, there were no hits, or no more.",
                file.name,
            )

    def _check_columns(self, file: InputFile, names: tuple[str, ...]) -> None:
        layout = self.columns.find(names)
        for part, name in vars(self.columns).items():
            may_come = file.is_live and part == "keyphrases"
            if name is not None and not getattr(layout, part) and not may_come:
                if part != "keyphrases" or self.labelled:
                    raise ValueError(no_column(repr(name), names))
                logger.warning("%s: %s.", file.name, no_column(repr(name), names))
        if not layout.has_text:
            raise ValueError(f"{no_column('title or abstract', names)}; {_remedy('abstract')}")
        if not layout.abstract and not file.is_live:
            logger.warning("%s: %s; only titles are read.", file.name, no_column("abstract", names))

    def _refuse(self, message: str) -> None:
        if not self.skip_bad:
            raise ReadError(f"{message} {_SKIP_ADVICE}") from None
        self.skipped += 1
        if self.skipped <= _SKIPS_SHOWN:
            logger.warning("Skipped %s", message)


def _first(rows: PlacedRows, file: InputFile) -> PlacedRows:
    """A sample, cut short where records are huge or have not come yet."""
    size, wanted = 0, _SAMPLE
    if file.is_live:
        wanted = min(wanted, sum(bool(line.strip()) for line in file.head.split(b"\n")[:-1]))
    for place, row in islice(rows, wanted):
        yield place, row
        if isinstance(row, dict):
            size += sum(len(cell) for cell in row.values() if isinstance(cell, str))
        if size > MAX_RECORD:
            return


def _keyphrase_cells(
    rows: list[dict[str, Any]], layout_of: Callable[[tuple[str, ...]], Layout]
) -> Iterator[Any]:
    return (row[name] for row in rows for name in layout_of(tuple(row)).keyphrases)


def _prose_column(
    rows: list[dict[str, Any]], layout_of: Callable[[tuple[str, ...]], Layout]
) -> str | None:
    """The unused column with the most running text, which a list of names or links is not."""
    sizes: Counter[str] = Counter()
    for row in rows:
        used = set(chain.from_iterable(layout_of(tuple(row))[:4]))
        for name, cell in row.items():
            if name not in used and isinstance(cell, str) and len(cell) >= _LONG_CELL:
                words = cell[:1000].split()
                is_prose = sum(word[0].islower() for word in words) > max(len(words) / 2, 5)
                if is_prose or "。" in cell:
                    sizes[name] += len(cell)
    return sizes.most_common(1)[0][0] if sizes else None


def _remedy(part: str) -> str:
    return f"name the column with --{part}-column"

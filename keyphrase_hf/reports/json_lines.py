"""One JSON object a line."""

import gzip
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from .writer import Write

SUFFIXES = (".jsonl", ".ndjson")
_CONTROL = re.compile("[\x7f-\x9f]")  # JSON allows these as they are, and terminals obey them


def _write_line(stream: IO[bytes], value: object) -> None:
    line = json.dumps(value, ensure_ascii=False)
    if not line.isprintable():
        line = _CONTROL.sub(lambda code: f"\\u{ord(code[0]):04x}", line)
    stream.write(f"{line}\n".encode("utf-8", "backslashreplace"))
    if not isinstance(stream, gzip.GzipFile):  # the reader of a pipe is waiting for it
        stream.flush()


@contextmanager
def writer(stream: IO[bytes]) -> Iterator[Write]:
    yield lambda record, keyphrases: _write_line(
        stream, {"id": record.document["id"], "keyphrases": keyphrases}
    )


@contextmanager
def document_writer(stream: IO[bytes]) -> Iterator[Write]:
    yield lambda record, _: _write_line(stream, record.document)

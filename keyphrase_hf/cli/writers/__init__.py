"""Writes each document's keyphrases in the form that the output's name asks for."""

import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from keyphrase_hf.data.reading import Paths
from keyphrase_hf.data.record import Record
from keyphrase_hf.models.document import Keyphrase

Write = Callable[[Record, list[Keyphrase]], None]


@contextmanager
def open_output(path: str | os.PathLike[str] | None, inputs: Paths) -> Iterator[Write]:
    with Path(path).open("w", encoding="utf-8") if path else nullcontext(sys.stdout) as stream:

        def write(record: Record, keyphrases: list[Keyphrase]) -> None:
            line = {"id": record.document["id"], "keyphrases": keyphrases}
            print(json.dumps(line, ensure_ascii=False), file=stream)

        yield write

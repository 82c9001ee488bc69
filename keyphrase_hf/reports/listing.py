"""A listing for a person at a terminal."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from keyphrase_hf.documents.cleaning import one_line
from keyphrase_hf.documents.record import Record
from keyphrase_hf.schema.document import Keyphrase

from .writer import Write

_WIDTH = 79


@contextmanager
def writer(stream: IO[bytes]) -> Iterator[Write]:
    def write(record: Record, keyphrases: list[Keyphrase]) -> None:
        document = record.document
        heading = one_line(f"[{document['id']}] {document['title'] or document['abstract']}")
        lines = [heading if len(heading) <= _WIDTH else f"{heading[: _WIDTH - 1]}…"]
        for keyphrase in keyphrases:
            note = "" if keyphrase["present"] else "  (not in the text)"
            lines.append(f"{keyphrase['score']:8.3f}  {one_line(keyphrase['phrase'])}{note}")
        if not keyphrases:
            lines.append("  no keyphrases")
        for line in [*lines, ""]:  # with no control codes for the terminal to obey
            stream.write(f"{''.join(filter(str.isprintable, line))}\n".encode())
        stream.flush()

    yield write

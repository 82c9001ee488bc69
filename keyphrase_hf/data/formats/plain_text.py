"""Plain text: the whole file is one document."""

from keyphrase_hf.data.columns import Columns
from keyphrase_hf.data.limits import MAX_DOCUMENT
from keyphrase_hf.data.streams import InputFile

from .rows import Rows


def read(file: InputFile, columns: Columns) -> Rows:
    text = ""
    for block in file.blocks():
        text += block
        if len(text) > MAX_DOCUMENT:
            yield "line 1", ValueError(f"the text is over the limit of {MAX_DOCUMENT:,} characters")
            return
    yield "line 1", {"file": file.name, "text": text.rstrip()}

"""A paper as one document. Each format gives blocks of text, in which `outline` finds the parts.

A format's module, with its library, is imported when a file first needs it.
"""

from collections.abc import Callable, Iterator
from typing import Any

from keyphrase_hf.documents.columns import Columns
from keyphrase_hf.documents.streams import InputFile

_OneRow = Iterator[tuple[str, dict[str, Any] | ValueError]]


def read_pdf(file: InputFile, columns: Columns) -> _OneRow:
    from .pdf import read

    return _one_row(read, file)


def read_word(file: InputFile, columns: Columns) -> _OneRow:
    from .word_file import read

    return _one_row(read, file)


def read_html(file: InputFile, columns: Columns) -> _OneRow:
    from .web_page import read

    return _one_row(read, file)


def read_latex(file: InputFile, columns: Columns) -> _OneRow:
    from .latex_paper import read

    return _one_row(read, file)


def read_markdown(file: InputFile, columns: Columns) -> _OneRow:
    from .markdown import read

    return _one_row(read, file)


def _one_row(read: Callable[[InputFile], Any], file: InputFile) -> _OneRow:
    """A manuscript that cannot be read is a bad record, so that --skip-bad gets past it."""
    row: dict[str, Any] | ValueError
    try:
        row = read(file).row(file.name)
    except ValueError as error:
        row = error
    yield "", row

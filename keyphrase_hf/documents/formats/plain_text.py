"""Plain text: the whole file is one document."""

import logging
import re
from collections import Counter

from keyphrase_hf.documents.columns import Columns
from keyphrase_hf.documents.limits import MAX_DOCUMENT
from keyphrase_hf.documents.streams import InputFile

from .placed_rows import PlacedRows

_FIELD = re.compile(r"^(abstract|title|pmid|ab|ti) {0,2}(?:[:-] |$)", re.MULTILINE)
logger = logging.getLogger(__name__)


def read(file: InputFile, columns: Columns) -> PlacedRows:
    try:
        row = {"file": file.name, "text": file.text(MAX_DOCUMENT).rstrip()}
    except ValueError as error:
        yield "", error
    else:
        if (count := max(Counter(_FIELD.findall(row["text"].lower())).values(), default=0)) > 2:
            logger.warning(
                "%s: read as one document, though it seems to list %d records. "
                "To get one document each, export them as RIS or CSV.",
                *(file.name, count),
            )
        yield "line 1", row

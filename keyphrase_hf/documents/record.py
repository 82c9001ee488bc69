"""A document together with the row that it came from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from keyphrase_hf.schema.document import Document, Source

from .columns import Layout


@dataclass
class Original:
    """A RIS or BibTeX record as it was written, cut where new keywords go."""

    format: str
    head: str
    tail: str
    keywords: str  # those that it has
    around: tuple[str, str] = ("", "")  # what new ones need before and after them
    # Its file's comments and abbreviations, gathered as it is read, and how many precede it.
    context: list[str] = field(default_factory=list)
    context_before: int = 0
    separator: str = ", "  # between keywords, in its file


@dataclass(frozen=True, slots=True)
class Record:
    document: Document
    columns: Mapping[str, Any] = field(default_factory=dict)  # the user's own
    plain: bool = False  # from a plain-text file; a record with no columns is plain too
    file: str = ""
    layout: Layout | None = None  # which columns gave the document
    also_in: tuple[str, ...] = ()  # the files of the duplicates that were merged into it
    original: Original | None = None

    def original_in(self, format: str) -> Original | None:
        return self.original if self.original and self.original.format == format else None

    @property
    def source(self) -> Source:
        """What a model reads and spans index: plain text as it is, or else the document."""
        if (self.plain or not self.columns) and not self.document["title"]:
            return self.document["abstract"]
        return self.document

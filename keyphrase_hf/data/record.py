"""A document together with the row that it came from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from keyphrase_hf.models.document import Document, Source


@dataclass(frozen=True, slots=True)
class Record:
    document: Document
    columns: Mapping[str, Any] = field(default_factory=dict)  # the user's own; none for plain text

    @property
    def source(self) -> Source:
        """What a model reads and spans index: plain text as it is, or else the document."""
        if self.columns or self.document["title"]:
            return self.document
        return self.document["abstract"]

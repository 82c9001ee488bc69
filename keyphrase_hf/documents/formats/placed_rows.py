"""What every format's reader yields."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from keyphrase_hf.documents.columns import Columns
from keyphrase_hf.documents.record import Original
from keyphrase_hf.documents.streams import InputFile
from keyphrase_hf.documents.translations import Tagged, in_language_of, pair_tagged

# A place such as "line 7", and the record there or what is wrong with it. A reader raises only
# when it cannot go on to the next record.
PlacedRows = Iterator[tuple[str, dict[str, Any] | ValueError]]
ReadRows = Callable[[InputFile, Columns], PlacedRows]

OTHER_LANGUAGES = "other languages"  # the column for titles and abstracts that were not chosen


class RowWithOriginal(dict[str, Any]):
    """A row of a format that can be written back."""

    def __init__(self, cells: Mapping[str, Any], original: Original) -> None:
        super().__init__(cells)
        self.original = original


def text_cells(
    titles: Sequence[Tagged], abstracts: Sequence[Tagged], keywords: Sequence[Tagged] = ()
) -> dict[str, Any]:
    """A title with the abstract and the keywords of its language, of a record that has several."""
    title, abstract, others = pair_tagged(titles, abstracts)
    own = in_language_of(abstract or title, abstracts or titles, keywords)
    cells = {"Title": title, "Abstract": abstract, "Keywords": "; ".join(dict.fromkeys(own))}
    return cells | ({OTHER_LANGUAGES: "\n".join(others)} if others else {})


def service_error(message: object) -> ValueError:
    return ValueError(f"this is an error message from the service: {str(message)!r:.300}")

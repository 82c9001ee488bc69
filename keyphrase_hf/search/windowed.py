"""What every search does, and how the windows of many documents share its batches."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol

from keyphrase_hf.schema.batching import chunks
from keyphrase_hf.schema.document import Keyphrase
from keyphrase_hf.schema.options import Options
from keyphrase_hf.search.candidate import Candidate, Speller
from keyphrase_hf.search.selection import select
from keyphrase_hf.tokenization.windows import Window


class Search(Protocol):
    """`SpanSearch`, or `WordSearch` for a model that reads whole words."""

    reader: Any
    settings: Mapping[str, Any]  # the checkpoint's generation config

    def check(self, options: Options) -> None:
        """Refuse an option that this model cannot obey."""

    def batch_size(self, options: Options) -> int: ...

    def windows(self, texts: Sequence[Any], options: Options) -> list[list[Window]]: ...

    def search(self, windows: Sequence[Window], options: Options) -> list[Any]:
        """What it finds in each window of a batch."""

    def rank(
        self, texts: Sequence[Any], found: Sequence[Sequence[Any]], options: Options
    ) -> Iterable[tuple[Iterable[Candidate], Speller]]:
        """Each document's candidates, best first, from all its windows."""


def find_lists(search: Search, texts: Sequence[Any], options: Options) -> list[list[Keyphrase]]:
    found = search_windows(search, search.windows(texts, options), options)
    return [select(*ranked, options) for ranked in search.rank(texts, found, options)]


def search_windows(search: Any, windows: list[list[Window]], options: Options) -> list[list[Any]]:
    """Each document's results, window by window. A batch holds windows of like length."""
    queue = [(i, j) for i, of_text in enumerate(windows) for j in range(len(of_text))]
    queue.sort(key=lambda at: -len(windows[at[0]][at[1]].input_ids))
    found: list[list[Any]] = [[None] * len(of_text) for of_text in windows]
    for batch in chunks(queue, options.batch_size or search.batch_size(options)):
        results = search.search([windows[i][j] for i, j in batch], options)
        for (i, j), result in zip(batch, results, strict=True):
            found[i][j] = result
    return found

"""A pool of one process that finds keyphrases for the server, for as long as the server lives."""

import traceback
from typing import Any

from keyphrase_hf.hub.import_hooks import after_import
from keyphrase_hf.processes import Pool, WorkerDied
from keyphrase_hf.schema.document import Keyphrase, Source
from keyphrase_hf.schema.vocabulary import IndexedDocuments, Vocabulary

Results = list[list[Keyphrase]]


class Worker:
    """Its process starts on first use, and again if it has died."""

    def __init__(self) -> None:
        self._pool: Pool | None = None
        self._held: dict[str, Any] = {}  # large options that it has: a copy would miss its caches
        self._is_closed = False

    def start(self) -> Pool:
        if self._is_closed:
            raise WorkerDied("The server is stopping.")
        if self._pool is None:
            self._pool, self._held = Pool(_Answerer(), 1), {}
            self._pool.submit(([], {}, []))  # which starts it
        return self._pool

    def find(self, documents: list[Source], options: dict[str, Any]) -> Results:
        pool = self.start()
        held = [name for name, value in self._held.items() if options.get(name) is value]
        fresh = {name: value for name, value in options.items() if name not in held}
        self._held |= _large(fresh)
        try:
            return pool.submit((documents, fresh, held))()
        except WorkerDied:
            self._pool = None
            pool.close()
            raise

    def close(self) -> None:
        self._is_closed = True
        if pool := self._pool:
            pool.close()


def _large(options: dict[str, Any]) -> dict[str, Any]:
    return {name: v for name, v in options.items() if isinstance(v, Vocabulary | IndexedDocuments)}


class _Answerer:
    """The process's side."""

    def __init__(self) -> None:
        self._large: dict[str, Any] = {}

    def __call__(self, request: tuple[list[Source], dict[str, Any], list[str]]) -> Results:
        from keyphrase_hf.api.finding import find_keyphrases

        documents, fresh, held = request
        if not fresh:
            after_import("transformers.utils.logging", lambda module: module.disable_progress_bar())
            return []
        self._large |= _large(fresh)
        try:
            return find_keyphrases(documents, **fresh, **{name: self._large[name] for name in held})
        except Exception as error:
            raise _portable(error) from None


def _portable(error: Exception) -> Exception:
    """A library's own class may not survive pickling."""
    for kind in (ValueError, OSError, ImportError):
        if isinstance(error, kind):
            return kind(str(error))
    return RuntimeError("".join(traceback.format_exception(error)))

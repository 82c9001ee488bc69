"""Runs `find_keyphrases` off the event loop, for every route."""

import asyncio
import threading
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from starlette.exceptions import HTTPException

from keyphrase_hf.api.finding import find_keyphrases
from keyphrase_hf.schema.document import Keyphrase, Source
from keyphrase_hf.schema.sources import weight

from .limits import MAX_WAITING

Results = list[list[Keyphrase]]


class Finder:
    """`app.state.finder`. Options may name files, so a route never passes on a request's own.

    Give `vocabulary` as a path, and `train` as a list of paths and rows: they may be pickled.
    Too much waiting work raises a 429, and input that `find_keyphrases` refuses a 400.
    """

    def __init__(self, model: str | None) -> None:
        self.model = model
        self._thread, self._lock, self._waiting = ThreadPoolExecutor(1), threading.Lock(), 0

    async def find(self, documents: Sequence[Source], **options: Any) -> Results:
        return await asyncio.wrap_future(self.submit(documents, **options))

    def submit(self, documents: Sequence[Source], **options: Any) -> Future[Results]:
        """For a thread, which can wait for `.result()`."""
        size = sum(map(weight, documents))
        with self._lock:
            if self._waiting and self._waiting + size > MAX_WAITING:
                raise HTTPException(429, "Too much work is waiting.", {"Retry-After": "1"})
            self._waiting += size
        future = self._thread.submit(self._find, list(documents), options)
        future.add_done_callback(lambda _: self._release(size))
        return future

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)

    def _find(self, documents: list[Source], options: dict[str, Any]) -> Results:
        try:
            return find_keyphrases(documents, model=self.model, **options)
        except ValueError as error:
            raise HTTPException(400, str(error)) from error

    def _release(self, size: int) -> None:
        with self._lock:
            self._waiting -= size

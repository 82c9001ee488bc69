"""Long work, in a thread that reports its progress and stops when asked."""

import logging
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from starlette.exceptions import HTTPException

_RUNNING = threading.Semaphore(2)
_ON_THE_PAGE = {  # the readers' messages are worded for a terminal
    r"name the column with --\w+-column": "choose its column",
    r"(?<=among the columns )\[(.*)\]": r"\1",
    r"use --skip-bad": "choose to skip them",
    r"use --encoding": "choose another encoding",
    r"name that with --encoding": "choose that",
    r"with --encoding utf-8 --skip-bad": "by choosing UTF-8 and to skip them",
}
logger = logging.getLogger(__name__)


class Cancelled(Exception):
    pass


class Job:
    """It is waiting or running, and then done, failed or cancelled."""

    def __init__(self, work: Callable[["Job"], Any]) -> None:
        self.state, self.message, self.fraction = "running", "Waiting for other work", None
        self.result: Any = None
        self.warnings: list[str] = []
        self.ended = threading.Event()
        threading.Thread(target=self._run, args=[work], daemon=True).start()

    def report(self, message: str, fraction: Any = None) -> None:
        """The work calls this often, and is stopped here."""
        if self.state == "cancelled":
            raise Cancelled
        self.message, self.fraction = message, fraction

    def cancel(self) -> None:
        if self.state == "running":
            self.state = "cancelled"
            self.ended.set()

    def status(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("state", "message", "fraction", "warnings")}

    def _run(self, work: Callable[["Job"], Any]) -> None:
        try:
            with _RUNNING, noting(logging.WARNING) as self.warnings:
                self.report("Starting")
                result = work(self)
                self.report("Done")
            self.result, self.state = result, "done"
        except Exception as error:
            if self.state != "cancelled":  # or else its files may have been deleted under it
                self.message, self.state = explained(error), "failed"
        self.ended.set()


def explained(error: Exception) -> str:
    if isinstance(error, HTTPException):
        return error.detail
    if isinstance(error, ValueError | OSError):
        return _for_the_page(str(error))
    logger.error("The page's work failed.", exc_info=error)
    return f"This failed unexpectedly ({type(error).__name__}). The server's log has the details."


@contextmanager
def noting(level: int) -> Iterator[list[str]]:
    """Gather what the package logs in this thread."""
    notes: list[str] = []
    thread, package = threading.get_ident(), logging.getLogger("keyphrase_hf")

    class Noter(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if record.thread == thread:
                notes.append(_for_the_page(record.getMessage()))

    package.addHandler(handler := Noter(level))
    try:
        yield notes
    finally:
        package.removeHandler(handler)


def _for_the_page(message: str) -> str:
    for pattern, words in _ON_THE_PAGE.items():
        message = re.sub(pattern, words, message)
    return message

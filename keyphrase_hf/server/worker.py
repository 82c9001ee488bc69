"""A process that finds keyphrases for the server, for as long as the server lives.

The package's pool lasts for one call. This file is also the process's program.
"""

import gc
import os
import pickle
import signal
import subprocess
import sys
import traceback
from contextlib import suppress
from typing import Any

from keyphrase_hf.hub.import_hooks import after_import
from keyphrase_hf.schema.document import Keyphrase, Source
from keyphrase_hf.schema.vocabulary import IndexedDocuments, Vocabulary

Results = list[list[Keyphrase]]

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_OBJECTS_A_COLLECTION = 200_000  # a batch makes many objects and no cycles


class WorkerDied(OSError):
    pass


class Worker:
    """Its process starts on first use, and again if it has died."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._held: dict[str, Any] = {}  # large options that it has: a copy would miss its caches
        self._is_closed = False

    def start(self) -> subprocess.Popen[bytes]:
        if self._is_closed:
            raise WorkerDied("The server is stopping.")
        if self._process is None or self._process.poll() is not None:
            self._held = {}
            self._process = subprocess.Popen(
                [sys.executable, "-P", __file__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | _ONE_THREAD | {"PYTHONPATH": os.pathsep.join(sys.path)},
                start_new_session=True,  # out of Ctrl-C's reach, even while it starts
            )
        return self._process

    def find(self, documents: list[Source], options: dict[str, Any]) -> Results:
        process = self.start()
        assert process.stdin and process.stdout
        held = [name for name, value in self._held.items() if options.get(name) is value]
        fresh = {name: value for name, value in options.items() if name not in held}
        request = pickle.dumps((documents, fresh, held))
        self._held |= _large(fresh)
        try:
            process.stdin.write(request)
            process.stdin.flush()
            answer = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            self._end()
            raise WorkerDied("A worker process died, perhaps for lack of memory.") from error
        if isinstance(answer, Exception):
            raise answer
        return answer

    def close(self) -> None:
        self._is_closed = True
        self._end()

    def _end(self) -> None:
        if process := self._process:
            process.kill()
            process.wait()


def _large(options: dict[str, Any]) -> dict[str, Any]:
    return {name: v for name, v in options.items() if isinstance(v, Vocabulary | IndexedDocuments)}


def _serve() -> None:
    """The pipes close however the server ends."""
    from keyphrase_hf.api.finding import find_keyphrases

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows has no sessions
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    after_import("transformers.utils.logging", lambda module: module.disable_progress_bar())
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints
    large: dict[str, Any] = {}
    with suppress(EOFError, OSError, pickle.UnpicklingError), answers:
        while True:
            documents, fresh, held = pickle.load(sys.stdin.buffer)
            large |= _large(fresh)
            try:
                answer = find_keyphrases(documents, **fresh, **{name: large[name] for name in held})
            except Exception as error:
                answer = _portable(error)
            pickle.dump(answer, answers)
            answers.flush()


def _portable(error: Exception) -> Exception:
    """A library's own class may not survive pickling."""
    for kind in (ValueError, OSError, ImportError):
        if isinstance(error, kind):
            return kind(str(error))
    return RuntimeError("".join(traceback.format_exception(error)))


if __name__ == "__main__":
    _serve()

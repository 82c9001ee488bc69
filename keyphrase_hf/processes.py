"""The package's one pool. It shares chunks of work among processes, and keeps their order."""

import gc
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import closing, suppress
from functools import partial
from itertools import chain, islice
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_OBJECTS_A_COLLECTION = 200_000  # a chunk makes many objects and no cycles
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_work: Callable[[Any], Any]  # a worker's: it may hold a whole vocabulary, so it is sent only once


def map_in_processes(work: Callable[[T], R], chunks: Iterable[T], jobs: int | None) -> Iterator[R]:
    """A lazy `map` on `jobs` cores, or on all. A single chunk does not repay a process's start.

    If `chunks` fails, the results of those before the fault come first.
    """
    faults: list[Exception] = []

    def until_fault() -> Iterator[T]:
        try:
            yield from chunks
        except Exception as fault:
            faults.append(fault)

    remaining = until_fault()
    first = list(islice(remaining, 0 if jobs == 1 else 2))
    if len(first) > 1:
        yield from _in_pool(work, chain(first, remaining), jobs)
    else:
        yield from map(work, chain(first, remaining))
    if faults:
        raise faults[0]


def _in_pool(work: Callable[[T], R], chunks: Iterator[T], jobs: int | None) -> Iterator[R]:
    from multiprocessing import current_process

    import loky

    first = list(islice(chunks, jobs or loky.cpu_count()))
    if len(first) == 1 or current_process().daemon:  # which may have no children
        yield from map(work, chain(first, chunks))
        return
    # A fork shares the open model, but copies no thread, and torch has some.
    forks = sys.platform == "linux" and threading.active_count() == 1 and "torch" not in sys.modules
    pending: deque[Callable[[], R]] = deque()
    with closing(Pool(work, len(first), forks)) as pool:
        for chunk in chain(first, chunks):
            pending.append(pool.submit(chunk))
            if len(pending) > 2 * len(first):
                yield pending.popleft()()
        while pending:
            yield pending.popleft()()


class WorkerDied(OSError):
    pass


class Pool:
    """Processes that each hold a copy of `work`. None needs a `__main__` guard, or outlives us."""

    def __init__(self, work: Callable[[Any], Any], size: int, forks: bool = False) -> None:
        from multiprocessing import Pipe, get_context

        import loky

        lifeline, self._held = Pipe(duplex=False)
        self._executor = loky.ProcessPoolExecutor(
            size,
            context=get_context("fork") if forks else None,
            initializer=_start,
            initargs=(work, lifeline, self._held),
            env=_ONE_THREAD,
        )

    def submit(self, chunk: Any) -> Callable[[], Any]:
        """Start the work, and return a function that waits for its result."""
        future = _unless_broken(self._executor.submit, _do, chunk)
        return partial(_unless_broken, future.result)

    def close(self) -> None:
        self._executor.shutdown(kill_workers=True)
        self._held.close()


def _unless_broken(call: Callable[..., R], *arguments: Any) -> R:
    try:
        return call(*arguments)
    except BrokenExecutor as error:
        raise WorkerDied("A worker process died, perhaps for lack of memory.") from error


def _start(work: Callable[[Any], Any], lifeline: Any, parents_end: Any) -> None:
    global _work
    _work = work
    parents_end.close()
    gc.freeze()  # loky collects every second, which would walk the model and copy its pages
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches all; only the parent answers it
    threading.Thread(target=_end_with_parent, args=(lifeline,), daemon=True).start()


def _end_with_parent(lifeline: Any) -> None:
    """The system closes the parent's end however it dies."""
    with suppress(EOFError, OSError):
        lifeline.recv_bytes()
    os._exit(1)


def _do(chunk: Any) -> Any:
    return _work(chunk)

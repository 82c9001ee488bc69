"""Shares chunks of work among processes, and keeps their order."""

import gc
import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_OBJECTS_A_COLLECTION = 200_000  # a chunk makes many objects and no cycles
_work: Callable[[Any], Any]  # a worker's: it may hold a whole vocabulary, so it is sent only once


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_in_processes(work: Callable[[T], R], chunks: Iterable[T], jobs: int) -> Iterator[R]:
    """A lazy `map`. A single chunk does not repay the start of a process.

    If `chunks` fails, the results of those before the fault come first.
    """
    faults: list[Exception] = []

    def until_fault() -> Iterator[T]:
        try:
            yield from chunks
        except Exception as fault:
            faults.append(fault)

    remaining = until_fault()
    first = list(islice(remaining, jobs))
    if len(first) > 1:
        yield from _in_pool(work, chain(first, remaining), len(first))
    else:
        yield from map(work, chain(first, remaining))
    if faults:
        raise faults[0]


def _in_pool(work: Callable[[T], R], chunks: Iterable[T], jobs: int) -> Iterator[R]:
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    pool = ProcessPoolExecutor(jobs, None, _start, (work,))
    pending: deque[Any] = deque()
    try:
        for chunk in chunks:
            pending.append(pool.submit(_do, chunk))
            if len(pending) > 2 * jobs:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenProcessPool as error:
        raise OSError(
            "A worker process died, perhaps for lack of memory. Try fewer jobs."
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches all; only the parent answers it


def _do(chunk: Any) -> Any:
    return _work(chunk)

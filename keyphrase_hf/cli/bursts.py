"""Lets a program that writes one line to standard input, and waits, have its answer."""

import select
import sys
from collections.abc import Iterator
from typing import TypeVar

T = TypeVar("T")

_PAUSE = 0.2  # seconds: a writer in full flow is back sooner


def bursts(items: Iterator[T]) -> Iterator[Iterator[T]]:
    """What is read from standard input, cut wherever its writer pauses."""

    def burst(first: T) -> Iterator[T]:
        yield first
        if _has_more(0):
            for item in items:
                yield item
                if not _has_more(_PAUSE):
                    return

    return map(burst, items)


def _has_more(seconds: float) -> bool:
    try:
        return bool(select.select([sys.stdin], [], [], seconds)[0])
    except (OSError, ValueError):  # Windows cannot ask a pipe
        return True

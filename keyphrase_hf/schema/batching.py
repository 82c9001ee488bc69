"""Cuts a stream into lists."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")


def chunks(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    return iter(lambda: list(islice(remaining, size)), [])


def chunks_by_weight(
    items: Iterable[T], weigh: Callable[[T], int], limit: int
) -> Iterator[list[T]]:
    """A chunk ends once it weighs `limit`. If `items` fails, those before the fault come first."""
    chunk: list[T] = []
    weight = 0
    try:
        for item in items:
            weight += weigh(item)
            chunk.append(item)
            if weight >= limit:
                yield chunk
                chunk, weight = [], 0
    except Exception:
        if chunk:
            yield chunk
        raise
    if chunk:
        yield chunk

"""Two batches side by side on a CPU.

Threads share a search's many small operations badly. And while one lane runs Python, to stem and
spell phrases, the other can multiply matrices.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import torch

T = TypeVar("T")
R = TypeVar("R")

LANES = 2


def map_in_lanes(work: Callable[[T], R], batches: Sequence[T]) -> list[R]:
    """`map`, with torch's threads shared out among the lanes."""
    threads = torch.get_num_threads()
    # Autocast holds only in the thread that turned it on.
    if len(batches) < LANES or threads % LANES or torch.is_autocast_enabled("cpu"):
        return list(map(work, batches))

    def take_share() -> None:
        torch.get_num_threads()  # a thread's first call into torch would undo the next line
        torch.set_num_threads(threads // LANES)

    try:
        with ThreadPoolExecutor(LANES, initializer=take_share) as pool:
            return list(pool.map(work, batches))
    finally:
        torch.set_num_threads(threads)  # a lane's share had become the default for new threads

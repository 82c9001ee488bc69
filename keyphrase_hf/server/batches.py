"""Requests take turns, a batch at a time, so a small one never waits for all of a large one.

Those that wait with the same options share a batch, which costs half as much as one each.
"""

from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from starlette.exceptions import HTTPException

from keyphrase_hf.processes import WorkerDied
from keyphrase_hf.schema.document import Source
from keyphrase_hf.schema.sources import weight

from .worker import Results

BATCH = 40_000  # characters: some 30 abstracts

Find = Callable[[list[Source], dict[str, Any]], Results]


@dataclass(eq=False)
class Job:
    documents: list[Source]
    options: dict[str, Any]
    future: Future[Results] = field(default_factory=Future)
    taken: int = 0
    found: dict[int, Any] = field(default_factory=dict)  # by position

    def fitting(self, room: int) -> tuple[int, int]:
        """The end of the next documents that fit, and the room left. Any fits an empty batch."""
        banned = sum(map(len, self.options.get("banned") or ()))  # read again for each document
        for end in range(self.taken, len(self.documents)):
            size = weight(self.documents[end]) + banned
            if size > room and room < BATCH:
                return end, room
            room -= size
        return len(self.documents), room

    def settle(self, part: range, outcome: Results | Exception) -> None:
        with suppress(InvalidStateError):  # it was cancelled, or another part has failed
            if isinstance(outcome, Exception):
                self.future.set_exception(outcome)
                return
            self.found.update(zip(part, outcome, strict=True))
            if len(self.found) == len(self.documents):
                self.future.set_result([self.found[i] for i in range(len(self.found))])


Batch = list[tuple[Job, range]]


def take_batch(queue: list[Job], most: int) -> Batch:
    """What fits of the first job, and then those that fit whole, up to `most` in all."""
    batch: Batch = []
    room = BATCH
    for job in list(queue):
        if batch and (len(batch) == most or job.options != batch[0][0].options):
            continue
        end, left = job.fitting(room)
        if end == len(job.documents) or not batch:
            batch.append((job, range(job.taken, end)))
            job.taken, room = end, left
            if end == len(job.documents):
                queue.remove(job)
            else:
                send_back(queue, job)
    return batch


def send_back(queue: list[Job], job: Job) -> None:
    queue.sort(key=lambda other: other is job)


def run_batch(find: Find, batch: Batch) -> list[Results | Exception]:
    documents = [job.documents[i] for job, part in batch for i in part]
    try:
        found = iter(find(documents, batch[0][0].options))
    except Exception as error:
        if len(batch) > 1:  # so that only the one at fault fails
            return [outcome for entry in batch for outcome in run_batch(find, [entry])]
        if isinstance(error, ValueError | WorkerDied):
            return [HTTPException(400 if isinstance(error, ValueError) else 503, str(error))]
        return [error]
    return [list(islice(found, len(part))) for _, part in batch]

"""An open collection. Its records are read from its files again whenever those change."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from starlette.exceptions import HTTPException

from keyphrase_hf.collection.duplicates import unique_records
from keyphrase_hf.documents.record import Record
from keyphrase_hf.server.projects import Project

from .jobs import Job
from .papers import Pair, Papers
from .reading import Reading, read_file, read_thesaurus
from .store import Key, Store, StoredFile
from .thesaurus import Thesaurus

_PATIENCE = 5  # seconds, so that a page which was left open goes on after a restart


@dataclass
class Library:
    """All that follows from the files alone."""

    records: dict[Key, Record] = field(default_factory=dict)
    pairs: list[Pair] = field(default_factory=list)
    thesaurus: Thesaurus | None = None
    papers: Papers | None = None  # by the latest decisions


class Collection:
    def __init__(self, store: Store, projects: dict[str, Project]) -> None:
        self.store, self.projects = store, projects
        self.jobs: dict[str, Job] = {}  # the latest reading, map and download
        self.readings: dict[int, Reading] = {}  # by file
        self.suggested: tuple[Any, dict[Any, Any]] = (None, {})  # options, and what they gave
        self.taught: tuple[Any, Any] = (None, None)  # lessons, and the `train=` made of them
        self._sources: Any = None
        self._lock = threading.RLock()

    @property
    def is_busy(self) -> bool:
        return any(job.state == "running" for job in list(self.jobs.values()))

    def reading(self, again: bool = False) -> Job:
        """The job that reads the files as they are now."""
        with self._lock:
            sources = self.store.files(), (self.store.about() or {}).get("project")
            if again or sources != self._sources:
                self.stop()
                self._sources, self.suggested = sources, (None, {})
                self.jobs = {"reading": Job(partial(self._read, *sources))}
            return self.jobs["reading"]

    def library(self) -> Library:
        job = self.reading()
        job.ended.wait(_PATIENCE)
        if job.state != "done":
            raise HTTPException(
                409, "The collection's files have not been read yet, so this was not done."
            )
        return job.result

    def papers(self) -> Papers:
        library = self.library()
        with self._lock:
            decisions = self.store.pairs()
            if library.papers is None or library.papers.decisions != decisions:
                library.papers = Papers(library.records, library.pairs, decisions)
            return library.papers

    def start(self, kind: str, job: Job) -> None:
        with self._lock:
            if kind in self.jobs:
                self.jobs[kind].cancel()
            self.jobs[kind] = job

    def stop(self) -> None:
        for job in list(self.jobs.values()):
            job.cancel()

    def delete_file(self, file: StoredFile) -> None:
        """A paper that another file has too keeps its decisions."""
        heirs: dict[Key, Key] = {}
        job = self.jobs.get("reading")
        for paper in job.result.papers.all if job and job.result and job.result.papers else ():
            if heir := next((key for key in paper.keys if key[0] != file.id), None):
                heirs |= {key: heir for key in paper.keys if key[0] == file.id}
        self.stop()
        self.store.delete_file(file.id, heirs)

    def delete(self) -> None:
        self.stop()
        self.store.delete()

    def _read(self, files: list[StoredFile], project_id: str | None, job: Job) -> Library:
        library, start = Library(), 0
        self.readings = {f.id: self.readings[f.id] for f in files if f.id in self.readings}
        for file in files:
            reading = self.readings.get(file.id)
            if file.is_thesaurus:
                reading = reading or read_thesaurus(self.store, file, job)
            elif not reading or (reading.file, reading.start) != (file, start):
                reading = read_file(self.store, file, start, job)
            self.readings[file.id] = reading
            library.thesaurus = reading.thesaurus or library.thesaurus
            library.records |= {(file.id, place): r for place, r in reading.records.items()}
            start += max(reading.records, default=0)
        if (project := self.projects.get(project_id or "")) and not library.thesaurus:
            library.thesaurus = Thesaurus(project.vocabulary, project)
        library.pairs = _find_pairs(library.records, job)
        return library


def _find_pairs(records: dict[Key, Record], job: Job) -> list[Pair]:
    def counted() -> Iterator[Record]:
        for number, record in enumerate(records.values()):
            job.report("Looking for duplicates", 0.5 * number / len(records))
            yield record

    rows: list[dict[str, Any]] = []
    for number, _ in enumerate(unique_records(counted(), rows) if records else ()):
        job.report("Looking for duplicates", 0.8 + 0.2 * number / len(records))
    keys = list(records)
    return [Pair(keys[row["record"] - 1], keys[row["kept_record"] - 1], row) for row in rows]

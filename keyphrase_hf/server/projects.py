"""A project is a `--vocabulary`, with the documents that it has learnt from."""

import json
import logging
import re
import sqlite3
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from fastapi import HTTPException, Request

from keyphrase_hf.schema.document import Source
from keyphrase_hf.schema.vocabulary import IndexedDocuments, open_indexed, open_vocabulary

from .finding import Finder
from .limits import MAX_LEARNT
from .settings import Settings
from .worker import Results
from .workspace import Workspace

logger = logging.getLogger(__name__)


class Project:
    """It has workers of its own, so that none holds every vocabulary, or waits while it learns."""

    def __init__(self, path: Path, settings: Settings, workspace: Workspace) -> None:
        self.id, self.name = project_id(path), path.name
        self.finder = Finder(settings.model, settings.processes)
        self.vocabulary = open_vocabulary(path)
        self.concepts = {concept.id: concept for concept in self.vocabulary.concepts}
        used = self.vocabulary.languages
        self.languages = sorted(filter(None, used), key=lambda code: (code != "en", -used[code]))
        self._workspace, self._learning = workspace, threading.Lock()
        self._given = IndexedDocuments(())  # by --train
        self.train: IndexedDocuments | None = None

    async def find(self, documents: Sequence[Source], **options: Any) -> Results:
        return await self.finder.find(documents, **options, **self._options())

    def take(self, given: IndexedDocuments) -> None:
        """ValueError if they have none of its concepts."""
        self.finder.check(vocabulary=self.vocabulary, train=given)
        self._given = given

    def start(self) -> None:
        """With what earlier runs have learnt."""
        with self._workspace.reading() as database:
            learnt = self._learnt(database)
        if gone := {uri for uris in learnt.values() for uri in uris} - self.concepts.keys():
            logger.warning(
                "%s no longer has %d of the concepts that it learnt, such as %.80r.",
                *(self.name, len(gone), min(gone)),
            )
        self._train(learnt)
        self.finder.check(**self._options())
        self.finder.warm_up(**self._options())

    def learn(self, subjects: Mapping[str, list[str]]) -> None:
        """All or none of these texts, which are on the disk when it returns."""
        for uris in subjects.values():
            if unknown := [uri for uri in uris if uri not in self.concepts]:
                raise HTTPException(400, f"{unknown[0]!r} is not a concept of {self.name}.")
        with self._learning:
            with self._workspace.writing() as database:
                self._store(database, subjects)
                learnt = self._learnt(database)
                if (
                    sum(len(text) + sum(map(len, uris)) for text, uris in learnt.items())
                    > MAX_LEARNT
                ):
                    raise HTTPException(
                        413, f"A project learns at most {MAX_LEARNT:,} characters. Use --train."
                    )
            self._train(learnt)

    def _store(self, database: sqlite3.Connection, subjects: Mapping[str, list[str]]) -> None:
        """A text's new subjects replace its old ones, so a request can safely be sent again."""
        rows = database.execute("SELECT id, text FROM learnt WHERE project = ?", [self.id])
        old = [[id] for id, text in rows if text in subjects]
        database.executemany("DELETE FROM learnt WHERE id = ?", old)
        database.executemany(
            "INSERT INTO learnt (project, text, subjects) VALUES (?, ?, ?)",
            [(self.id, text, json.dumps(uris)) for text, uris in subjects.items() if uris],
        )

    def _learnt(self, database: sqlite3.Connection) -> dict[str, list[str]]:
        query = "SELECT text, subjects FROM learnt WHERE project = ? ORDER BY id"
        return {text: json.loads(uris) for text, uris in database.execute(query, [self.id])}

    def _train(self, learnt: Mapping[str, list[str]]) -> None:
        rows = [
            {"abstract": text, "keyphrases": known}
            for text, uris in learnt.items()
            if (known := [uri for uri in uris if uri in self.concepts])
        ]
        examples = [*self._given.examples, *open_indexed(rows).examples]
        self.train = IndexedDocuments(examples) if examples else None

    def _options(self) -> dict[str, Any]:
        return {"vocabulary": self.vocabulary, "train": self.train}


def open_projects(settings: Settings) -> dict[str, Project]:
    paths: dict[str, Path] = {}
    for path in settings.vocabularies:
        if (other := paths.setdefault(project_id(path), path)) != path:
            raise ValueError(f"{other} and {path} would be one project. Rename one of them.")
    workspace = Workspace(settings.workspace)
    projects = {id: Project(path, settings, workspace) for id, path in paths.items()}
    if settings.train and projects:
        _share(open_indexed(settings.train), list(projects.values()))
    for project in projects.values():
        project.start()
    return projects


def _share(given: IndexedDocuments, projects: list[Project]) -> None:
    """The documents may be indexed with only one of the vocabularies."""
    faults = {}
    for project in projects:
        try:
            project.take(given)
        except ValueError as fault:
            faults[project.name] = fault
            if len(faults) == len(projects):
                raise
    for name, reason in faults.items():
        logger.warning("%s does without --train. %s", name, reason)


def project_id(path: Path) -> str:
    """The file's name with no extension, as it can stand in a URL."""
    return re.sub(r"[^\w.-]+", "-", Path(path.name.removesuffix(".gz")).stem)


def project_of(project_id: str, request: Request) -> Project:
    projects = request.app.state.projects
    if project_id not in projects:
        hint = f"The projects are {', '.join(projects)}" if projects else "Serve a --vocabulary"
        raise HTTPException(404, f"Project '{project_id}' not found. {hint}.")
    return projects[project_id]

"""Every query of the page."""

import json
import os
import shutil
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import PurePath
from typing import IO, Any, NamedTuple

from keyphrase_hf.server.workspace import Workspace

Key = tuple[int, int]  # a record's file, and its place in that file
_OF_COLLECTION = "file IN (SELECT id FROM files WHERE collection = ?)"


class StoredFile(NamedTuple):
    id: int
    name: str
    is_thesaurus: bool
    options: dict[str, Any]


class Decision(NamedTuple):
    phrase: str  # empty for the mark that a record was reviewed
    concept: str | None
    accepted: bool


class PairDecision(NamedTuple):
    id: int
    first: Key
    second: Key
    same: bool


def list_collections(workspace: Workspace) -> list[dict[str, Any]]:
    query = """SELECT id, name, created, (
        SELECT count(*) FROM files WHERE collection = collections.id AND NOT is_thesaurus
    ) AS files FROM collections ORDER BY id DESC"""
    with workspace.reading() as database:
        return list(map(dict, database.execute(query)))


def add_collection(workspace: Workspace, name: str) -> int | None:
    with workspace.writing() as database:
        return database.execute("INSERT INTO collections (name) VALUES (?)", [name]).lastrowid


class Store:
    """What is kept of one collection."""

    def __init__(self, workspace: Workspace, id: int) -> None:
        self.workspace, self.id = workspace, id

    def about(self) -> dict[str, Any] | None:
        return next(map(dict, self._rows("SELECT * FROM collections WHERE id = ?")), None)

    def rename(self, name: str) -> None:
        self._change("UPDATE collections SET name = ? WHERE id = ?", name)

    def choose_project(self, project: str | None) -> None:
        self._change("UPDATE collections SET project = ? WHERE id = ?", project)

    def delete(self) -> None:
        self._change("DELETE FROM collections WHERE id = ?")

    def files(self) -> list[StoredFile]:
        query = "SELECT id, name, is_thesaurus, options FROM files WHERE collection = ? ORDER BY id"
        return [StoredFile(i, n, bool(t), json.loads(o)) for i, n, t, o in self._rows(query)]

    def add_file(self, name: str, content: IO[bytes], is_thesaurus: bool) -> None:
        """The readers and writers tell files apart by their names, so a repeated one is changed."""
        size = content.seek(0, os.SEEK_END)
        content.seek(0)
        with self.workspace.writing() as database:
            name = _unused(name, {file.name for file in self.files()})
            query = "INSERT INTO files (collection, name, is_thesaurus) VALUES (?, ?, ?)"
            file: Any = database.execute(query, [self.id, name, is_thesaurus]).lastrowid
            database.execute("INSERT INTO contents VALUES (?, zeroblob(?))", [file, size])
            with database.blobopen("contents", "bytes", file) as blob:
                shutil.copyfileobj(content, blob)

    def copy_file(self, file: int, target: IO[bytes]) -> None:
        with (
            self.workspace.reading() as database,
            database.blobopen("contents", "bytes", file, readonly=True) as blob,
        ):
            shutil.copyfileobj(blob, target)

    def set_options(self, file: int, options: Mapping[str, Any]) -> None:
        query = "UPDATE files SET options = ? WHERE id = ? AND collection = ?"
        self._change(query, json.dumps(options), file)

    def delete_file(self, file: int, heirs: Mapping[Key, Key]) -> None:
        """The decisions on its records go with it, but for those that pass to `heirs`."""
        with self.workspace.writing() as database:
            database.executemany(
                "UPDATE decisions SET file = ?, place = ? WHERE file = ? AND place = ?",
                (heir + key for key, heir in heirs.items()),
            )
            database.execute("DELETE FROM files WHERE id = ? AND collection = ?", [file, self.id])

    def pairs(self) -> list[PairDecision]:
        """The newest first."""
        rows = self._rows(f"SELECT * FROM pairs WHERE {_OF_COLLECTION} ORDER BY id DESC")
        return [PairDecision(r[0], r[1:3], r[3:5], bool(r[5])) for r in rows]

    def decide_pair(self, pair: tuple[Key, Key], same: bool | None, outdated: list[int]) -> None:
        with self.workspace.writing() as database:
            database.executemany("DELETE FROM pairs WHERE id = ?", zip(outdated))
            if same is not None:
                values = [*pair[0], *pair[1], same]
                database.execute("INSERT INTO pairs VALUES (NULL, ?, ?, ?, ?, ?)", values)

    def reviewed(self) -> set[Key]:
        query = f"SELECT DISTINCT file, place FROM decisions WHERE {_OF_COLLECTION}"
        return set(map(tuple, self._rows(query)))

    def decisions(self) -> dict[Key, dict[int, Decision]]:
        """Each record's, by the order in which they were made."""
        found: dict[Key, dict[int, Decision]] = defaultdict(dict)
        for row in self._rows(f"SELECT * FROM decisions WHERE {_OF_COLLECTION}"):
            found[row[1:3]][row[0]] = Decision(row[3], row[4], bool(row[5]))
        return dict(found)

    def decide(self, keys: Iterable[Key], phrase: str | None, decision: Decision | None) -> None:
        """Forget `phrase`, or all, for each of a paper's records. The first gets the decision."""
        first, *others = keys
        with self.workspace.writing() as database:
            database.create_function("casefold", 1, str.casefold)
            database.executemany(
                """DELETE FROM decisions WHERE file = ? AND place = ?
                AND casefold(phrase) = casefold(coalesce(?, phrase))""",
                ((*key, phrase) for key in (first, *others)),
            )
            if decision:
                query = "INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, ?)"
                database.execute(query, (*first, *decision))

    def _rows(self, query: str) -> list[Any]:
        with self.workspace.reading() as database:
            return database.execute(query, [self.id]).fetchall()

    def _change(self, query: str, *values: Any) -> None:
        with self.workspace.writing() as database:
            database.execute(query, [*values, self.id])


def _unused(name: str, taken: set[str]) -> str:
    """`export (2).csv.gz` for a second `export.csv.gz`."""
    packed = name[-3:] * name.lower().endswith(".gz")
    ending = PurePath(name.removesuffix(packed)).suffix + packed
    names = (f"{name.removesuffix(ending)} ({n}){ending}" for n in range(2, len(taken) + 3))
    return next(found for found in (name, *names) if found not in taken)

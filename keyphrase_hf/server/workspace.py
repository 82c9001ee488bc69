"""The SQLite database in which the server keeps what people gave it and decided."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

FORMAT = 1
_APPLICATION = int.from_bytes(b"kphf")

# Only what cannot be worked out again. A record is its file and its place in that file, from 1.
_TABLES = """
CREATE TABLE collections (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    created TEXT NOT NULL DEFAULT CURRENT_DATE,
    project TEXT  -- a thesaurus that the server was started with
);
CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    collection INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    name TEXT NOT NULL,
    is_thesaurus INTEGER NOT NULL,
    options TEXT NOT NULL DEFAULT '{}'  -- JSON: how to read it
);
CREATE TABLE contents (
    file INTEGER PRIMARY KEY REFERENCES files ON DELETE CASCADE,
    bytes BLOB NOT NULL
);
CREATE TABLE pairs (
    id INTEGER PRIMARY KEY,
    file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    place INTEGER NOT NULL,
    other_file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    other_place INTEGER NOT NULL,
    same INTEGER NOT NULL
);
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY,
    file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    place INTEGER NOT NULL,
    phrase TEXT NOT NULL,  -- empty for the mark that a record was reviewed
    concept TEXT,
    accepted INTEGER NOT NULL
);
CREATE INDEX decisions_of_record ON decisions (file, place);
CREATE TABLE learnt (  -- from Annif's `learn`
    id INTEGER PRIMARY KEY,
    project TEXT NOT NULL,
    text TEXT NOT NULL,
    subjects TEXT NOT NULL  -- JSON
)
"""


class Workspace:
    """A folder that only its user can read. It is made if it is missing."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder).expanduser()
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.path = self.folder / "workspace.sqlite"
        if not self.path.exists():
            self.path.touch(mode=0o600)  # SQLite gives its other files the same rights
        try:
            self._check()
        except sqlite3.DatabaseError as error:
            raise ValueError(f"{self.path} cannot be opened: {error}.") from error

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """A connection for this thread, which never waits for a writer."""
        with closing(sqlite3.connect(self.path, timeout=60, isolation_level=None)) as database:
            database.row_factory = sqlite3.Row
            yield database

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction, which is on the disk when the block ends."""
        with self.reading() as database:
            for pragma in ("foreign_keys = ON", "synchronous = FULL", "secure_delete = ON"):
                database.execute(f"PRAGMA {pragma}")
            with database:
                database.execute("BEGIN IMMEDIATE")
                yield database

    def _check(self) -> None:
        with self.reading() as database:
            if _is_empty(database):
                database.execute("PRAGMA auto_vacuum = FULL")  # deleting gives the space back
                database.execute("PRAGMA journal_mode = WAL")
        with self.writing() as database:
            if _is_empty(database):
                for statement in _TABLES.split(";"):
                    database.execute(statement)
                database.execute(f"PRAGMA application_id = {_APPLICATION}")
                database.execute(f"PRAGMA user_version = {FORMAT}")
            if database.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION:
                raise ValueError(f"{self.path} is another program's. Choose another --workspace.")
            if (found := database.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
                raise ValueError(
                    f"{self.path} has format {found}, and this release reads up to {FORMAT}. "
                    "Upgrade keyphrase_hf, or choose another --workspace."
                )


def _is_empty(database: sqlite3.Connection) -> bool:
    return not database.execute("SELECT 1 FROM sqlite_master").fetchone()

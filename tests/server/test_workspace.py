import os
import sqlite3
from contextlib import closing

import pytest

from keyphrase_hf.server.workspace import FORMAT, Workspace


@pytest.mark.skipif(os.name != "posix", reason="Windows has other rights")
def test_only_the_user_can_read_it(tmp_path):
    workspace = Workspace(tmp_path / "new" / "workspace")
    with workspace.writing() as database:
        database.execute("INSERT INTO collections (name) VALUES ('Tides')")
        paths = [workspace.folder, *workspace.folder.iterdir()]
        assert len(paths) == 4  # with the log and its index
        assert [path.stat().st_mode & 0o077 for path in paths] == [0] * 4


def test_a_failed_transaction_leaves_nothing(tmp_path):
    with pytest.raises(KeyError), Workspace(tmp_path).writing() as database:
        database.execute("INSERT INTO collections (name) VALUES ('Tides')")
        raise KeyError
    with Workspace(tmp_path).reading() as database:
        assert database.execute("SELECT * FROM collections").fetchall() == []


def test_a_newer_format_is_refused_and_left_alone(tmp_path):
    workspace = Workspace(tmp_path)
    with workspace.writing() as database:
        database.execute(f"PRAGMA user_version = {FORMAT + 1}")
    before = workspace.path.read_bytes()
    with pytest.raises(ValueError, match=f"has format {FORMAT + 1}.*Upgrade"):
        Workspace(tmp_path)
    assert workspace.path.read_bytes() == before


def test_other_files_are_refused(tmp_path):
    path = tmp_path / "workspace.sqlite"
    with closing(sqlite3.connect(path)) as database:
        database.execute("CREATE TABLE birds (name)")
    with pytest.raises(ValueError, match="another program's"):
        Workspace(tmp_path)
    path.write_text("No database at all. " * 20, encoding="utf-8")
    with pytest.raises(ValueError, match="cannot be opened"):
        Workspace(tmp_path)

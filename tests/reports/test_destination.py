"""No output is an input, and no draft is more readable than its output."""

import os
import stat
from pathlib import Path

import pytest

from keyphrase_hf import DEFAULT_MODEL, map_keyphrases
from keyphrase_hf.cli.main import main
from keyphrase_hf.documents.record import Record
from keyphrase_hf.reports import open_output
from keyphrase_hf.reports.destination import Destination

TABLE = "title,keywords\nTides of the north,sea;moon\n"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("model").mkdir()
    for name in ("in.csv", "mine.csv", "model/config.json"):
        Path(name).write_text(TABLE, encoding="utf-8")
    Path("soft.csv").symlink_to("mine.csv")
    Path("later.csv").symlink_to("new.csv")
    os.link("mine.csv", "hard.csv")


@pytest.mark.parametrize(
    "command",
    [
        "map in.csv -o new.html --thesaurus mine.csv --duplicates mine.csv",
        "map in.csv -o soft.csv --thesaurus mine.csv",
        "map in.csv -o new.html --vocabulary soft.csv --duplicates hard.csv",
        "map in.csv -o model/config.json --model model",
        "map in.csv -o new.csv --duplicates later.csv",
        "generate in.csv --unique --duplicates mine.csv --vocabulary mine.csv",
        "generate in.csv --unique --duplicates mine.csv --method kea --train m*.csv",
        "generate --text tides --method kea --train . -o mine.csv",
        "convert in.csv --unique --duplicates mine.csv -o hard.csv",
        "convert in.csv --unique --duplicates new.csv -o model/../new.csv",
    ],
)
def test_no_output_is_another_file_of_the_command(command, capsys):
    before = sorted(Path().rglob("*"))
    assert main(command.split()) == 1
    assert "is also" in capsys.readouterr().err
    assert sorted(Path().rglob("*")) == before
    assert {path.read_text("utf-8") for path in before if path.is_file()} == {TABLE}


@pytest.mark.parametrize(
    "options",
    [
        {"thesaurus": Path("mine.csv")},
        {"vocabulary": "soft.csv"},
        {"vocabulary": ["sea"], "train": ["in.csv", "mine.csv"]},
    ],
    ids=str,
)
def test_nor_in_python(options):
    with pytest.raises(ValueError, match="also an input"):
        map_keyphrases("in.csv", "mine.csv", **options)


@pytest.mark.parametrize(
    "arguments",
    [
        {"output": "mine.csv", "a_flag_of_next_year": ("hard.csv",)},
        {"output": Path(DEFAULT_MODEL, "config.json")},
        {"output": "model", "model": "./model/"},
    ],
)
def test_what_nobody_declared_is_safe(arguments):
    with pytest.raises(ValueError, match="also an input"):
        Destination(arguments).check()


def test_words_are_not_taken_for_files():
    command = "generate --text mine.csv --banned * --method tfidf -o mine.csv"
    assert main(command.split()) == 0
    assert "generated_keyphrases" in Path("mine.csv").read_text("utf-8")


@pytest.mark.skipif(os.name != "posix", reason="it reads POSIX modes")
@pytest.mark.parametrize("mode", [0o600, 0o640])
def test_a_draft_is_no_more_readable_than_its_output(mode):
    def rights(pattern):
        [path] = Path().glob(pattern)
        return stat.S_IMODE(path.stat().st_mode)

    Path("mine.csv").chmod(mode)
    destination = Destination({"output": "mine.csv"})
    with pytest.raises(KeyboardInterrupt), open_output(destination) as write:
        write(Record({"id": "1", "title": "Tides", "abstract": "", "keyphrases": []}), [])
        assert rights("*.part") & ~mode == 0
        raise KeyboardInterrupt
    assert rights("mine.partial.csv") & ~mode == 0
    with open_output(destination):
        pass
    assert rights("mine.csv") == mode

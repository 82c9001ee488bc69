"""Adding, reading and removing files."""

import gzip
import sqlite3
import threading
from contextlib import closing
from pathlib import Path

from keyphrase_hf.server.limits import MAX_BODY
from keyphrase_hf.server.review import collection as opened
from keyphrase_hf.server.workspace import Workspace

ODD = "Ref,Heading,Body\n7,Tides,The sea rises.\n"


def test_what_was_read_is_counted(collection):
    state = collection.settled()
    counted = [
        [f["read"][n] for n in ("records", "abstract", "keyphrases")] for f in state["files"]
    ]
    assert counted == [[2, 2, 2], [4, 2, 2]]
    assert [state["counts"][n] for n in ("records", "papers", "merged", "open")] == [6, 5, 1, 1]


def test_columns_that_were_not_found_can_be_chosen(collection):
    file = collection.add("odd.csv", ODD)
    assert file["read"]["error"].endswith("columns 'Ref', 'Heading', 'Body'; choose its column.")
    assert file["read"]["columns"][2] == ["Body", "The sea rises."]
    assert len(collection.titles()) == 5  # the other files are none the worse
    collection.call("PUT", f"/files/{file['id']}", {"title": "Heading", "abstract": "Body"})
    collection.settled()
    assert collection.titles()[-1] == "Tides"


def test_a_bad_record_is_skipped_only_when_asked(empty):
    file = empty.add("a.jsonl", '{"text": "One."}\n{"text": \n{"text": "Three."}\n')
    assert "line 2" in file["read"]["error"] and "--" not in file["read"]["error"]
    empty.call("PUT", "/files/1", {"skip_bad": True})
    warnings = empty.settled()["files"][0]["read"]["warnings"]
    assert "line 2" in warnings[0] and "Skipped 1 bad" in warnings[1]
    assert empty.titles() == ["One.", "Three."]


def test_an_encoding_can_be_chosen(empty):
    empty.add("a.csv", "title,abstract\nЧай,\n".encode("cp1251"))
    empty.call("PUT", "/files/1", {"encoding": "cp1251"})
    empty.settled()
    assert empty.titles() == ["Чай"]
    for name in ("none", "hex"):
        assert empty.client.put(f"{empty.path}/files/1", json={"encoding": name}).status_code == 400


def test_a_name_is_only_a_name(empty, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("diary.tex").write_text("Private words.", encoding="utf-8")
    paper = r"\documentclass{article}\begin{document}Open words. \input{diary}\end{document}"
    file = empty.add("../paper.tex", paper)
    assert file["read"]["warnings"] == ["paper.tex: left out 'diary', which is not in its folder."]
    assert b"paper.tex,,Open words." in empty.download("csv")
    for name in ("-", "diary.tex", "x'); DROP TABLE files; --.txt", "a\0\r\n.txt"):
        assert empty.add(name, "Given words.")["read"]["error"] is None
    assert b"Private" not in empty.download("csv")
    assert empty.add("..\\terms.txt", "tides", thesaurus=True)["name"] == "terms.txt"
    assert {path.name for path in tmp_path.rglob("*.*")} == {"diary.tex", "workspace.sqlite"}


def test_a_repeated_name_is_numbered(empty):
    names = [empty.add("a.txt.gz", gzip.compress(b"Tides."))["name"] for _ in range(3)]
    assert names == ["a.txt.gz", "a (2).txt.gz", "a (3).txt.gz"]


def test_a_bad_thesaurus_is_named_and_left_out(collection):
    file = collection.add("terms.ttl", "@prefix broken", thesaurus=True)
    assert file["read"]["error"].startswith("terms.ttl: ")
    assert not collection.call("GET", "/documents/1-1")["has_thesaurus"]


def test_reading_lets_others_be_answered_and_can_be_cancelled(empty, exports, monkeypatch):
    monkeypatch.setattr(opened, "_PATIENCE", 0)
    go_on, real = threading.Event(), opened.unique_records
    monkeypatch.setattr(opened, "unique_records", lambda *given: go_on.wait() and real(*given))
    empty.client.post(f"{empty.path}/files?name=a.ris", content=exports["library.ris"])
    assert empty.call("GET")["jobs"]["reading"]["state"] == "running"
    assert empty.client.get(f"{empty.path}/documents").status_code == 409
    assert empty.client.post("/api/text", json={"text": "Tidal turbines."}).json()["phrases"]
    empty.call("DELETE", "/reading")
    go_on.set()
    assert empty.settled()["jobs"]["reading"]["state"] == "cancelled"
    empty.call("POST", "/reading")
    assert empty.settled()["counts"]["papers"] == 2


def test_a_paper_that_another_file_has_keeps_its_decisions(collection):
    collection.decide("1-1", "wakes", True)
    collection.decide("1-2", "prices", True)
    collection.call("DELETE", "/files/1")
    assert collection.settled()["counts"]["reviewed"] == 1
    assert collection.phrases("2-1")["wakes"]["accepted"]


def test_deleting_leaves_no_trace(collection, tmp_path):
    collection.decide("1-1", "a secret phrase", True)
    collection.call("DELETE")
    assert collection.client.get(collection.path).status_code == 404
    stored = b"".join(path.read_bytes() for path in (tmp_path / "workspace").iterdir())
    assert b"secret" not in stored and b"reading room" not in stored and b"Tides" not in stored


def test_a_bad_request_is_refused(collection):
    headers = {"Content-Type": "application/json"}
    for request, body, status in [
        ("GET /api/collections/99999999999999999999", None, 400),
        ("GET /api/collections/1/documents/1-99", None, 404),
        ("GET /api/collections/1/documents/²-1", None, 404),
        ("GET /api/collections/1/map", None, 404),
        ("GET /assets/..%2Fstore.py", None, 404),
        ("DELETE /api/collections/1/files/7", None, 404),
        ("PUT /api/collections/1/name", '{"name": " "}', 400),
        ("PUT /api/collections/1/name", r'{"name": "\ud800"}', 400),
        ("PUT /api/collections/1/project", '{"project": "terms.txt"}', 404),
        ("POST /api/collections/1/download", '{"format": "../x", "suggest": true}', 400),
        ("POST /api/text", f'{{"text": "{"a" * 1_000_001}"}}', 413),
        ("POST /api/collections", " " * (MAX_BODY + 1), 413),
    ]:
        reply = collection.client.request(*request.split(), content=body, headers=headers)
        assert reply.status_code == status and reply.json()["detail"], request


def test_a_full_disk_is_named(collection, monkeypatch):
    def full(_):
        raise sqlite3.OperationalError("database or disk is full")

    monkeypatch.setattr(Workspace, "writing", full)
    reply = collection.client.put(f"{collection.path}/documents/1-1/review")
    assert reply.status_code == 503 and "disk is full" in reply.json()["detail"]


def test_a_workspace_of_format_1_opens(open_collection, tmp_path):
    (tmp_path / "workspace").mkdir()
    with closing(sqlite3.connect(tmp_path / "workspace" / "workspace.sqlite")) as database:
        database.executescript(Path(__file__).with_name("format_1.sql").read_text("utf-8"))
    collection = open_collection(1)
    state = collection.settled()
    assert state["name"] == "Tides" and state["files"][-1]["read"]["concepts"] == 2
    assert collection.titles(show="reviewed") == [
        "Wake interaction and blade fatigue in tidal turbine arrays",
        "Tides",
    ]
    assert (state["counts"]["papers"], state["counts"]["open"]) == (5, 0)
    ris = collection.download("ris").decode()
    assert "KW  - Fatigue" in ris and "KW  - Article" not in ris and "reading room" in ris
    assert b"urn:x:fatigue" in collection.download("csv")

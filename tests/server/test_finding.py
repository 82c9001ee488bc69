"""How requests share the workers."""

import os
import signal
import threading
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest
from serving import TEXT
from starlette.exceptions import HTTPException

from keyphrase_hf import find_keyphrases
from keyphrase_hf.schema.vocabulary import open_vocabulary
from keyphrase_hf.server import batches, finding
from keyphrase_hf.server.finding import Finder


@pytest.fixture
def held(monkeypatch):
    """A finder that is busy until `go` is set. It notes its batches, and echoes each document."""
    busy, go, seen = threading.Event(), threading.Event(), []

    def find(documents, options):
        if documents == ["hold"]:
            busy.set()
            go.wait(30)
        else:
            seen.append(documents)
        if "bad" in documents:
            raise ValueError("It is bad.")
        return [[document, options.get("top_k")] for document in documents]

    monkeypatch.setattr(finding, "find_here", find)
    with closing(Finder(None)) as finder:
        finder.submit(["hold"])
        busy.wait(30)
        yield SimpleNamespace(finder=finder, submit=finder.submit, go=go.set, seen=seen)
        go.set()


def refusal(call):
    with pytest.raises(HTTPException) as caught:
        call()
    return caught.value.status_code


def test_requests_with_the_same_options_share_a_batch(held):
    futures = [held.submit(["a"]), held.submit(["b"], top_k=1), held.submit(["c", "d"])]
    held.go()
    results = [future.result(30) for future in futures]
    assert results == [[["a", None]], [["b", 1]], [["c", None], ["d", None]]]
    assert held.seen == [["a", "c", "d"], ["b"]]


def test_a_small_request_does_not_wait_for_all_of_a_large_one(held, monkeypatch):
    monkeypatch.setattr(batches, "BATCH", 500)
    documents = [*"abcd", "long" * 500, "e"]
    large, small = held.submit(documents), held.submit(["x"], top_k=1)
    held.go()
    assert [document for document, _ in large.result(30)] == documents and small.done()
    assert held.seen == [["a", "b"], ["x"], ["c", "d"], [documents[4]], ["e"]]


def test_a_request_that_comes_during_a_large_ones_turn_is_next_and_alone(monkeypatch):
    monkeypatch.setattr(batches, "BATCH", 500)
    seen = []

    def find(documents, options):
        seen.append("".join(documents))
        if len(seen) == 1:
            finder.submit(["x"])
        return documents

    monkeypatch.setattr(finding, "find_here", find)
    with closing(Finder(None)) as finder:
        finder.submit(list("abcdef")).result(30)
    assert seen == ["ab", "x", "cd", "ef"]


def test_a_bad_or_cancelled_request_harms_no_other(held):
    good, bad, cancelled, last = (held.submit([text]) for text in ("a", "bad", "b", "c"))
    cancelled.cancel()
    held.go()
    assert (good.result(30), last.result(30)) == ([["a", None]], [["c", None]])
    assert refusal(bad.result) == 400 and not any("b" in batch for batch in held.seen)


@pytest.mark.parametrize(("limit", "value"), [("MAX_WAITING", 700), ("MAX_REQUESTS", 3)])
def test_waiting_work_is_bounded(held, monkeypatch, limit, value):
    monkeypatch.setattr(finding, limit, value)
    futures = [held.submit(["a"]), held.submit(["b"])]
    assert refusal(lambda: held.submit(["c"])) == 429
    held.go()
    assert all(future.result(30) for future in futures) and held.submit(["c"]).result(30)


def test_closing_answers_those_who_wait(held):
    waiting = held.submit(["a"])
    held.finder.close()
    assert refusal(waiting.result) == refusal(lambda: held.submit(["b"])) == 503


def workers():
    files = Path("/proc/self/task").glob("*/children")
    children = [pid for file in files for pid in file.read_text("utf-8").split()]
    return {
        int(pid) for pid in children if b"popen_loky" in Path(f"/proc/{pid}/cmdline").read_bytes()
    }


@pytest.mark.skipif(not Path("/proc/thread-self/children").exists(), reason="It needs Linux.")
def test_a_worker_keeps_its_vocabulary_and_is_replaced_if_it_dies():
    maize, farms = open_vocabulary(["maize"]), open_vocabulary(["farms"])
    others = workers()
    with closing(Finder(None, processes=1)) as finder:
        for vocabulary in (maize, maize, None, farms, maize):
            found = finder.submit([TEXT], vocabulary=vocabulary).result(60)
            assert found == find_keyphrases([TEXT], vocabulary=vocabulary)
        with pytest.raises(ValueError, match="Unknown language"):
            finder.check(language="xx")

        (worker,) = workers() - others
        os.kill(worker, signal.SIGSTOP)
        lost = finder.submit([TEXT])
        with pytest.raises(TimeoutError):
            lost.result(0.3)
        os.kill(worker, signal.SIGKILL)
        assert refusal(lost.result) == 503
        assert finder.submit([TEXT], vocabulary=maize).result(60) == found
    assert workers() == others

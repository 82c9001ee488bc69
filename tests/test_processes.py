"""The pool, whose workers fork in a plain process and start afresh beside a thread."""

import os
import signal
import subprocess
import sys

import pytest
from processes import ROOT, python

from keyphrase_hf.processes import map_in_processes

# With no `__main__` guard.
SCRIPT = """
import os, sys, threading, time
from keyphrase_hf.processes import map_in_processes

if sys.argv[1] == "afresh":
    threading.Thread(target=time.sleep, args=(999,), daemon=True).start()
results = map_in_processes(lambda n: (n * n, os.getpid()), range(20), 2)
squares, workers = zip(*(next(results) for _ in range(9)))
print(list(squares), os.getpid() in workers, flush=True)
time.sleep(int(sys.argv[2]))
"""
PRINTED = "[0, 1, 4, 9, 16, 25, 36, 49, 64] False\n"


@pytest.fixture
def script(tmp_path):
    (path := tmp_path / "script.py").write_text(SCRIPT, encoding="utf-8")
    return path


@pytest.mark.parametrize("start", ["forked", "afresh"])
def test_a_script_needs_no_guard_and_may_stop_early(script, start):
    assert python(script, start, 0) == PRINTED


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such signals")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGKILL"])
@pytest.mark.parametrize("start", ["forked", "afresh"])
def test_workers_end_with_a_killed_parent_and_let_go_of_its_output(script, start, name):
    with subprocess.Popen(
        [sys.executable, script, start, "999"],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),  # nohup has it ignored
    ) as parent:
        assert parent.stdout.readline() == PRINTED
        parent.send_signal(getattr(signal, name))
        assert parent.communicate(timeout=60)[0] == ""  # the pipe ends once no worker holds it


def test_a_worker_s_death_is_named():
    with pytest.raises(OSError, match="worker process died"):
        list(map_in_processes(os._exit, [1, 1], 2))


def test_all_cores_are_as_many_as_the_system_allows(monkeypatch):
    """loky counts them, with Windows's limit and a container's quota."""
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    assert set(map_in_processes(lambda _: os.getpid(), range(4), None)) == {os.getpid()}

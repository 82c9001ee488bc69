import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest


@pytest.mark.skipif(os.name != "posix", reason="Windows cannot ask whether a pipe has paused")
@pytest.mark.parametrize("command", ["convert", "generate"])
def test_each_line_is_answered_before_the_next_is_sent(command):
    arguments = [sys.executable, "-m", "keyphrase_hf", command, "-"]
    with (
        ThreadPoolExecutor(1) as waiting,
        subprocess.Popen(
            arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
        ) as run,
    ):
        for name in "ab":
            run.stdin.write(json.dumps({"id": name, "title": "Tidal turbines"}).encode() + b"\n")
            assert json.loads(waiting.submit(run.stdout.readline).result(120))["id"] == name
        run.stdin.close()
        assert (run.stdout.read(), run.wait()) == (b"", 0)

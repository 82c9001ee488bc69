"""A server for a test: in process, or as the real command on a free loopback port."""

import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager

from fastapi.testclient import TestClient
from processes import ROOT

from keyphrase_hf.server.app import create_app
from keyphrase_hf.server.settings import TOKEN_VARIABLE, Settings

CONCEPTS = [
    ("maize", "633.15", "Maize", "Maïs"),
    ("drought", "", "Drought", "Sécheresse"),
    ("food", "", "Food security", "Sécurité alimentaire"),
    ("poetry", "", "Medieval poetry", "Poésie médiévale"),
]
TEXT = "A long drought cut the yield of maize on the small farms of the region, and prices rose."


def thesaurus(path):
    rows = [f"urn:x:{name},{notation},{en},{fr}" for name, notation, en, fr in CONCEPTS]
    path.write_text("\n".join(["uri,notation,label_en,label_fr", *rows]), encoding="utf-8")
    return path


def connect(workspace, **settings):
    """Nothing listens, whatever the host."""
    return TestClient(create_app(Settings(workspace, **settings)), base_url="http://127.0.0.1:8000")


@contextmanager
def command(workspace, *flags, token=""):
    """The process, and its address."""
    words = ["serve", "--port", 0, "--no-browser", "--workspace", workspace, *flags]
    with subprocess.Popen(
        [sys.executable, "-m", "keyphrase_hf", *map(str, words)],
        env=os.environ | {"PYTHONPATH": str(ROOT), TOKEN_VARIABLE: token},
        stderr=subprocess.PIPE,
        encoding="utf-8",
    ) as process:
        try:
            line = process.stderr.readline()
            address = re.search(r"http://127\.0\.0\.1:\d+/", line)
            assert address, line
            yield process, address[0]
        finally:
            process.send_signal(signal.SIGINT)

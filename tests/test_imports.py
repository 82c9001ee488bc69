"""What each way in may import. Each case is a fresh process."""

import subprocess
import sys

import pytest
from processes import ROOT

HEAVY = {"torch", "transformers", "nltk", "datasets", "sklearn", "scipy", "pandas"}


def run(code):
    return subprocess.run(
        [sys.executable, "-c", code], cwd=ROOT, check=True, capture_output=True, encoding="utf-8"
    ).stdout


def test_the_light_path_imports_nothing_heavy():
    loaded = run(
        """
import contextlib, sys
from keyphrase_hf import find_keyphrases, read_documents
from keyphrase_hf.cli.main import main

assert all(find_keyphrases(read_documents("examples/abstracts.jsonl")))
for command in ("generate", "convert", "evaluate"):
    assert main([command, "examples/abstracts.jsonl"]) in (0, 1)
assert main(["generate", "missing.csv"]) == 1
assert main(["train", "--train", "missing.csv", "--output-dir", "nowhere"]) == 1
for command in ("generate", "convert", "evaluate", "train", "map", "related"):
    for flag in ("--help", "--no-such-flag"):
        with contextlib.suppress(SystemExit):
            main([command, flag])
print("\\n", *sys.modules)
"""
    )
    assert not HEAVY & set(loaded.splitlines()[-1].split())


@pytest.mark.parametrize(
    "first",
    [
        "import keyphrase_hf, transformers",
        "import transformers, keyphrase_hf",
        "from keyphrase_hf import CopyNetConfig; import keyphrase_hf, transformers",
    ],
)
def test_the_auto_classes_work_in_any_order_of_imports(first):
    task = "transformers.pipeline('keyphrase-generation', model=keyphrase_hf.DEFAULT_MODEL)"
    assert "heat pump" in run(f"{first}; print({task}('a heat pump'))")

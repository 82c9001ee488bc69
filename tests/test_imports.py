"""What each folder and each way in may import."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import piece_toys
import pytest
import toys
from processes import ROOT, python

from keyphrase_hf import SemanticWeb

PACKAGE = ROOT / "keyphrase_hf"
WITHOUT_TORCH = """
import contextlib, io, json, sys

class Missing:
    def find_spec(self, name, *_):
        if name in ("torch", "transformers", "datasets", "evaluate", "accelerate"):
            raise ModuleNotFoundError(name=name)

sys.meta_path.insert(0, Missing())
import keyphrase_hf
from keyphrase_hf.cli.main import main

def run(command):
    errors = io.StringIO()
    with contextlib.redirect_stderr(errors), contextlib.redirect_stdout(io.StringIO()):
        return main(command.split()), errors.getvalue()

def error(call):
    try:
        call()
    except ImportError as error:
        return str(error)

names = {name: error(lambda: getattr(keyphrase_hf, name)) for name in keyphrase_hf.__all__}
names["a paper's model"] = error(lambda: keyphrase_hf.find_keyphrases("heat", model=sys.argv[1]))
print(json.dumps([names, {command: run(command) for command in sys.argv[2:]}]))
"""


def test_the_folders_keep_their_contracts():
    linter = Path(sys.executable).with_name("lint-imports")
    done = subprocess.run([linter, "--no-cache"], cwd=ROOT, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout


def test_no_import_hides_from_the_contracts():
    """In a string, or behind the package's own lazy names."""
    hidden = re.compile(r"import_module|resolve_name|__import__|^ *import keyphrase_hf$", re.M)
    assert [file for file in PACKAGE.rglob("*.py") if hidden.search(file.read_text("utf-8"))] == []


def test_no_folder_is_crowded():
    sizes = {folder: len(list(Path(folder).glob("[!_]*.py"))) for folder, *_ in os.walk(PACKAGE)}
    assert {folder: size for folder, size in sizes.items() if size > 15} == {}


def test_the_light_path_imports_nothing_heavy():
    script = """
import contextlib, sys
from keyphrase_hf import find_keyphrases, read_documents
from keyphrase_hf.cli.main import main

assert all(find_keyphrases(read_documents("examples/abstracts.jsonl")))
for command in ("generate", "convert"):
    assert main([command, "examples/abstracts.jsonl"]) == 0
assert main(["generate", "missing.csv"]) == 1
assert main(["train", "--train", "missing.csv", "--output-dir", "nowhere"]) == 1
for command in ("generate", "convert", "evaluate", "train", "map", "related"):
    for flag in ("--help", "--no-such-flag"):
        with contextlib.suppress(SystemExit):
            main([command, flag])
print("\\n", *sys.modules)
"""
    heavy = {"torch", "transformers", "nltk", "datasets", "sklearn", "scipy", "pandas"}
    assert not heavy & set(python("-c", script, cwd=ROOT).splitlines()[-1].split())


def test_all_but_train_works_without_torch_and_the_rest_names_the_extra(tmp_path):
    web = SemanticWeb({"pump": ["grid"]})
    piece_toys.save(tmp_path / "toy", tokenizer_options={"semantic_web": web})
    toys.write(tmp_path / "rows.jsonl", toys.corpus(12))
    old = ROOT / "tests" / "checkpoints" / "copynet"
    working = [
        "generate rows.jsonl -o out.xlsx --model toy",
        "generate rows.jsonl --method maui --train rows.jsonl",
        "convert rows.jsonl --unique -o out.ris",
        "evaluate rows.jsonl",
        "evaluate rows.jsonl --protocol zhu",
        "map rows.jsonl -o map.html",
        "related pump --model toy",
    ]
    failing = ["train --train rows.jsonl --output-dir out", "generate rows.jsonl --device cuda"]
    printed = python("-c", WITHOUT_TORCH, old, *working, *failing, cwd=tmp_path)
    names, results = json.loads(printed)
    assert {command: results[command][0] for command in working} == dict.fromkeys(working, 0)
    assert {name for name, error in names.items() if not error} == {
        *("find_keyphrases", "map_keyphrases", "read_documents", "score_keyphrases"),
        *("DEFAULT_MODEL", "METRIC_PATH", "SemanticWeb"),
    }
    assert [results[command][0] for command in failing] == [1, 1]
    for error in [*filter(None, names.values()), *(results[command][1] for command in failing)]:
        assert 'pip install ".[torch]"' in error and len(error.splitlines()) == 1


@pytest.mark.parametrize(
    "first",
    [
        "import keyphrase_hf, transformers",
        "import transformers, keyphrase_hf",
        "from keyphrase_hf import CopyNetConfig; import keyphrase_hf, transformers",
        "from keyphrase_hf import VocabularyLogitsProcessor; import keyphrase_hf, transformers",
    ],
)
def test_the_auto_classes_work_in_any_order_of_imports(first):
    task = "transformers.pipeline('keyphrase-generation', model=keyphrase_hf.DEFAULT_MODEL)"
    assert "heat pump" in python("-c", f"{first}; print({task}('a heat pump'))")

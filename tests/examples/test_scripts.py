"""Each example script, at a toy size. push_to_hub.py runs in tests/hub."""

import gzip
import json
import runpy
import sys
from importlib import import_module

import pytest
import torch
import toys
from processes import ROOT
from safetensors.torch import load_file

import keyphrase_hf
from keyphrase_hf import KeyphraseTrainer, score_keyphrases

EXAMPLES = ROOT / "examples"


@pytest.fixture
def script(monkeypatch, tmp_path):
    """Runs in a folder that has the data in `data`."""
    (tmp_path / "data").mkdir()
    for seed, (name, size) in enumerate({"train": 24, "validation": 4, "test": 8}.items()):
        toys.write(tmp_path / "data" / f"{name}.jsonl", toys.corpus(size, seed))
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(EXAMPLES)

    def run(name, flags):
        monkeypatch.setattr(sys, "argv", [name, *flags.split()])
        runpy.run_path(str(EXAMPLES / name), run_name="__main__")

    return run


DATA = "--train data/train.jsonl --validation data/validation.jsonl --test data/test.jsonl"
SMALL = f"{DATA} --unlabelled data/train.jsonl --output-dir out --max-steps 2"


def test_fine_tuning_from_files(script, tmp_path):
    toys.pipeline(target="phrase", spread=0).save_pretrained("start")
    files = " ".join(f"--{n}_file data/{n}.jsonl" for n in ("train", "validation", "test"))
    flags = "--do_train --do_eval --do_predict --max_steps 60 --learning_rate 0.05 --new_words 50"
    script(
        "run_keyphrase_generation.py",
        f"{files} {flags} --model_name_or_path start --output_dir out",
    )
    results = json.loads((tmp_path / "out" / "all_results.json").read_bytes())
    assert min(results["eval_present_f1@5"], results["predict_present_f1@5"]) > 0.4
    assert len((tmp_path / "out" / "predictions.jsonl").read_bytes().splitlines()) == 8
    assert "oncology" in keyphrase_hf.load("out").tokenizer.get_vocab()
    assert "present_f1@5" in (tmp_path / "out" / "README.md").read_text(encoding="utf-8")


def test_fine_tuning_replaces_no_file_of_the_users(script, tmp_path):
    (tmp_path / "README.md").write_bytes(b"mine")
    with pytest.raises(FileExistsError, match=r"README\.md"):
        script(
            "run_keyphrase_generation.py", "--train_file data/train.jsonl --do_train --output_dir ."
        )


def test_predicting_from_a_data_set_and_a_json_config(script, tmp_path):
    toys.pipeline().save_pretrained("start")
    settings = {"dataset_name": "data", "do_predict": True, "model_name_or_path": "start"}
    toys.write(tmp_path / "settings.json", [settings | {"output_dir": "out", "top_k": 3}])
    script("run_keyphrase_generation.py", "settings.json")
    rows = map(json.loads, (tmp_path / "out" / "predictions.jsonl").read_bytes().splitlines())
    expected = keyphrase_hf.load("start")(toys.corpus(8, 2), top_k=3)
    assert toys.same_results([row["keyphrases"] for row in rows], expected)


def test_ye_wang(script, tmp_path, monkeypatch):
    flags = f"{SMALL} --num-labelled 16 --num-validation 4 --num-unlabelled 16 --sweep-unlabelled 8"
    flags += f" --sweep-k 1 --sweep-beams 2 --sweep-r 1 {' '.join(toys.SIZES)}"
    script("reproduce_ye_wang.py", flags)
    tables = (tmp_path / "out" / "tables.md").read_text(encoding="utf-8")
    for row in ("kea", "multi-task", "synthetic-8", "synthetic-k1", "self-learning-beam2-r1"):
        assert f"| {row} | 0." in tables
    assert (tmp_path / "out" / "unlabelled.png").read_bytes().startswith(b"\x89PNG")
    monkeypatch.setattr(KeyphraseTrainer, "train", None)  # it resumes, and has nothing to train
    script("reproduce_ye_wang.py", flags)
    assert (tmp_path / "out" / "tables.md").read_text(encoding="utf-8") == tables
    # A system that gives both present labels, against two that give nothing. F1@k divides by k.
    for name, n in {"self-learning": 2, "supervised": 0, "maui": 0}.items():
        planted = [{"keyphrases": d["keyphrases"][:n]} for d in toys.corpus(8, 2)]
        toys.write(tmp_path / "out" / "predictions" / name / "test.jsonl", planted)
    script("reproduce_ye_wang.py", flags)
    tables = (tmp_path / "out" / "tables.md").read_text(encoding="utf-8")
    at_5, at_10 = "+0.571 (+0.571 to +0.571)", "+0.333 (+0.333 to +0.333)"
    for baseline in ("supervised", "maui"):
        assert f"| self-learning | {baseline} | {at_5} | {at_10} | 0.0001 |" in tables
    assert "| supervised | maui | +0.000 (+0.000 to +0.000) |" in tables


def test_zhu(script, tmp_path):
    flags = f"{SMALL} --set encoder_size=8 hidden_size=8 num_beams=2 max_length=6"
    script("reproduce_zhu.py", f"{flags} --only copy copy+web")
    predicted = {path.name for path in tmp_path.glob("out/predictions/*")}
    assert predicted == {"copy", "copy+bans", "copy+web", "copy+web+bans"}
    # Two steps teach nothing. So one model is given the first of each document's three labels.
    gold, f1 = toys.corpus(8, 2), {}
    planted = [{"id": d["id"], "keyphrases": d["keyphrases"][:1]} for d in gold]
    toys.write(tmp_path / "out" / "predictions" / "copy+web" / "test.jsonl", planted)
    script("reproduce_zhu.py", f"{flags} --rows copy copy+web copy+gold-web")
    chosen = (tmp_path / "out" / "tables.md").read_text(encoding="utf-8")
    script("reproduce_zhu.py", flags)
    tables = chosen + (tmp_path / "out" / "tables.md").read_text(encoding="utf-8")
    rows = [line[2:-2].split(" | ") for line in tables.splitlines() if line.startswith("| ")]
    scored = {row[0]: row[1] for row in rows if len(row) == 7 and row[0] not in ("model", "---")}
    assert len(scored) == 8 and "mixture-0.7+association-web" in scored
    assert scored["copy+web"] == "100.0 / 33.3 / 50.0"
    for name, cell in scored.items():
        lines = (tmp_path / "out" / "predictions" / name / "test.jsonl").read_bytes().splitlines()
        found = [json.loads(line)["keyphrases"] for line in lines]
        scores = score_keyphrases(found, [d["keyphrases"] for d in gold], gold, protocol="zhu")
        assert cell == " / ".join(f"{100 * scores[m]:.1f}" for m in ("precision", "recall", "f1"))
        f1[name] = 100 * scores["f1"]
    claims = [row for row in rows if " beats " in row[0]]
    assert len(claims) == 7 and "own keyphrases" in tables
    for claim, difference, *_ in claims:
        better, _, worse = claim.split()[:3]
        assert float(difference.split()[0]) == pytest.approx(f1[better] - f1[worse], abs=0.051)


def test_the_bundled_models_recipe(tmp_path, monkeypatch, pretrained):
    monkeypatch.syspath_prepend(EXAMPLES / "compact")
    reproduce, lessons = import_module("reproduce"), import_module("ranker_lessons")
    (tmp_path / "passages.jsonl").touch()
    monkeypatch.setattr("data_mix.PASSAGES", tmp_path / "passages.jsonl")
    monkeypatch.setattr(lessons, "OWN_QUERIES", 8)
    monkeypatch.setattr(reproduce, "fit_concepts", lambda *_: None)  # it needs whole thesauri
    others = ["everyday/train", "vocabularies/inspec-train", "vocabularies/inspec-validation"]
    for seed, name in enumerate([*reproduce.FILES, *lessons.VALIDATION, *others]):
        documents = toys.corpus(8, seed)
        for document in documents if name == "web/train" else ():
            document["keyphrases"].append("newest")
        (path := tmp_path / f"{name}.jsonl.gz").parent.mkdir(exist_ok=True)
        toys.write(path, documents)
        path.write_bytes(gzip.compress(path.read_bytes()))
    out = tmp_path / "out"
    monkeypatch.setattr(sys, "argv", ["", str(tmp_path), f"--output-dir={out}", "--steps=4"])
    reproduce.main()

    tokenizer = keyphrase_hf.load(out).tokenizer
    assert list(tokenizer.tables) == ["memory", "forms", "ranker"]
    assert "oncolog" in tokenizer.lexicon.phrases["en"]
    assert "newest" not in tokenizer.lexicon.phrases["en"]  # nothing absent is learnt from the web
    trained = load_file(out / "model.safetensors")["span_head.score.weight"]
    start = load_file(out / "_training/start/model.safetensors")["span_head.score.weight"]
    assert trained.dtype == torch.half and not trained.equal(start.half())
    assert keyphrase_hf.find_keyphrases("On the heat pump", model=out, top_k=None)

"""`train --model`, from a model that reads pieces."""

import json
import re

import piece_toys
import pytest
import torch
import toys
from safetensors.torch import load_file

import keyphrase_hf
from keyphrase_hf.api.finding import needs_torch
from keyphrase_hf.cli.main import main

LEARNING = ("--learning-rate", 0.02, "--eval-steps", 80)
LAST_WEIGHTS = ("--load-best-model-at-end", "false")


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    folder = tmp_path_factory.mktemp("start")
    pipe = piece_toys.pipeline(spread=0, embedding_size=16, encoder_size=12, hidden_size=16)
    torch.nn.init.normal_(pipe.model.encoder.words.weight)  # as distinct as pretrained ones
    pipe.model.generation_config.diversity = 0.3
    pipe.save_pretrained(folder)
    return folder


@pytest.fixture
def tune(start, tmp_path):
    def run(*flags, rows=None, steps=2, model=start):
        path = toys.write(tmp_path / "rows.jsonl", rows or toys.corpus(40))
        flags = [*flags, "--unlabelled", path] if "--recipe" in flags else flags
        command = ["train", "--train", path, "--model", model, "--output-dir", tmp_path / "out"]
        assert main(list(map(str, [*command, "--max-steps", steps, *flags]))) == 0
        return tmp_path / "out"

    return run


def printed_scores(capsys):
    rows = re.findall(r"^(\S+) +([\d.]+) +([\d.]+)$", capsys.readouterr().out, re.MULTILINE)
    return {name: (float(before), float(after)) for name, before, after in rows}


def test_it_learns_the_users_labels_and_runs_without_torch(tune, start, capsys):
    out = tune(*LEARNING, steps=80)
    scores = printed_scores(capsys)
    assert scores["absent_r@10"][0] < scores["absent_r@10"][1] == 1
    documents = toys.corpus(4, seed=9)
    found = keyphrase_hf.find_keyphrases(documents, model=out, top_k=3)
    assert [{p["phrase"] for p in row} for row in found] == [
        set(d["keyphrases"]) for d in documents
    ]
    assert not needs_torch(out)
    assert toys.same_results(found, keyphrase_hf.load(out)(documents, top_k=3), 1e-3)

    old, new = map(keyphrase_hf.load, (start, out))
    assert new.model.generation_config == old.model.generation_config
    assert new.tokenizer.lexicon.stop_words == old.tokenizer.lexicon.stop_words
    assert new.model.encoder.words.weight.equal(old.model.encoder.words.weight)
    tune(*LEARNING, steps=80)
    assert printed_scores(capsys) == scores  # a repeat prints them again


def test_the_starting_weights_stay_if_nothing_beats_them(tune, start, tmp_path, capsys):
    unreachable = toys.write(
        tmp_path / "v.jsonl", [d | {"keyphrases": ["zorb"]} for d in toys.corpus(4)]
    )
    out = tune("--validation", unreachable, "--learning-rate", 0.1)
    assert "Nothing beat the starting weights" in capsys.readouterr().out
    kept, original = (load_file(folder / "model.safetensors") for folder in (out, start))
    torch.testing.assert_close(kept, original, rtol=0, atol=0)
    assert toys.same_results(*(keyphrase_hf.load(folder)(toys.TEXTS) for folder in (out, start)))


def test_no_rare_or_private_label_enters_and_each_has_its_language(tune, tmp_path):
    rows = toys.corpus(12)
    for number, row in enumerate(rows):
        row["keyphrases"] += ["ann@example.org", "case 1234567", f"quillotrope {number // 2}"]
    rows += [rows[0] | {"id": f"copy {number}"} for number in range(3)]
    for word in ("red", "casa", "mar"):
        abstract = f"El control de la {word} y el uso de las bombas de calor del barrio."
        rows.append({"title": "", "abstract": abstract, "keyphrases": ["clima urbano"]})
    marked = [d | {"keyphrases": ["vantrix"]} for d in toys.corpus(4, 5)]
    out = tune("--validation", toys.write(tmp_path / "v.jsonl", marked), *LAST_WEIGHTS, rows=rows)
    for file in out.glob("*.json"):
        assert not re.search("example.org|1234567|quillotrop|vantrix", file.read_text("utf-8"))
    phrases = keyphrase_hf.load(out).tokenizer.lexicon.phrases
    assert "clim urban" in phrases["es"] and "algorithm" in phrases["en"]


def test_new_words_become_pieces_that_start_as_they_were_read(tune, start):
    out = tune("--new-words", 3, "--learning-rate", 0, *LAST_WEIGHTS)
    old, new = map(keyphrase_hf.load, (start, out))
    added = new.tokenizer.get_vocab() - old.tokenizer.get_vocab().keys()
    words = [word for word in added if word.isalpha()]
    assert len(words) == 3
    before, after = (
        pipe.model.encoder(**pipe.tokenizer(" ".join(words), return_tensors="pt")).word_vectors
        for pipe in (old, new)
    )
    torch.testing.assert_close(after, before)


@pytest.mark.parametrize(
    "flags",
    [
        ["--target", "sequence"],
        ["--set", "between_words=true"],
        ["--semantic-web", "cooccurrence"],
        ["--recipe", "synthetic"],
        ["--recipe", "self-learning"],
        ["--recipe", "self-learning", "--target", "sequence"],
        ["--recipe", "multi-task"],
    ],
    ids=" ".join,
)
def test_every_way_to_train_works(tune, start, flags):
    out = tune(*flags, *LAST_WEIGHTS)
    pipe = keyphrase_hf.load(out)
    assert pipe.model.config.target == ("sequence" if "sequence" in flags else "phrase")
    assert bool(pipe.tokenizer.semantic_web) == ("--semantic-web" in flags)
    assert bool(pipe.model.title_decoder) == ("multi-task" in flags)
    assert not pipe.model.span_head.score.weight.equal(
        load_file(start / "model.safetensors")["span_head.score.weight"]
    )
    assert toys.same_results(
        keyphrase_hf.find_keyphrases(toys.TEXTS, model=out), pipe(toys.TEXTS), 1e-3
    )


def test_a_file_too_small_for_any_common_label_or_word(tune, start):
    out = tune("--new-words", 5, *LAST_WEIGHTS, rows=toys.corpus(3))
    assert len(keyphrase_hf.load(out).tokenizer) == len(keyphrase_hf.load(start).tokenizer)


def test_settings_reach_the_checkpoint(tune):
    pipe = keyphrase_hf.load(tune("--set", "dropout=0.4", "absent_weight=2", "model_max_length=99"))
    assert pipe.model.config.dropout == 0.4 and pipe.tokenizer.model_max_length == 99
    assert pipe.model.generation_config.absent_weight == 2


def test_the_bundled_model_is_named_compact_and_can_teach(tune, capsys, caplog):
    out = tune("--recipe", "self-learning", "--teacher", "compact", model="compact", steps=1)
    before, after = printed_scores(capsys)["f1@10"]
    assert 0 < before <= after and "Validating on 8 of the 40" in caplog.text
    assert "few for a new model" not in caplog.text
    assert "| `fine_tuned_from` | compact |" in (out / "README.md").read_text("utf-8")
    assert json.loads((out / "config.json").read_bytes())["reads_pieces"]

import json
from ast import literal_eval
from pathlib import Path

import pytest
import torch
import toys
from huggingface_hub import ModelCard
from processes import ROOT
from safetensors.torch import load_file

import keyphrase_hf
from keyphrase_hf import KeyphraseTrainer
from keyphrase_hf.cli.main import main


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    parts = {
        "train": toys.corpus(48),
        "validation": toys.corpus(4, 1),
        "unlabelled": toys.corpus(24, 2),
    }
    parts["unlabelled"] = [
        d | {"abstract": f"{d['abstract']} Quillotrope."} for d in parts["unlabelled"]
    ]
    return {name: toys.write(folder / f"{name}.jsonl", rows) for name, rows in parts.items()}


@pytest.fixture(scope="module")
def train(files):
    def run(folder, *flags, steps=4, tiny=toys.TINY):
        data = ["--train", files["train"], "--validation", files["validation"]]
        if "--recipe" in flags:
            data += ["--unlabelled", files["unlabelled"]]
        options = [
            "--max-steps",
            steps,
            "--per-device-train-batch-size",
            8,
            "--disable-tqdm",
            "true",
        ]
        return main(
            list(map(str, ["train", *data, "--output-dir", folder, *tiny, *options, *flags]))
        )

    return run


@pytest.fixture(scope="module")
def trained(train, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    assert train(folder, "--learning-rate", 0.03, "--semantic-web", "cooccurrence", steps=80) == 0
    return folder


def weights(folder):
    return load_file(folder / "model.safetensors")


def logs(folder, stage):
    return json.loads((folder / "_training" / f"{stage}.json").read_text("utf-8"))["logs"]


def test_training_learns_present_and_absent_phrases(trained):
    documents = toys.corpus(4, seed=9)
    found = keyphrase_hf.load(trained)(documents, top_k=3, num_beams=10)
    assert [{p["phrase"] for p in row} for row in found] == [
        set(d["keyphrases"]) for d in documents
    ]


def test_the_card_is_valid_and_names_no_local_path(trained, monkeypatch, capsys):
    card = ModelCard.load(trained / "README.md")
    assert "keyphrase-generation" in card.data.tags
    assert {r.metric_type for r in card.data.eval_results} >= {"present_f1@5", "absent_r@10"}
    assert "48 documents, from train.jsonl" in card.text and "protocol:default" in card.text
    assert str(trained.parent) not in card.content
    monkeypatch.chdir(trained.parent)
    exec(card.text.split("```python")[1].split("```")[0])
    assert list(literal_eval(capsys.readouterr().out)[0]) == [
        "phrase",
        "score",
        "present",
        "spans",
    ]


@pytest.mark.parametrize("recipe", ["synthetic", "self-learning", "multi-task"])
@pytest.mark.parametrize("target", ["sequence", "phrase"])
@pytest.mark.parametrize("architecture", ["pointer-generator", "copynet"])
def test_every_recipe_works_with_every_model(train, tmp_path, recipe, target, architecture):
    assert (
        train(tmp_path, "--recipe", recipe, "--target", target, "--architecture", architecture) == 0
    )
    pipe = keyphrase_hf.load(tmp_path)
    assert (pipe.model.config.target, pipe.model.config.model_type) == (
        target,
        f"keyphrase-{architecture}",
    )
    assert "quillotrope" in pipe.tokenizer.get_vocab()  # which only unlabelled documents have
    for stage in [recipe] if recipe == "multi-task" else ["pre-training", "fine-tuning"]:
        assert [log["step"] for log in logs(tmp_path, stage) if "eval_loss" in log] == [4]


def test_multi_task_learns_titles(train, tmp_path):
    assert (
        train(
            tmp_path,
            "--recipe",
            "multi-task",
            "--learning-rate",
            0.04,
            "--keyphrase-epochs",
            1,
            "--metric-for-best-model",
            "title_loss",
            "--patience",
            0,
            steps=135,
        )
        == 0
    )
    pipe, document = keyphrase_hf.load(tmp_path), toys.corpus(1, seed=9)[0]
    ids = pipe.model.generate_titles(**pipe.tokenizer(document["abstract"], return_tensors="pt"))
    assert pipe.tokenizer.batch_decode(
        ids, source=document["abstract"], skip_special_tokens=True
    ) == ["on the heat pump"]


@pytest.mark.parametrize(
    ("preset", "flags"), [("ye-wang", []), ("zhu", ["--set", "between_words=true"])]
)
def test_the_papers_presets_train(train, tmp_path, preset, flags):
    assert train(tmp_path, "--preset", preset, *flags, steps=2, tiny=[]) == 0
    pipe = keyphrase_hf.load(tmp_path)
    config, beams = pipe.model.config, pipe.model.generation_config.num_beams
    expected = {"ye-wang": (128, 512, 50, False), "zhu": (100, 100, 5, True)}[preset]
    assert (
        config.embedding_size,
        config.hidden_size,
        beams,
        pipe.tokenizer.between_words,
    ) == expected


def test_the_compact_preset_is_the_bundled_models_form(train, tmp_path, pretrained):
    assert train(tmp_path, "--preset", "compact", steps=30, tiny=[]) == 0
    for name in ("config.json", "generation_config.json", "tokenizer_config.json"):
        ours, bundled = (
            json.loads(Path(folder, name).read_bytes())
            for folder in (tmp_path, keyphrase_hf.DEFAULT_MODEL)
        )
        differing = {key for key in ours.keys() & bundled.keys() if ours[key] != bundled[key]}
        assert differing - {"local_files_only"} <= {
            "architectures",
            "vocab_size",
            "output_vocab_size",
            "transformers_version",
        }
    [document] = toys.corpus(1, seed=9)
    found = keyphrase_hf.find_keyphrases(document, model=tmp_path, top_k=3)
    assert {keyphrase["phrase"] for keyphrase in found} == set(document["keyphrases"])


@pytest.mark.parametrize(
    ("flags", "kill_at"),
    [
        ([], 8),
        (["--recipe", "multi-task"], 8),
        (["--recipe", "synthetic"], 5),
        (["--recipe", "self-learning", "--rounds", 2], 45),
    ],
)
def test_a_killed_run_resumes_to_the_same_weights(train, tmp_path, monkeypatch, flags, kill_at):
    flags = [*flags, "--eval-steps", 3, "--patience", 0, "--metric-for-best-model", "loss"]
    assert train(tmp_path / "whole", *flags, steps=10) == 0
    steps, step = [], KeyphraseTrainer.training_step

    def counted(*args):
        steps.append(None)
        if len(steps) == kill_at:
            raise KeyboardInterrupt
        return step(*args)

    monkeypatch.setattr(KeyphraseTrainer, "training_step", counted)
    assert train(tmp_path / "killed", *flags, steps=10) == 130
    (tmp_path / "killed" / "checkpoint-99").mkdir()  # as if killed while saving
    assert train(tmp_path / "killed", *flags, steps=10) == 0
    stages = len(list((tmp_path / "whole" / "_training").glob("*.json"))) - 2
    assert len(steps) <= 10 * stages + 3
    torch.testing.assert_close(
        weights(tmp_path / "killed"), weights(tmp_path / "whole"), rtol=0, atol=0
    )


def test_training_stops_early_and_a_run_can_be_made_longer(train, tmp_path):
    frozen = ["--learning-rate", 0, "--eval-steps", 1, "--patience", 2]
    assert train(tmp_path, *frozen, steps=2) == 0
    assert train(tmp_path, *frozen, steps=50) == 0
    assert logs(tmp_path, "supervised")[-1]["step"] == 3


def test_another_runs_folder_is_refused(train, trained, capsys):
    before = weights(trained)
    assert train(trained, "--target", "sequence") == 1
    assert "differs in learning_rate, semantic_web, target" in capsys.readouterr().err
    torch.testing.assert_close(weights(trained), before)


def test_fine_tuning_grows_the_vocabulary_and_keeps_what_was_learned(train, trained, tmp_path):
    new = [d | {"keyphrases": ["zorb", "results"]} for d in toys.corpus(4)]
    flags = [
        "--model",
        trained,
        "--new-words",
        5,
        "--learning-rate",
        0,
        "--train",
        toys.write(tmp_path / "new.jsonl", new),
    ]
    assert train(tmp_path / "out", *flags, tiny=[]) == 0
    old, grown = keyphrase_hf.load(trained), keyphrase_hf.load(tmp_path / "out")
    assert grown.tokenizer.convert_tokens_to_ids("zorb") < grown.model.config.output_vocab_size
    assert len(grown.tokenizer) == len(old.tokenizer) + 1 and grown.tokenizer.semantic_web
    assert toys.same_results(grown(new, top_k=2), old(new, top_k=2), tolerance=0.05)


@pytest.mark.parametrize("lookup", ["text", "gold"])
@pytest.mark.parametrize("method", ["cooccurrence", "word2vec"])
def test_only_training_documents_reach_the_web_and_the_vocabulary(train, tmp_path, method, lookup):
    marked = [d | {"keyphrases": [*d["keyphrases"], "vantrix"]} for d in toys.corpus(16, 5)]
    path = toys.write(tmp_path / "marked.jsonl", marked)
    flags = [
        "--semantic-web",
        method,
        "--web-lookup",
        lookup,
        "--validation",
        path,
        "--unlabelled",
        path,
    ]
    assert train(tmp_path / "out", *flags, steps=1) == 0
    pipe = keyphrase_hf.load(tmp_path / "out")
    pipe(marked)  # as test documents
    pipe.tokenizer.save_pretrained(tmp_path / "after")
    assert set(pipe.tokenizer.semantic_web) == {phrase for topic in toys.TOPICS for phrase in topic}
    assert not any(b"vantrix" in file.read_bytes() for file in (tmp_path / "after").iterdir())


def test_a_held_out_part_validates_and_stays_out_of_the_web(tmp_path, caplog):
    rows = [
        d | {"keyphrases": [*d["keyphrases"], f"pair {i // 3}"]}
        for i, d in enumerate(toys.corpus(21))
    ]
    path = toys.write(tmp_path / "rows.jsonl", [*rows, rows[0] | {"keyphrases": []}])
    flags = ["--max-steps", "1", "--semantic-web", "cooccurrence", *toys.TINY]
    assert main(["train", "--train", path, "--output-dir", str(tmp_path / "out"), *flags]) == 0
    assert "Leaving out 1 of 22" in caplog.text and "Validating on 1 of the 21" in caplog.text
    web = keyphrase_hf.load(tmp_path / "out").tokenizer.semantic_web
    assert sum(phrase.startswith("pair") for phrase in web) == 6  # the seventh lost a document


def test_documents_without_titles_are_counted_and_a_corpus_of_them_refused(
    train, tmp_path, capsys, caplog
):
    untitled = [d | {"title": ""} for d in toys.corpus(5)]
    none, some = (
        toys.write(tmp_path / f"{len(rows)}.jsonl", rows)
        for rows in (untitled, untitled + toys.corpus(4))
    )
    assert train(tmp_path / "a", "--recipe", "multi-task", "--unlabelled", none) == 1
    assert "none of the 5" in capsys.readouterr().err and not (tmp_path / "a").exists()
    assert train(tmp_path / "b", "--recipe", "multi-task", "--unlabelled", some) == 0
    assert "5 of 9 unlabelled documents have no title" in caplog.text


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--preset", "ye-wang", "--copy-mode", "copy"], "no setting copy_mode"),
        (["--preset", "compact", "--architecture", "copynet"], "choose ye-wang or zhu"),
        (["--preset", "compact"], "word_features is for the presets of the papers"),
        (
            ["--preset", "zhu", "--copy-mode", "copy", "--generation-weight", 0.3],
            "needs --copy-mode",
        ),
        (["--set", "hiden_size=3"], "no setting hiden_size"),
        (["--set", "hidden_size=big"], "hidden_size must be"),
        (["--word2vec-epochs", 1, "--word-vectors", "glove.txt"], "without --model or --word-v"),
        (["--rounds", 2], "--rounds needs --recipe self-learning"),
        (["--web-topic", "cancer"], "needs --semantic-web"),
        (["--semantic-web", "cooccurrence", "--web-topic", "zorb"], "web is empty"),
        (["--max-unlabelled", 3], "needs --unlabelled"),
        (["--model", keyphrase_hf.DEFAULT_MODEL], "fine-tuning cannot change"),
    ],
)
def test_an_option_that_cannot_apply_is_refused(train, tmp_path, capsys, flags, message):
    assert train(tmp_path, *flags) == 1
    assert message in capsys.readouterr().err


def test_a_misspelt_flag_is_refused(train, tmp_path, capsys):
    with pytest.raises(SystemExit):
        train(tmp_path, "--learning-rat", 1)
    assert "--learning-rat" in capsys.readouterr().err


def test_related_lists_and_draws_neighbours(trained, tmp_path, capsys):
    picture = tmp_path / "web.svg"
    assert main(["related", "Heat pumps", "--model", str(trained), "-o", str(picture)]) == 0
    assert capsys.readouterr().out.splitlines() == ["thermal storage", "building energy"]
    assert "thermal storage" in picture.read_text(encoding="utf-8")
    assert main(["related", "heat pomp", "--model", str(trained)]) == 1
    assert "It has 'heat pump'" in capsys.readouterr().err
    assert main(["related", "Recommender system"]) == 0
    assert "collaborative filtering" in capsys.readouterr().out.lower().splitlines()
    assert (
        main(["related", "pump", "--model", str(ROOT / "tests/checkpoints/pointer-generator")]) == 1
    )
    assert "no semantic web" in capsys.readouterr().err


def test_a_new_model_on_a_small_file_is_told_of_fine_tuning(train, tmp_path, caplog):
    assert train(tmp_path, steps=1) == 0
    assert "48 labelled documents are few" in caplog.text and "--model compact" in caplog.text


@pytest.mark.parametrize(
    "name", ["README.md", "text__words.py", "config.json", "checkpoint-7/notes.txt"]
)
def test_no_file_of_the_users_is_replaced(train, tmp_path, capsys, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_bytes(b"mine")
    assert train(tmp_path) == 1
    assert f"would replace {name.split('/')[0]} in" in capsys.readouterr().err
    assert (tmp_path / name).read_bytes() == b"mine" and len(list(tmp_path.iterdir())) == 1


def test_other_files_may_stay_and_an_edited_card_is_kept(train, tmp_path):
    (tmp_path / "analysis.py").write_bytes(b"mine")
    assert train(tmp_path, steps=1) == train(tmp_path, steps=2) == 0
    (tmp_path / "README.md").write_bytes(b"edited")
    assert train(tmp_path, steps=3) == 0
    assert [card.read_bytes() for card in tmp_path.glob("README.earlier-*.md")] == [b"edited"]
    assert (tmp_path / "analysis.py").read_bytes() == b"mine"


@pytest.mark.parametrize("name", ["optimizer.pt", "rng_state.pth", "model.safetensors"])
def test_a_cut_checkpoint_gives_way_to_an_earlier_one(train, tmp_path, caplog, name):
    flags = ["--eval-steps", 2, "--patience", 0, "--lr-scheduler-type", "constant"]
    flags += ["--load-best-model-at-end", "false"]
    assert train(tmp_path / "whole", *flags, steps=6) == train(tmp_path / "cut", *flags) == 0
    file = tmp_path / "cut" / "checkpoint-4" / name
    file.write_bytes(file.read_bytes()[:-100])
    assert train(tmp_path / "cut", *flags, steps=6) == 0
    assert f"{file} is missing or cut short" in caplog.text
    torch.testing.assert_close(weights(tmp_path / "cut"), weights(tmp_path / "whole"))

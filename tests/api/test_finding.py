"""`find_keyphrases` against the pipeline, in several processes, and on damaged checkpoints."""

import json
import shutil

import dask.bag
import datasets
import numpy as np
import piece_toys
import pytest
import toys
from processes import ROOT
from safetensors.numpy import load_file, save_file
from tokenizers import Tokenizer

import keyphrase_hf
from keyphrase_hf import SemanticWeb, find_keyphrases
from keyphrase_hf.api.finding import needs_torch
from keyphrase_hf.schema import sources

ABSTRACTS = list(keyphrase_hf.read_documents(ROOT / "examples" / "abstracts.jsonl"))
TEXTS = [*toys.TEXTS, "", "of the", "深度学习模型", "La fatiga de las enfermeras", *ABSTRACTS]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    piece_toys.save(folder := tmp_path_factory.mktemp("toy"))
    return folder


@pytest.mark.parametrize(
    "options", [{}, {"diversity": 0, "style": "indexer", "num_beams": 2, "top_k": 20}]
)
def test_both_paths_give_the_bundled_models_phrases_and_scores(options):
    texts = [*TEXTS, " ".join(document["abstract"] for document in ABSTRACTS * 3)]
    expected = keyphrase_hf.load(device="cpu")(texts, **options)
    assert toys.same_results(find_keyphrases(texts, **options), expected)


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"target": "sequence", "title_decoder": True},
        {"tokenizer_options": {"model_max_length": 12}},
        {
            "target": "sequence",
            "tokenizer_options": {"semantic_web": SemanticWeb({"heat pump": ["wind", "grid x"]})},
        },
    ],
)
def test_both_paths_agree_on_any_model_that_reads_pieces(tmp_path, settings):
    pipe = piece_toys.save(tmp_path, **settings)
    assert not needs_torch(tmp_path)
    assert toys.same_results(find_keyphrases(TEXTS, model=tmp_path), pipe(TEXTS))


@pytest.mark.parametrize("name", ["pointer-generator", "copynet"])
def test_a_checkpoint_of_format_1_goes_through_torch(name):
    folder = ROOT / "tests" / "checkpoints" / name
    cases = json.loads(folder.with_suffix(".json").read_text(encoding="utf-8"))
    found = find_keyphrases(cases["sources"], model=folder, jobs=2)
    assert toys.same_results(found, cases["keyphrases"])


def test_a_folder_that_is_saved_again_is_opened_again(tmp_path):
    for seed in (0, 1):
        pipe = piece_toys.save(tmp_path, seed=seed)
        assert toys.same_results(find_keyphrases(TEXTS, model=tmp_path), pipe(TEXTS))


def test_jobs_change_nothing_and_lose_nothing_before_a_fault(saved, monkeypatch):
    monkeypatch.setattr(sources, "CHUNK", 1500)
    expected = find_keyphrases(TEXTS * 4, model=saved)
    assert find_keyphrases(TEXTS * 4, model=saved, jobs=3) == expected
    results = find_keyphrases(iter([*TEXTS * 4, 42]), model=saved, jobs=2)
    assert [next(results) for _ in expected] == expected
    with pytest.raises(TypeError, match="not int"):
        next(results)


def test_an_endless_iterator_is_read_lazily(saved, monkeypatch):
    monkeypatch.setattr(sources, "CHUNK", 1500)
    assert next(find_keyphrases(iter(lambda: "heat pump", None), model=saved, jobs=2))


def test_datasets_and_dask_share_the_work():
    expected = find_keyphrases(ABSTRACTS)
    mapped = datasets.Dataset.from_list(ABSTRACTS).map(
        lambda row: {"found": find_keyphrases(row)}, num_proc=2
    )
    assert toys.same_results(mapped["found"], expected)
    bag = dask.bag.from_sequence(ABSTRACTS, npartitions=2).map_partitions(find_keyphrases)
    assert toys.same_results(bag.compute(num_workers=2), expected)


@pytest.mark.parametrize(
    "name", ["config.json", "tokenizer.json", "lexicon.json", "model.safetensors"]
)
def test_a_cut_file_is_named(saved, tmp_path, name):
    shutil.copytree(saved, tmp_path, dirs_exist_ok=True)
    (tmp_path / name).write_bytes((saved / name).read_bytes()[:200])
    with pytest.raises(ValueError, match=f"{name} is damaged"):
        find_keyphrases("heat", model=tmp_path)


def test_a_token_that_the_weights_lack_is_refused(saved, tmp_path):
    shutil.copytree(saved, tmp_path, dirs_exist_ok=True)
    backend = Tokenizer.from_file(str(saved / "tokenizer.json"))
    backend.add_tokens(["otters"])
    backend.save(str(tmp_path / "tokenizer.json"))
    with pytest.raises(ValueError, match=r"tokenizer.json is damaged: it has \S+ tokens"):
        find_keyphrases("heat", model=tmp_path)


def test_a_token_id_past_the_weights_is_refused(saved, tmp_path):
    shutil.copytree(saved, tmp_path, dirs_exist_ok=True)
    stored = json.loads((saved / "tokenizer.json").read_bytes())
    ids = stored["model"]["vocab"]
    ids[max(ids, key=ids.get)] += 1  # as many tokens as before
    (tmp_path / "tokenizer.json").write_text(json.dumps(stored), encoding="utf-8")
    with pytest.raises(ValueError, match=r"tokenizer.json is damaged"):
        find_keyphrases("heat", model=tmp_path)


@pytest.mark.parametrize(
    "bias", [None, np.full(8, np.nan, "f"), np.full(8, -np.inf, "e"), np.zeros(3, "f")]
)
def test_a_missing_or_spoilt_tensor_is_named(saved, tmp_path, bias):
    shutil.copytree(saved, tmp_path, dirs_exist_ok=True)
    weights = load_file(saved / "model.safetensors") | {"decoder.topic.bias": bias}
    save_file({k: v for k, v in weights.items() if v is not None}, tmp_path / "model.safetensors")
    with pytest.raises(ValueError, match=r"model.safetensors is damaged.*decoder.topic.bias"):
        find_keyphrases("heat", model=tmp_path)

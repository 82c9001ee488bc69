"""The column "with the package" of docs/hub.md for folders, and what `load()` takes and refuses."""

import ast
import json
import shutil
import sys

import piece_toys
import pytest
import torch
import toys
import transformers
from processes import ROOT
from safetensors.torch import load_file, save_file
from transformers.pipelines.pt_utils import KeyDataset

import keyphrase_hf
from keyphrase_hf import KeyphrasePipeline, KeyphraseTokenizer

TOYS = {
    "format 1": lambda: toys.pipeline("mixture", spread=0.2, target="phrase"),
    "format 2": piece_toys.pipeline,
}
# Like the first release's code: a tokenizer with no reader, and a pipeline for its own classes.
OLD_CODE = {
    "tokenization_keyphrase.py": """
from transformers import TokenizersBackend
class KeyphraseTokenizer(TokenizersBackend):
    @classmethod
    def convert_to_native_format(cls, trust_remote_code=False, **kwargs):
        return kwargs
""",
    "pipeline_keyphrase.py": "raise AssertionError('The old pipeline must not run.')",
}


@pytest.fixture(params=TOYS)
def pipe(request):
    return TOYS[request.param]()


@pytest.fixture
def folder(pipe, tmp_path):
    pipe.save_pretrained(tmp_path)
    return tmp_path


@pytest.mark.parametrize("flag", [{}, {"trust_remote_code": True}], ids=str)
def test_every_way_to_load_a_folder(pipe, folder, flag):
    loaded = transformers.pipeline("keyphrase-generation", model=str(folder), **flag)
    assert type(loaded) is KeyphrasePipeline
    assert toys.same_results(loaded(toys.TEXTS), pipe(toys.TEXTS))
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **flag)
    batch = tokenizer(toys.TEXTS, padding=True, return_tensors="pt")
    for auto_class in (transformers.AutoModel, transformers.AutoModelForSeq2SeqLM):
        model = auto_class.from_pretrained(folder, **flag)
        assert model.generate(**batch).equal(pipe.model.generate(**batch))
    assert toys.same_results(KeyphrasePipeline(model, tokenizer)(toys.TEXTS), pipe(toys.TEXTS))


def test_a_folder_with_older_code_gives_its_stored_output(tmp_path):
    stored = ROOT / "tests" / "checkpoints" / "pointer-generator"
    shutil.copytree(stored, tmp_path, dirs_exist_ok=True)
    for name, code in OLD_CODE.items():
        (tmp_path / name).write_text(code, encoding="utf-8")
    task = {"impl": "pipeline_keyphrase.KeyphrasePipeline", "pt": ["AutoModelForSeq2SeqLM"]}
    edit(tmp_path / "config.json", custom_pipelines={"keyphrase-generation": task})
    tokenizer = transformers.AutoTokenizer.from_pretrained(tmp_path, trust_remote_code=True)
    assert not hasattr(tokenizer, "reader")
    pipe = transformers.pipeline("keyphrase-generation", str(tmp_path), trust_remote_code=True)
    cases = json.loads(stored.with_suffix(".json").read_bytes())
    assert toys.same_results(pipe(cases["sources"]), cases["keyphrases"])


def test_remote_code_imports_only_what_the_manual_says(folder):
    nodes = [n for file in folder.glob("*.py") for n in ast.walk(ast.parse(file.read_bytes()))]
    names = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    names |= {node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level}
    with_transformers = {"numpy", "regex", "safetensors", "tokenizers"}
    packages = {name.split(".")[0] for name in names} - sys.stdlib_module_names - with_transformers
    assert packages == {"torch", "transformers", "Stemmer"}


@pytest.mark.parametrize("dtype", [torch.float64, torch.float16, "bfloat16"], ids=str)
def test_load_obeys_dtype(pipe, folder, dtype):
    loaded = keyphrase_hf.load(folder, dtype=dtype, top_k=1)
    assert str(loaded.model.dtype).endswith(str(dtype))
    (found,), (expected, *_) = loaded(toys.TEXTS[0]), pipe(toys.TEXTS[0])
    assert found["score"] == pytest.approx(expected["score"], rel=0.2)


@pytest.mark.parametrize("device_map", ["cpu", "auto", {"": "cpu"}], ids=str)
def test_load_takes_the_options_of_from_pretrained(pipe, folder, device_map):
    options = {"cache_dir": folder / "cache", "local_files_only": True, "device_map": device_map}
    assert toys.same_results(keyphrase_hf.load(folder, **options)(toys.TEXTS), pipe(toys.TEXTS))
    with pytest.raises(ValueError, match="either device or device_map"):
        keyphrase_hf.load(folder, device="cpu", **options)
    with pytest.raises(TypeError, match="cache_dri"):
        keyphrase_hf.load(folder, cache_dri="cache")


def edit(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_bytes()) | changes), encoding="utf-8")


def test_a_missing_cut_or_empty_file_is_named(folder):
    files = [*folder.glob("*.json"), folder / "model.safetensors"]
    assert len(files) >= 5
    for file in files:
        whole = file.read_bytes()
        for content in (whole[: len(whole) // 2], b"", b"[]", None):
            file.unlink() if content is None else file.write_bytes(content)
            with pytest.raises((ValueError, OSError), match=file.name):
                keyphrase_hf.load(folder)
        file.write_bytes(whole)


@pytest.mark.parametrize(
    ("tensor", "message"),
    [
        (None, "no tensor decoder.bridge.bias"),
        (torch.zeros(3), r"decoder.bridge.bias has the shape \(3,\), not \(7,\)"),
        (torch.full([7], torch.nan), "decoder.bridge.bias holds NaN"),
    ],
)
def test_a_bad_tensor_is_named(folder, tensor, message):
    path = folder / "model.safetensors"
    weights = {k: v.clone() for k, v in load_file(path).items()} | {"decoder.bridge.bias": tensor}
    save_file({name: value for name, value in weights.items() if value is not None}, path)
    with pytest.raises(ValueError, match=f"model.safetensors is damaged: .*{message}"):
        keyphrase_hf.load(folder)


def test_files_that_do_not_fit_are_named(folder):
    KeyphraseTokenizer(["heat"]).backend_tokenizer.save(str(folder / "tokenizer.json"))
    with pytest.raises(ValueError, match=r"tokenizer\.json is damaged: it has 7 tokens"):
        keyphrase_hf.load(folder)
    edit(folder / "config.json", hidden_size="big")
    with pytest.raises(ValueError, match=r"config\.json cannot be used"):
        keyphrase_hf.load(folder)


def test_the_stock_ways_to_call_a_pipeline(pipe):
    texts = toys.TEXTS[:2]
    expected = pipe(texts, top_k=2)
    rows = KeyDataset([{"body": text} for text in texts], "body")
    assert toys.same_results(list(pipe(rows, top_k=2, batch_size=2)), expected)
    single = [pipe.run_single(text, {}, {"top_k": 2}, {}) for text in texts]
    assert toys.same_results(single, expected)


def test_text_target_equals_keyphrases(pipe):
    texts, lists = toys.TEXTS[:2], [["heat pump", "oncology"], ["control"]]
    expected = pipe.tokenizer(texts, keyphrases=lists)
    assert pipe.tokenizer(texts, text_target=["heat pump; oncology", "control"]) == expected
    assert pipe.tokenizer(texts[1], text_target="control")["labels"] == expected["labels"][1]


def test_forward_refuses_a_misspelt_argument(pipe):
    batch = pipe.tokenizer(toys.TEXTS[1], keyphrases=["control"], return_tensors="pt")
    assert pipe.model(**batch, return_dict=True).loss > 0
    with pytest.raises(TypeError, match="atention_mask"):
        pipe.model(**batch, atention_mask=batch["attention_mask"])

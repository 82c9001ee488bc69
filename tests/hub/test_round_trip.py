"""The real huggingface_hub client against a stand-in."""

import json
import re
from ast import literal_eval
from pathlib import Path

import pytest
import stand_in_hub
import toys
import transformers
from huggingface_hub import ModelCard
from processes import ROOT, python

HERE = Path(__file__).parent
WAYS = ("parts", "pipeline", "trainer", "command", "stock", "tuned")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("hub")


@pytest.fixture(scope="module")
def hub(folder):
    with stand_in_hub.serve(folder / "home") as server:
        yield server


@pytest.fixture(scope="module")
def pushed(hub, folder):
    rows = toys.corpus(24)
    rows[0]["abstract"] += " Confidential."
    data = toys.write(folder / "train.jsonl", rows)
    return json.loads(python(HERE / "push_every_way.py", data, cwd=folder, env=hub.environment))


@pytest.fixture(scope="module")
def remote(pushed, hub, folder):
    names = ["command", "tuned", *(f"tester/{name}" for name in (*WAYS, "quarters"))]
    script = (HERE / "load_without_package.py", json.dumps(toys.TEXTS), *names)
    return json.loads(python(*script, cwd=folder, env=hub.environment))


@pytest.mark.parametrize("way", WAYS)
def test_a_pushed_model_gives_the_same_phrases_with_or_without_the_package(pushed, remote, way):
    for found in pushed["loaded"][way]:
        assert toys.same_results(found, pushed["local"][way])
    assert toys.same_results(remote[f"tester/{way}"]["keyphrases"], pushed["local"][way])


def test_load_uses_the_cache_folder_that_it_is_given(pushed, folder):
    assert list(folder.glob("cache/models--tester--tuned/snapshots/*/lexicon.json"))


@pytest.mark.parametrize("way", ["command", "tuned"])
def test_a_local_folder_is_remote_code_too(pushed, remote, folder, way):
    assert toys.same_results(remote[way]["keyphrases"], pushed["local"][way])
    model = transformers.AutoModel.from_pretrained(folder / way)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder / way)
    assert tokenizer.lexicon if way == "tuned" else model.title_decoder and tokenizer.semantic_web
    ids = model.generate(**tokenizer(toys.TEXTS, padding=True, return_tensors="pt"))
    decoded = tokenizer.batch_decode(ids, source=toys.TEXTS, skip_special_tokens=True)
    assert remote[way]["decoded"] == remote[f"tester/{way}"]["decoded"] == decoded


def test_remote_code_loses_no_weight(remote):
    assert remote["tester/quarters"]["quarters"]


@pytest.mark.parametrize("way", ["trainer", "command"])
def test_after_a_push_the_local_folder_still_needs_no_flag(pushed, folder, way):
    pipe = transformers.pipeline("keyphrase-generation", model=str(folder / way))
    assert toys.same_results(pipe(toys.TEXTS), pushed["local"][way])


def test_our_pushes_are_private_unless_asked(pushed, hub):
    ours = {name: private for name, private in hub.private.items() if name != "tester/stock"}
    assert len(ours) >= 21
    assert ours == {name: "public" not in name for name in ours}


def test_our_pushes_hold_no_data_or_token_and_only_flat_code(pushed, hub):
    for repository in hub.files.keys() - {"tester/stock"}:
        for name, content in hub.files[repository].items():
            resumes = repository == "tester/while-training" and name.startswith("last-checkpoint/")
            assert resumes or Path(name).suffix in {".json", ".md", ".py", ".safetensors"}
            for secret in (b"confidential", b"hf_dummy", bytes(hub.home.parent).lower()):
                assert secret not in content.lower(), (repository, name)
            assert not re.search(rb"(?m)^ *from keyphrase_hf", content), (repository, name)
    assert "last-checkpoint/optimizer.pt" in hub.files["tester/while-training"]


@pytest.mark.parametrize("way", ["command", "trainer"])
def test_a_card_names_its_repository(pushed, hub, way):
    card = ModelCard(hub.files[f"tester/{way}"]["README.md"].decode())
    assert f'load("tester/{way}")' in card.text


def test_a_copy_that_is_saved_again_still_stands_alone(pushed, remote):
    assert toys.same_results(remote["saved again"], pushed["local"]["tuned"])


def test_a_failed_push_says_how_to_retry(pushed):
    assert "command is whole" in pushed["refusal"] and "repeat this command" in pushed["refusal"]


def test_the_example_pushes_and_loads(pushed, hub, folder):
    script = (ROOT / "examples" / "push_to_hub.py", "command", "example")
    assert literal_eval(python(*script, cwd=folder, env=hub.environment))[0]["phrase"]
    assert hub.private["tester/example"]

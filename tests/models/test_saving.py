import json
import shutil
from pathlib import Path

import pytest
import torch
import toys
from transformers import AutoConfig, AutoModel, AutoModelForSeq2SeqLM, AutoTokenizer

import keyphrase_hf
from keyphrase_hf.memory.label_memory import LabelMemory
from keyphrase_hf.training.pieces.own_labels import learn_labels

STORED = Path(__file__).parents[1] / "checkpoints"


@pytest.mark.parametrize("auto_class", [AutoModel, AutoModelForSeq2SeqLM])
@pytest.mark.parametrize("kind", toys.MODELS)
def test_saving_and_loading_change_nothing(tmp_path, kind, auto_class):
    saved = toys.model(kind, title_decoder=True)
    saved.generation_config.update(max_words=2, sibling_penalty=0.5)
    saved.save_pretrained(tmp_path)
    loaded = auto_class.from_pretrained(tmp_path)
    assert type(loaded) is type(saved)
    torch.testing.assert_close(loaded.state_dict(), saved.state_dict(), rtol=0, atol=0)
    assert (loaded.generation_config.max_words, loaded.generation_config.sibling_penalty) == (
        2,
        0.5,
    )
    batch = toys.tokenizer()(toys.TEXTS, padding=True, return_tensors="pt")
    assert loaded.generate(**batch).equal(saved.generate(**batch))
    assert not list(tmp_path.glob("*.bin"))


def test_lstm_weights_that_are_views_of_one_buffer_survive(tmp_path):
    model = toys.model()
    parameters = list(model.encoder.rightward.parameters())
    torch.nn.utils.vector_to_parameters(torch.randn(sum(p.numel() for p in parameters)), parameters)
    assert len({p.untyped_storage().data_ptr() for p in parameters}) == 1
    model.save_pretrained(tmp_path)
    loaded = AutoModel.from_pretrained(tmp_path)
    torch.testing.assert_close(loaded.state_dict(), model.state_dict(), rtol=0, atol=0)


def test_adding_a_title_decoder_keeps_the_other_weights(tmp_path):
    saved = toys.model()
    saved.save_pretrained(tmp_path)
    loaded = AutoModel.from_pretrained(tmp_path, title_decoder=True).state_dict()
    assert all(loaded[name].equal(tensor) for name, tensor in saved.state_dict().items())
    assert all(t.abs().max() < 1 for name, t in loaded.items() if name.startswith("title"))


@pytest.mark.parametrize("name", ["pointer-generator", "copynet", "ranked"])
def test_a_stored_checkpoint_still_gives_its_output(name):
    """Never regenerate these folders: they stand for what users have stored."""
    cases = json.loads((STORED / f"{name}.json").read_text(encoding="utf-8"))
    pipe = keyphrase_hf.load(STORED / name, device="cpu")
    assert toys.same_results(pipe(cases["sources"]), cases["keyphrases"])
    found = keyphrase_hf.find_keyphrases(cases["sources"], model=STORED / name)
    assert toys.same_results(found, cases["keyphrases"])


def test_a_stored_checkpoint_of_format_2_ranks_by_its_network_alone():
    cases = json.loads((STORED / "pieces.json").read_text(encoding="utf-8"))
    found = keyphrase_hf.find_keyphrases(cases["sources"], model=STORED / "pieces")
    assert toys.same_results(keyphrase_hf.load(STORED / "pieces")(cases["sources"]), found)
    for now, then in zip(found, cases["keyphrases"], strict=True):
        assert toys.same_results([now[:1]], [then[:1]])
        assert {k["phrase"] for k in then[:3]} <= {k["phrase"] for k in now}
    with pytest.raises(ValueError, match="no ranker"):
        keyphrase_hf.find_keyphrases("a", model=STORED / "pieces", train=[{"title": "b"}])


@pytest.mark.parametrize("opener", [AutoModel, keyphrase_hf.PointerGeneratorForKeyphraseGeneration])
@pytest.mark.parametrize("name", ["pieces", "ranked"])
def test_a_stored_checkpoint_that_reads_pieces_still_generates_the_same(opener, name):
    cases = json.loads((STORED / f"{name}.json").read_text(encoding="utf-8"))
    tokenizer = AutoTokenizer.from_pretrained(STORED / name)
    batch = tokenizer(cases["sources"], padding=True, return_tensors="pt")
    assert batch["input_ids"].tolist() == cases["input_ids"]
    output = opener.from_pretrained(STORED / name).generate(
        **batch, num_return_sequences=3, return_dict_in_generate=True, output_scores=True
    )
    assert output.sequences.tolist() == cases["sequences"]
    assert output.sequences_scores.tolist() == pytest.approx(cases["sequences_scores"], abs=1e-4)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"format_version": 4}, "Upgrade"),
        ({"target": "set"}, "sequence, phrase"),
        ({"copy_mode": "both"}, "generate, copy, mixture"),
        ({"generation_weight": 1.0}, "between 0 and 1"),
        ({"output_vocab_size": 99_999}, "vocab_size"),
    ],
)
def test_a_bad_config_is_refused(setting, message):
    with pytest.raises(ValueError, match=message):
        AutoConfig.for_model("keyphrase-copynet", **setting)


def test_a_stored_checkpoint_keeps_its_dictionary_forms():
    found = keyphrase_hf.find_keyphrases(
        "размер ставки вырос", model=STORED / "ranked", language="ru", top_k=None, diversity=0
    )
    assert [k["spans"] for k in found if k["phrase"] == "ставка"] == [[[7, 13]]]


@pytest.mark.parametrize("opener", [keyphrase_hf.load, AutoTokenizer.from_pretrained])
def test_a_missing_table_is_named(tmp_path, opener):
    shutil.copytree(STORED / "ranked", tmp_path, dirs_exist_ok=True)
    (tmp_path / "memory.safetensors").unlink()
    with pytest.raises(ValueError, match=r"memory\.safetensors"):
        opener(tmp_path)


def test_an_older_checkpoint_borrows_the_weights_for_a_vocabulary():
    found = keyphrase_hf.find_keyphrases("heat pumps", model=STORED / "pieces", vocabulary=["pump"])
    assert [keyphrase["concept"] for keyphrase in found] == ["pump"]


def test_fine_tuning_adds_labels_to_the_web_and_no_words_to_the_memory():
    pipe = keyphrase_hf.load(STORED / "ranked", device="cpu")
    rows = [{"title": f"Otter {word}", "keyphrases": ["mammals", "rivers"]} for word in "bcd"]
    _, tokenizer = learn_labels(pipe.model, pipe.tokenizer, rows)
    old, new = (LabelMemory(t.tables["memory"]) for t in (pipe.tokenizer, tokenizer))
    known = tokenizer.lexicon.phrases["en"]
    assert new.related(known["mammal"]) == [known["river"]]
    assert new.size == old.size and new.terms.tolist() == old.terms.tolist()


def test_load_names_what_is_wrong_with_a_folder(tmp_path):
    with pytest.raises(FileNotFoundError, match="not a checkpoint"):
        keyphrase_hf.load(tmp_path)
    (tmp_path / "config.json").write_text('{"model_type": "bert"}', encoding="utf-8")
    with pytest.raises(ValueError, match="'bert'"):
        keyphrase_hf.load(tmp_path)


def test_the_bundled_model_is_small():
    sizes = [file.stat().st_size for file in Path(keyphrase_hf.DEFAULT_MODEL).iterdir()]
    assert sum(sizes) < 55_000_000 and max(sizes) < 50_000_000

"""The papers' presets, and what each turns on or leaves off."""

import pytest
import torch
import toys
from transformers import AutoModel

from keyphrase_hf import DEFAULT_MODEL, KeyphrasePipeline
from keyphrase_hf.models.generation import word_search
from keyphrase_hf.models.generation.beam_ranking import BeamRankingLogitsProcessor
from keyphrase_hf.models.generation.beam_search import Beam
from keyphrase_hf.tokenization.token_ids import SEP, UNK
from keyphrase_hf.training.corpus import Corpus
from keyphrase_hf.training.plan import Plan
from keyphrase_hf.training.starting_model import starting_model


def start(folder, preset, **settings):
    settings |= {"encoder_size": 4, "hidden_size": 4}
    return starting_model(
        Plan(folder, preset=preset, settings=settings), Corpus(toys.corpus(20), [])
    )


@pytest.mark.parametrize("preset", ["ye-wang", "zhu"])
def test_a_paper_reads_only_words(tmp_path, preset):
    model, tokenizer = start(tmp_path, preset)
    model.save_pretrained(tmp_path)
    model = AutoModel.from_pretrained(tmp_path)
    inputs = tokenizer({"title": "Heat pump", "abstract": "In 2020"}, return_tensors="pt")
    marked, bare = model.encoder(**inputs), model.encoder(inputs["input_ids"])
    assert inputs["token_type_ids"].any() and marked.summary.equal(bare.summary)
    assert model.config.format_version == 2
    assert model.config.sum_over_words == (preset == "ye-wang")


@pytest.mark.parametrize(
    ("preset", "settings", "penalties"),
    [
        ("ye-wang", {}, {3.0}),
        ("ye-wang", {"sibling_penalty": 0}, {0}),
        ("ye-wang", {"beam_ranking": False}, set()),
        ("zhu", {}, set()),
    ],
)
def test_only_ye_wangs_beams_are_kept_apart(tmp_path, monkeypatch, preset, settings, penalties):
    model, tokenizer = start(tmp_path, preset, **settings)
    model.save_pretrained(tmp_path)
    applied = set()
    monkeypatch.setattr(
        BeamRankingLogitsProcessor, "apply_", lambda self, *_: applied.add(self.sibling_penalty)
    )
    pipe = KeyphrasePipeline(AutoModel.from_pretrained(tmp_path), tokenizer, device="cpu")
    pipe("Heat pump control")
    assert applied == penalties


@pytest.mark.parametrize(
    ("flags", "model", "preset"),
    [
        ({}, DEFAULT_MODEL, "compact"),
        ({"recipe": "synthetic", "semantic_web": "cooccurrence"}, DEFAULT_MODEL, "compact"),
        (
            {"settings": {"target": "sequence", "dropout": 0}, "new_words": 9},
            DEFAULT_MODEL,
            "compact",
        ),
        ({"preset": "compact"}, None, "compact"),
        ({"model": "mine", "preset": "zhu"}, "mine", "zhu"),
        ({"architecture": "copynet"}, None, "zhu"),
        ({"settings": {"copy_mode": "copy"}}, None, "zhu"),
        ({"settings": {"generation_weight": 0.3}}, None, "zhu"),
        ({"architecture": "pointer-generator"}, None, "ye-wang"),
        ({"word_vectors": "glove.txt"}, None, "ye-wang"),
        ({"word2vec_epochs": 1}, None, "ye-wang"),
        ({"settings": {"hidden_size": 128}}, None, "ye-wang"),
    ],
)
def test_the_flags_imply_where_a_run_starts(tmp_path, flags, model, preset):
    plan = Plan(tmp_path, **flags)
    assert (plan.model, plan.preset) == (model, preset)


def test_a_setting_turns_on_what_it_needs(tmp_path):
    model, _ = start(tmp_path, "zhu", word_features=True, max_words=3)
    assert model.config.word_marks and model.generation_config.beam_ranking
    with pytest.raises(ValueError, match="max_words needs beam_ranking=true"):
        start(tmp_path, "zhu", max_words=3, beam_ranking=False)


def test_equation_6_sums_over_a_targets_words():
    labels = [["heat pump", "smart grid"], ["control"], ["wind power"]]
    batch = toys.tokenizer()(toys.TEXTS, keyphrases=labels, padding=True, return_tensors="pt")
    model = toys.model(sum_over_words=True, dropout=0.0)
    mean = model(**batch).loss
    assert mean == toys.model(dropout=0.0)(**batch).loss  # so that perplexity keeps its meaning
    torch.testing.assert_close(model.train()(**batch).loss, mean * (6 + 2 + 3) / 3)


def test_a_phrase_with_an_unknown_word_is_left_out_whole(monkeypatch):
    tokenizer = toys.tokenizer()
    heat, pump, grid = tokenizer.convert_tokens_to_ids(["heat", "pump", "grid"])
    beams = [[Beam(0.0, [heat, UNK, pump, SEP, grid, SEP, UNK])]]
    monkeypatch.setattr(word_search, "beam_search", lambda *_, **__: beams)
    pipe = KeyphrasePipeline(toys.model(), tokenizer, device="cpu")
    assert pipe.best_sequences(["heat pump and grid"]) == [["grid"]]

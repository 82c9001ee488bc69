"""A controlled vocabulary in torch: the stock `generate()`, and the pipeline."""

import piece_toys
import pytest
import torch
import toys

from keyphrase_hf import VocabularyLogitsProcessor, find_keyphrases

TEXTS = ["The grid of pumps gives off heat.", "Zorb control of the wind."]
TERMS = ["heat pump", "heat", "zorb", "wind control", "smart grid", "oncology", "heat death"]
COPIED = [{"heat pump", "heat"}, {"zorb", "wind control"}]


def generate(pipe, terms=TERMS, **options):
    processor = VocabularyLogitsProcessor(terms, pipe.model, pipe.tokenizer, TEXTS)
    inputs = pipe.tokenizer(TEXTS, padding=True, return_tensors="pt")
    output = pipe.model.generate(
        **inputs,
        logits_processor=[processor],
        return_dict_in_generate=True,
        output_scores=True,
        **options,
    )
    rows = [[found["concept"] for found in row] for row in processor.concepts(output.sequences)]
    return rows, output


@pytest.mark.parametrize(
    ("build", "generated"),
    [
        (piece_toys.pipeline, {"oncology"}),
        (lambda: toys.pipeline(target="phrase"), {"heat pump", "heat", "smart grid"}),
        (
            lambda: toys.pipeline("mixture", {"between_words": True}, target="phrase"),
            {"heat pump", "heat", "smart grid"},
        ),
    ],
    ids=["pieces", "words", "spaced words"],
)
def test_a_wide_beam_writes_every_label_that_it_can_and_nothing_else(build, generated):
    pipe = build()
    known = generated | ({"heat pump"} if pipe.tokenizer.lexicon else set())
    rows, output = generate(pipe, num_beams=16, num_return_sequences=16)
    alive = (output.sequences_scores > -1e8).tolist()
    for i, copied in enumerate(COPIED):
        written = [rows[j] for j in range(16 * i, 16 * (i + 1)) if alive[j]]
        assert {len(row) for row in written} == {1}
        assert {row[0] for row in written} == copied | known


def test_a_sample_is_a_label():
    torch.manual_seed(0)
    options = {"do_sample": True, "num_beams": 1, "num_return_sequences": 20}
    rows, _ = generate(piece_toys.pipeline(), **options)
    assert {len(row) for row in rows} == {1}


def test_a_sequence_holds_each_label_at_most_once():
    pipe = toys.pipeline(target="sequence")
    torch.manual_seed(0)
    options = {"do_sample": True, "num_beams": 1, "num_return_sequences": 20, "max_length": 40}
    rows, output = generate(pipe, temperature=100.0, **options)
    written = pipe.tokenizer.batch_decode(output.sequences, True, source=TEXTS)
    assert [len(row) for row in rows] == [len(text.split("; ")) for text in written]
    assert max(map(len, rows)) > 1


@pytest.mark.parametrize("options", [{"num_beams": 3}, {"num_beams": 1, "do_sample": True}])
def test_with_no_label_in_reach_a_row_is_empty(options):
    assert generate(piece_toys.pipeline(), ["medieval poetry"], **options)[0] == [[], []]


def test_the_pipeline_agrees_with_the_light_runtime(tmp_path):
    pipe = piece_toys.save(tmp_path)
    options = {"vocabulary": TERMS, "train": [{"title": "Heat", "keyphrases": ["oncology"]}]}
    light = find_keyphrases(TEXTS, model=tmp_path, **options)
    assert toys.same_results(pipe(TEXTS, **options), light, 1e-3)


def test_a_model_of_whole_words_refuses_a_vocabulary():
    with pytest.raises(ValueError, match="takes no vocabulary"):
        toys.pipeline()(TEXTS, vocabulary=TERMS)

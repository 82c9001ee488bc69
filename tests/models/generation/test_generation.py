"""The stock `generate()`, the beam-ranking rules, and our own search held to the stock one."""

import math
from functools import partial

import pytest
import torch
import toys

from keyphrase_hf import BeamRankingLogitsProcessor
from keyphrase_hf.models.generation.beam_search import beam_search
from keyphrase_hf.models.layers.output_layer import ReusedLinear
from keyphrase_hf.tokenization.token_ids import BOS, EOS, PAD, SEP, UNK

BATCH = toys.tokenizer()(toys.TEXTS, padding=True, return_tensors="pt")
DETAILS = {"return_dict_in_generate": True, "output_scores": True}
every_model = pytest.mark.parametrize("kind", toys.MODELS)
every_target = pytest.mark.parametrize("target", ["sequence", "phrase"])


def body(row):
    ids = row.tolist()[1:]
    return ids[: ids.index(EOS)] if EOS in ids else ids


def stock_beams(model, width, **options):
    out = model.generate(**BATCH, num_beams=width, num_return_sequences=width, **DETAILS, **options)
    beams = [
        (s.item(), body(row)) for s, row in zip(out.sequences_scores, out.sequences, strict=True)
    ]
    return [[b for b in beams[i : i + width] if b[0] > -1e7] for i in range(0, len(beams), width)]


def our_beams(model, width, length_penalty=0.0, keep_above=None, **options):
    search = partial(
        beam_search,
        width=width,
        length_exponent=length_penalty,
        keep_above=keep_above,
        output_layer=ReusedLinear(),
    )
    return model.generate(
        **BATCH, custom_generate=search, num_beams=1, length_penalty=1.0, **options
    )


@every_model
@every_target
def test_beam_scores_equal_a_teacher_forced_rescoring(kind, target):
    model = toys.model(kind, target=target)
    for text, beams in zip(toys.TEXTS, stock_beams(model, 3), strict=True):
        assert len(beams) == 3
        alone = toys.tokenizer()(text, return_tensors="pt")
        for score, ids in beams:
            logits = model(**alone, decoder_input_ids=torch.tensor([[BOS, *ids]])).logits[0]
            assert logits[range(len(ids) + 1), [*ids, EOS]].sum().item() == pytest.approx(
                score, abs=1e-4
            )


@every_model
@every_target
@pytest.mark.parametrize(
    ("width", "options"),
    [
        (2, {}),
        (7, {}),
        (40, {"max_words": 1}),  # more beams than there are phrases
        (50, {}),  # enough rows for the reused buffer
        (5, {"sibling_penalty": 1.5, "max_words": 2}),
        (5, {"length_penalty": 1.0}),
        (4, {"beam_ranking": False}),
    ],
)
def test_our_search_equals_the_stock_one(kind, target, width, options):
    model = toys.model(kind, target=target, seed=width)
    pairs = zip(
        our_beams(model, width, **options), stock_beams(model, width, **options), strict=True
    )
    for ours, stock in pairs:
        assert [beam.ids for beam in ours] == [ids for _, ids in stock] != []
        assert [beam.score for beam in ours] == pytest.approx([s for s, _ in stock], abs=1e-4)


@pytest.mark.parametrize("size", [2048, 2003])  # many blocks, and a prime
def test_our_search_equals_the_stock_one_on_a_large_vocabulary(size):
    model = toys.model("tracking", vocab_size=size, output_vocab_size=size, spread=1.5)
    for ours, stock in zip(our_beams(model, 4), stock_beams(model, 4), strict=True):
        assert [beam.ids for beam in ours] == [ids for _, ids in stock]


@every_model
def test_keep_above_adds_true_beams_and_loses_none_that_it_should_keep(kind):
    model, floor = toys.model(kind, target="phrase"), 1e-3
    short = {"max_length": 4}
    everything = our_beams(model, 999, **short)  # more beams than there are phrases
    found = (our_beams(model, 4, keep_above=value, **short) for value in (None, floor))
    longer = 0
    for truth, plain, kept in zip(everything, *found, strict=True):
        scores = {tuple(beam.ids): beam.score for beam in truth}
        ours = [beam.score for beam in kept]
        assert ours == pytest.approx([scores.pop(tuple(beam.ids)) for beam in kept], abs=1e-4)
        assert ours == sorted(ours, reverse=True) and all(s > math.log(floor) for s in ours[4:])
        assert all(a >= b.score - 1e-4 for a, b in zip(ours[:4], plain, strict=True))
        longer += len(kept) > len(plain)
    assert longer

    for truth, kept in zip(everything, our_beams(model, 999, keep_above=0.5, **short), strict=True):
        assert [beam.ids for beam in kept] == [beam.ids for beam in truth]


def test_our_search_refuses_an_option_that_it_would_ignore():
    with pytest.raises(ValueError, match="RepetitionPenalty"):
        our_beams(toys.model(), 3, repetition_penalty=1.3)


@every_model
@every_target
@pytest.mark.parametrize(
    "options", [{"num_beams": 1}, {"num_beams": 4}, {"num_beams": 1, "do_sample": True, "top_k": 2}]
)
def test_every_search_obeys_the_rules(kind, target, options):
    model = toys.model(kind, target=target)
    for row in model.generate(**BATCH, max_words=2, **options):
        ids = body(row)
        assert EOS in row and not {PAD, UNK, BOS} & set(ids)
        assert target == "sequence" or SEP not in ids
        text = " ".join("|" if i == SEP else str(i) for i in ids if i >= 8 or i == SEP)
        phrases = [tuple(part.split()) for part in text.split("|")]
        assert all(len(phrase) <= 2 for phrase in phrases)
        assert all(phrases[:-1]) and len(set(phrases[:-1])) == len(phrases[:-1])


def test_the_rules_step_by_step():
    rules = BeamRankingLogitsProcessor(max_words=2, max_length=9, first_word_id=8)

    def allowed(*prefix):
        scores = rules(torch.tensor([[BOS, *prefix]]), torch.zeros(1, 10))[0]
        assert set(scores.tolist()) == {0, -torch.inf}  # it only masks
        return set(scores.isfinite().nonzero().flatten().tolist())

    words = {5, 6, 7, 8, 9}
    assert allowed() == allowed(6) == allowed(8, SEP) == words  # an empty phrase cannot end
    assert allowed(8) == allowed(8, 6) == words | {EOS, SEP}
    assert allowed(8, 6, 9) == {EOS, SEP}  # punctuation is no word
    assert allowed(8, SEP, 8) == words  # a repeat cannot end
    assert allowed(8, 9, SEP, 8, 9) == {EOS}  # unless nothing else is left
    assert allowed(8, SEP, 9, SEP, 9, 6, 6) == {EOS}  # the last step


def test_the_penalty_falls_on_a_phrase_that_a_better_beam_of_the_document_holds():
    rules = BeamRankingLogitsProcessor(num_beams=2, sibling_penalty=2.0)
    holder, ender = [BOS, 8, SEP, 9], [BOS, 7, SEP, 8]
    scores = rules(torch.tensor([holder, ender, ender, holder]), torch.zeros(4, 10))
    assert scores[:, SEP].tolist() == scores[:, EOS].tolist() == [0, -2, 0, 0]


@every_model
def test_the_cache_changes_nothing(kind):
    model = toys.model(kind)
    cached, afresh = (
        model.generate(**BATCH, num_beams=3, use_cache=c, **DETAILS) for c in (True, False)
    )
    assert cached.sequences.equal(afresh.sequences)
    torch.testing.assert_close(cached.sequences_scores, afresh.sequences_scores)


def test_transition_scores_cover_copied_words():
    model = toys.model("copy")
    out = model.generate(**BATCH, num_beams=20, num_return_sequences=20, **DETAILS)
    assert out.sequences.max() >= model.config.vocab_size
    steps = model.compute_transition_scores(out.sequences, out.scores, out.beam_indices)
    torch.testing.assert_close(steps.sum(1), out.sequences_scores)


def test_titles_come_from_their_own_decoder():
    model = toys.model(target="phrase", title_decoder=True)
    titles, phrases = model.generate_titles(**BATCH), model.generate(**BATCH)
    torch.nn.init.normal_(model.title_decoder.output_bias, std=5)
    assert model.generate(**BATCH).equal(phrases)
    assert model.generate_titles(**BATCH).tolist() != titles.tolist()
    with pytest.raises(ValueError, match="no title decoder"):
        toys.model().generate_titles(**BATCH)

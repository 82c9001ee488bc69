"""A model that reads pieces, in torch: its labels, its losses and the stock `generate()`."""

import copy
import pickle

import piece_toys
import pytest
import torch
import toys
from transformers import AutoModel, DataCollatorForSeq2Seq

from keyphrase_hf import PointerGeneratorForKeyphraseGeneration
from keyphrase_hf.models.generation.torch_network import TorchNetwork
from keyphrase_hf.models.layers.span_head import SPELLING_WEIGHT, find_spans
from keyphrase_hf.models.modeling_pointer_generator import PieceModel
from keyphrase_hf.schema.options import Options
from keyphrase_hf.tokenization.token_ids import NUM_COLUMNS, PIECES, STYLE, UNK
from keyphrase_hf.training.pieces.known_phrases import count_phrases

TEXT = "Heat pumps and wind. The heat pump of a zorb grid."


@pytest.fixture
def pipe():
    return piece_toys.pipeline()


def test_a_label_is_copied_or_generated_whole_or_unknown(pipe):
    phrases = ["oncology", "Zorb grids", "heat pump", "heat pumps", "never heard of"]
    labels = pipe.tokenizer(TEXT, keyphrases=phrases)["labels"]
    spelt = pipe.tokenizer.decode(labels, source=TEXT, skip_special_tokens=True)
    assert spelt == "heat pump; zorb grid; oncology" and labels.count(UNK) == 1


def test_the_stock_collator_pads_as_the_tokenizer_does(pipe):
    tokenizer = pickle.loads(pickle.dumps(pipe.tokenizer))
    rows = [tokenizer(text, keyphrases=["heat pump"], style="indexer") for text in toys.TEXTS]
    batch = DataCollatorForSeq2Seq(tokenizer)(rows)
    own = tokenizer(
        toys.TEXTS,
        keyphrases=[["heat pump"]] * 3,
        style="indexer",
        padding=True,
        return_tensors="pt",
    )
    torch.testing.assert_close(dict(batch), dict(own))
    assert (batch["token_type_ids"][:, 0, 0] & STYLE.bits == 2 << STYLE.shift).all()


def test_the_span_loss_adds_up_a_labels_spans(pipe):
    batch = pipe.tokenizer(TEXT, keyphrases=["heat pump"], return_tensors="pt")
    encoded = pipe.model.encoder(batch.input_ids, token_type_ids=batch.token_type_ids)
    spans, gold = find_spans(encoded, batch.labels)
    probs = pipe.model.span_head(encoded, spans).exp()
    plural, singular = (probs[(spans.starts == i) & (spans.sizes == 2)].sum() for i in (0, 5))
    expected = (1 - SPELLING_WEIGHT) * (plural + singular).log() + SPELLING_WEIGHT * singular.log()
    torch.testing.assert_close(probs.sum(), torch.tensor(1.0))
    torch.testing.assert_close(pipe.model.span_head.loss(encoded, spans, gold), -expected)


def test_every_weight_learns_even_beside_a_text_with_no_span(pipe):
    phrases = [["heat pump", "oncology"], [], ["wind"]]
    batch = pipe.tokenizer(
        [TEXT, "of", "wind"], keyphrases=phrases, padding=True, return_tensors="pt"
    )
    pipe.model.train()(**batch).loss.backward()
    for name, weight in pipe.model.named_parameters():
        assert weight.grad.isfinite().all() and weight.grad.any(), name


def test_the_search_gives_phrases_the_scores_of_the_stock_generate(pipe):
    batch = pipe.tokenizer(TEXT, return_tensors="pt")
    beams = pipe.model.generate(
        **batch,
        num_beams=30,
        num_return_sequences=30,
        output_scores=True,
        return_dict_in_generate=True,
    )
    rows = [row[1 : row.index(3)] for row in beams.sequences.tolist()]
    copies = [i for i, row in enumerate(rows) if min(row) >= pipe.model.config.num_generated]
    network, reader = TorchNetwork(pipe.model), pipe.tokenizer.reader
    with torch.no_grad():
        encoded = network.encode(reader.windows(reader.read([TEXT])[0], None))
        decoded = network.decode(encoded, [[rows[i] for i in copies]])
    assert len(copies) > 3
    assert decoded.copied[0] == pytest.approx(beams.sequences_scores[copies].tolist(), abs=1e-4)


def test_generate_runs_on_the_ids_alone(pipe):
    """Each id is then read as a word of one piece, with no facts."""
    ids = pipe.tokenizer("heat pump of the wind grid", return_tensors="pt").input_ids
    columns = torch.zeros(*ids.shape, NUM_COLUMNS, dtype=torch.long)
    columns[..., PIECES.start] = ids
    options = {"num_return_sequences": 4, "output_scores": True, "return_dict_in_generate": True}
    alone = pipe.model.generate(ids, **options)
    spelt_out = pipe.model.generate(ids, token_type_ids=columns, **options)
    assert alone.sequences.equal(spelt_out.sequences)
    assert alone.sequences_scores.equal(spelt_out.sequences_scores)
    other = pipe.model.generate(ids.flip(1), **options)
    assert not alone.sequences_scores.allclose(other.sequences_scores)


def test_the_piece_model_has_its_own_class_however_it_is_made(pipe, tmp_path):
    pipe.save_pretrained(tmp_path)
    made = [pipe.model, copy.deepcopy(pipe.model), AutoModel.from_pretrained(tmp_path)]
    assert {type(model) for model in made} == {PieceModel}
    assert type(toys.model()) is PointerGeneratorForKeyphraseGeneration


def test_an_absent_phrase_is_one_that_people_used_in_that_language(pipe):
    text = "grid zorb wind " * 9
    for language, known in [
        ("en", {"heat pump", "renewable power", "oncology"}),
        ("es", {"energía eólica"}),
        ("de", set()),
    ]:
        found = pipe(text, language=language, top_k=None)
        assert {keyphrase["phrase"] for keyphrase in found if not keyphrase["present"]} == known


def test_known_phrases_are_common_and_not_private():
    labels = ["Heat Pumps", "heat pump", "the", "2020", "a@b.example", "trial 1234567", "AD (x)"]
    documents = [("en", labels)] * 3 + [("en", ["rare"])] * 2 + [("es", ["heat pump"])]
    found = count_phrases(documents, piece_toys.reader())
    assert [(p.language, p.spelling, p.uses) for p in found] == [("en", "heat pump", 3)]


@pytest.mark.parametrize("option", [{"style": "author"}, {"language": "es"}])
def test_a_model_of_format_1_refuses_what_it_cannot_do(option):
    with pytest.raises(ValueError, match=f"takes no {next(iter(option))}"):
        toys.pipeline()(TEXT, **option)


@pytest.mark.parametrize("option", [{"diversity": 2}, {"diversity": "1"}, {"num_beams": 1_000_000}])
def test_a_bad_option_is_named(option):
    with pytest.raises(ValueError, match=next(iter(option))):
        Options.of(**option)

import pytest
import torch
import toys

from keyphrase_hf.models.layers import phrase_dropout
from keyphrase_hf.tokenization.token_ids import UNK

TEXTS = ["heat pump, heat, wind grid, zorb: heat pump", "smart grid"]
KEYPHRASES = [["heat pump", "wind grid", "zorb", "control"], ["grid", "the smart grid of a pump"]]


def batch(**options):
    tokenizer = toys.tokenizer(**options)
    return tokenizer(TEXTS, keyphrases=KEYPHRASES, padding=True, return_tensors="pt")


@pytest.mark.parametrize("between_words", [False, True])
def test_every_occurrence_of_a_phrase_that_can_be_generated_is_hidden(monkeypatch, between_words):
    monkeypatch.setattr(phrase_dropout, "SHARE_OF_PHRASES", 1)
    rows = batch(between_words=between_words)
    ids = phrase_dropout.hide_phrases(rows["input_ids"], rows["labels"], 1, toys.NUM_GENERATED)
    assert (ids != rows["input_ids"]).nonzero().tolist() == [
        [0, 0],
        [0, 1],
        [0, 10],
        [0, 11],
        [1, 1],
    ]
    assert ids[ids != rows["input_ids"]].unique().tolist() == [UNK]


@pytest.mark.parametrize(("kind", "changes"), [("pointer", True), ("copy", False)])
def test_it_acts_only_in_training_and_only_on_a_model_that_generates(kind, changes):
    plain, hiding = (toys.model(kind, dropout=0.0, phrase_dropout=share) for share in (0.0, 1.0))
    assert hiding(**batch()).loss == plain(**batch()).loss
    torch.manual_seed(0)
    assert (hiding.train()(**batch()).loss != plain.train()(**batch()).loss) == changes

import pytest
import toys

from keyphrase_hf.tokenization.token_ids import EOS
from keyphrase_hf.training.corpus import Corpus
from keyphrase_hf.training.plan import Plan
from keyphrase_hf.training.starting_model import starting_model


@pytest.mark.parametrize("between_words", [False, True])
def test_a_decoder_that_cannot_copy_starts_at_its_labels_frequencies(tmp_path, between_words):
    documents = toys.corpus(40)
    settings = {"copy_mode": "generate", "between_words": between_words}
    plan = Plan(tmp_path, preset="zhu", settings=settings)
    model, tokenizer = starting_model(plan, Corpus(documents, []))
    rows = tokenizer(documents, keyphrases=[d["keyphrases"] for d in documents])["labels"]
    labels, prior = [token for row in rows for token in row], model.decoder.output_bias.exp()
    expected = [(labels.count(i) + 1) / (len(labels) + len(prior)) for i in range(len(prior))]
    assert prior.tolist() == pytest.approx(expected) and labels.count(EOS) == 40

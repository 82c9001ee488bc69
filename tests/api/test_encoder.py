import numpy as np
import pytest
from tokenizers import Tokenizer, models, pre_tokenizers

from keyphrase_hf.api.encoder import SentenceEncoder

LABELS = ["flood", "wage", "minimum wage"] * 200


@pytest.fixture
def save(tmp_path):
    """Saves a tiny encoder, always to one folder."""
    library = pytest.importorskip("sentence_transformers")
    from sentence_transformers.sentence_transformer.modules import StaticEmbedding

    def save(seed):
        words = {word: i for i, word in enumerate(["?", "flood", "wage", "minimum"])}
        tokenizer = Tokenizer(models.WordLevel(words, "?"))
        tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
        weights = np.random.default_rng(seed).normal(size=(4, 8)).astype(np.float32)
        modules = [StaticEmbedding(tokenizer, weights)]
        library.SentenceTransformer(modules=modules).save(str(tmp_path), create_model_card=False)
        return SentenceEncoder(str(tmp_path))

    return save


def test_labels_are_encoded_once_for_each_model(save, caplog):
    first = save(0).of_labels(LABELS)
    assert np.allclose(np.linalg.norm(first, axis=1), 1, atol=1e-3)
    assert np.array_equal(save(0).of_labels(LABELS), first)
    assert caplog.text.count("Encoding 600 labels") == 1
    assert not np.allclose(save(1).of_labels(LABELS), first, atol=0.1)


def test_a_missing_encoder_is_named(save, tmp_path):
    with pytest.raises(OSError, match=r"encoder .*nowhere"):
        SentenceEncoder(str(tmp_path / "nowhere"))

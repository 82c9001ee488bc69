import random

import numpy as np
import pytest
import torch
import toys

from keyphrase_hf import KeyphraseTokenizer
from keyphrase_hf.training.corpus import Corpus
from keyphrase_hf.training.whole_words.word_list import build_word_list, grow_word_list
from keyphrase_hf.training.whole_words.word_vectors import (
    SPREAD,
    load_word_vectors,
    train_word_vectors,
)


def documents(abstract, keyphrases=(), copies=3):
    return [{"id": "", "title": "", "abstract": abstract, "keyphrases": list(keyphrases)}] * copies


def test_nothing_rare_or_personal_enters():
    text = (
        "Mail zorb.q@vantrix.example or {ab, cd}@lab.example; NCT01234567, 5551234, 3.5, 3D, P@10"
    )
    words = build_word_list(documents(text) + documents("secret " * 99, copies=2), 99, 99).words
    assert set(words) == {"mail", "or", ",", "3d", "p", "@"}


def test_copies_of_a_document_count_once():
    others = [d | {"title": str(i)} for i, d in enumerate(documents("grid"))]
    corpus = Corpus(documents("secret", copies=2) + others, [], documents("secret"))
    assert build_word_list(corpus.distinct(), 99, 99).words == ["grid"]


def test_words_of_keyphrases_are_generated_first():
    corpus = documents("the of a.", copies=9) + documents("grid", ["smart grid"])
    assert build_word_list(corpus, 12, 9) == ([".", "smart", "grid", "the", "of", "a"], 9)
    assert len(build_word_list(corpus, 10, 9).words) == 4


def test_growing_keeps_every_word_and_lets_new_labels_be_generated():
    old = build_word_list(documents("the wind", ["grid"]), 99, 7)
    new = grow_word_list(old, documents("zorb tide moon", ["tide wind"]), 2)
    assert new == (["grid", "tide", "wind", "the", "zorb"], 9)


@pytest.mark.parametrize("header", ["", "4 8\r\n"], ids=["glove", "word2vec"])
@pytest.mark.parametrize("kind", ["pointer", "mixture"])
def test_word_vectors_start_the_embeddings(tmp_path, kind, header):
    rows = {"Heat": 1, "heat": 2, "Pump": 3, ". . .": 4, "zorb": 5}
    path = tmp_path / "vectors.txt"
    path.write_bytes(
        (header + "".join(f"{w} {f'{v} ' * 8}\r\n" for w, v in rows.items())).encode("utf-8-sig")
    )
    model = toys.model(kind)
    expected = model.get_input_embeddings().weight.detach().numpy().copy()
    expected[8], expected[9] = 2, 3
    assert load_word_vectors(path, model, toys.tokenizer()) == 2 / len(toys.WORDS)
    np.testing.assert_array_equal(model.get_input_embeddings().weight.detach(), expected)


def test_word2vec_puts_words_of_one_topic_together():
    topics = [[f"{name}{i}" for i in range(40)] for name in "ab"]
    tokenizer, rng = KeyphraseTokenizer([*topics[0], *topics[1], "unseen"]), random.Random(0)
    corpus = [
        {"title": "zorb", "abstract": " ".join(rng.choices(topics[i % 2], k=100))}
        for i in range(600)
    ]
    model = toys.model(vocab_size=len(tokenizer))
    weight = model.get_input_embeddings().weight.detach()
    before = weight.clone()
    train_word_vectors(corpus, model, tokenizer, epochs=3, seed=0)
    vectors = weight[6:-1]
    assert ((vectors @ vectors[0] > 0) == (torch.arange(80) < 40)).all()
    assert vectors.square().mean().sqrt() == pytest.approx(SPREAD)
    assert weight[:6].equal(before[:6]) and weight[-1].equal(before[-1])
    with pytest.raises(ValueError, match="two or more words"):
        train_word_vectors(documents("zorb a1"), model, tokenizer, epochs=1, seed=0)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"heat 1 2 3\n", "line 1: the vector has dimension 3, .* have 8"),
        (b"heat" + b" 1" * 9, "dimension 9"),
        (b"heat" + b" 1" * 8 + b"\npump 1", "line 2"),
        (b"heat" + b" nan" * 8, "line 1"),
        (b"zorb" + b" 1" * 8, "none of"),
        (b"1 8\nheat \xff\xfe", "binary"),
    ],
)
def test_bad_word_vectors_are_refused(tmp_path, content, message):
    (path := tmp_path / "vectors.txt").write_bytes(content)
    with pytest.raises(ValueError, match=message):
        load_word_vectors(path, toys.model(), toys.tokenizer())

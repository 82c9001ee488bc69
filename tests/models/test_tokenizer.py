import pickle

import pytest
import toys
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoTokenizer, DataCollatorForSeq2Seq

from keyphrase_hf import SemanticWeb
from keyphrase_hf.tokenization import token_ids
from keyphrase_hf.tokenization.token_ids import EOS, NUM_CONTROL, SEP, SPACE, UNK
from keyphrase_hf.tokenization.whole_words import split_tokens
from keyphrase_hf.tokenization.windows import cover

TOKENIZER = toys.tokenizer()
SIZE = len(TOKENIZER)
PIECES = [*toys.WORDS, "Zorb", "C++", "3.5", "</s>", "<pad>", "<digit>", "İ", "’s", " ", "\n", "图"]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25).map("".join)


@given(texts)
def test_no_text_is_lost_or_becomes_a_control_token(text):
    *ids, last = TOKENIZER.encode(text)
    assert last == EOS and all(i >= NUM_CONTROL for i in ids)
    assert TOKENIZER.convert_ids_to_tokens(ids, source=text) == split_tokens(text)
    offsets = TOKENIZER.reader.read([text])[0].offsets
    assert "".join("".join(text[a:b] for a, b in offsets).split()) == "".join(text.split())


@given(texts, st.integers(1, 12))
def test_truncation_changes_no_id(text, length):
    whole, cut = TOKENIZER.encode(text), TOKENIZER.encode(text, truncation=True, max_length=length)
    assert cut == [*whole[: min(length, len(whole)) - 1], EOS]


@given(st.integers(0, 400), st.integers(0, 30), st.integers(1, 64))
def test_windows_cover_every_word_and_fit(length, title, size):
    windows = list(cover(length, min(title, length), size))
    assert set().union(*windows) == set(range(length))
    assert max(map(len, windows)) <= size


@pytest.mark.parametrize(
    "term",
    [
        "c++",
        "c#",
        "r&d",
        "802.11",
        "802.11ac",
        "1,000",
        "<digit>",
        "cd4+",
        "réseaux",
        "图神经网络",
        "हिन्दी",
    ],
)
def test_a_term_is_one_token(term):
    assert split_tokens(f"({term}), x") == ["(", term, ")", ",", "x"]


@pytest.mark.parametrize("text", ["low-rank updates in c++ for r&d", "parkinson's (pd), tcp/ip."])
def test_decoding_adds_no_space(text):
    assert TOKENIZER.decode(TOKENIZER.encode(text), skip_special_tokens=True, source=text) == text


def test_each_unknown_word_has_an_id_of_its_own_in_source_and_labels():
    row = TOKENIZER("Quillotrope beats vantrix, beats heat", keyphrases=["new heat", "vantrix"])
    assert row["input_ids"] == [SIZE, SIZE + 1, SIZE + 2, SIZE + 3, SIZE + 1, 8, EOS]
    assert row["labels"] == [SIZE + 2, SEP, UNK, 8, EOS]


def test_a_copied_id_without_its_source_raises():
    ids = TOKENIZER.encode("heat zorb")
    for decode in (
        TOKENIZER.decode,
        TOKENIZER.convert_ids_to_tokens,
        lambda i: TOKENIZER.batch_decode([i]),
    ):
        with pytest.raises(ValueError, match="source="):
            decode(ids)


def test_given_neighbours_are_decoded_with_their_own_copied_words():
    tokenizer = toys.tokenizer(semantic_web=SemanticWeb({"heat": ["quillotrope"]}))
    sources, near = ["heat zorb", "heat"], [["vantrix grid"], []]
    rows = tokenizer(sources, keyphrases=[["zorb", "vantrix"], ["heat"]], neighbours=near)["labels"]
    decoded = tokenizer.batch_decode(rows, True, source=sources, neighbours=near)
    assert decoded == ["zorb; vantrix", "heat"]
    assert tokenizer.decode(rows[0], True, source=sources[0], neighbours=near[0]) == decoded[0]
    tokens = tokenizer.convert_ids_to_tokens(rows[0], True, source=sources[0], neighbours=near[0])
    assert tokens == ["zorb", "vantrix"]
    with pytest.raises(ValueError, match="2 documents but 1 lists of neighbours"):
        tokenizer.batch_decode(rows, source=sources, neighbours=near[:1])


def test_each_row_is_decoded_against_its_own_document():
    rows = [[SIZE, EOS, -100], [8, SEP, SIZE], [SIZE, EOS, 0], [SIZE + 1, EOS, EOS]]
    decoded = TOKENIZER.batch_decode(rows, source=["zorb", "vantrix 42"], skip_special_tokens=True)
    assert decoded == ["zorb", "heat; zorb", "vantrix", "42"]
    with pytest.raises(ValueError, match="4 rows among 3"):
        TOKENIZER.batch_decode(rows, source=["a", "b", "c"])


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, "smart grid; heat pump; power"),
        ({"present_first": False}, "power; heat pump; smart grid"),
        ({"max_label_length": 7}, "smart grid; heat pump"),
    ],
)
def test_the_order_and_spelling_of_labels(options, expected):
    text, tokenizer = "Smart grids; a heat pump", toys.tokenizer(**options)
    phrases = ["power", "Heat pump", "smart grid", "heat pumps", "?"]
    labels = tokenizer(text, keyphrases=phrases, truncation=True)["labels"]
    assert tokenizer.decode(labels, skip_special_tokens=True, source=text) == expected


def test_the_token_between_words():
    tokenizer = toys.tokenizer(between_words=True)
    labels = tokenizer("heat pump grid", keyphrases=["heat pump", "grid"])["labels"]
    assert labels == [8, SPACE, 9, SEP, 10, EOS]
    assert tokenizer.decode(labels, skip_special_tokens=True) == "heat pump; grid"


def test_token_types_describe_each_word():
    types = TOKENIZER({"title": "Heat pumps", "abstract": "A heat-pump: mRNA DNA 42"})[
        "token_type_ids"
    ]

    def values(field):
        return [(value & field.bits) >> field.shift for value in types]

    #                                      Heat pumps A heat - pump : mRNA DNA 42 EOS
    assert values(token_ids.SEGMENT) == [1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0]
    assert values(token_ids.IN_TITLE) == [1, 1, 0, 1, 0, 1, 0, 0, 0, 0, 0]
    assert values(token_ids.CASE) == [1, 0, 1, 0, 0, 0, 0, 3, 2, 0, 0]
    assert values(token_ids.COUNT) == [2, 2, 1, 2, 0, 2, 0, 1, 1, 1, 0]
    assert values(token_ids.PAIR_COUNT) == [1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0]
    assert values(token_ids.NUMBER) == [0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0]


def test_the_stock_collator_pads_as_the_tokenizer_does():
    phrases = [["heat pump"], ["a", "b c"], []]
    rows = [TOKENIZER(t, keyphrases=p) for t, p in zip(toys.TEXTS, phrases, strict=True)]
    expected = TOKENIZER(toys.TEXTS, keyphrases=phrases, padding=True, return_tensors="pt")
    collated = DataCollatorForSeq2Seq(TOKENIZER)(rows)
    assert all(collated[name].equal(expected[name]) for name in expected)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("a", {"keyphrases": "a;b"}, "list of strings"),
        (["a", "b"], {"keyphrases": ["a", "b"]}, "list of strings"),
        (["a", "b"], {"keyphrases": [["a"]]}, "2 documents but 1"),
        ("a", {"max_length": 3}, "truncation"),
        ({"body": "a"}, {}, "body"),
        ([None], {}, "NoneType"),
    ],
)
def test_bad_input_names_its_cause(text, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        TOKENIZER(text, **options)


def test_saving_and_pickling_change_nothing(tmp_path):
    web = SemanticWeb({"heat pump": ["smart zorb"]})
    saved = toys.tokenizer(
        semantic_web=web, between_words=True, present_first=False, model_max_length=9
    )
    saved.save_pretrained(tmp_path)
    options = {"keyphrases": [["a", "heat pump"]] * 3, "truncation": True}
    for loaded in (AutoTokenizer.from_pretrained(tmp_path), pickle.loads(pickle.dumps(saved))):
        assert loaded(toys.TEXTS, **options) == saved(toys.TEXTS, **options)
        assert EOS not in loaded.encode("a </s> b")[:-1]
    TOKENIZER.save_pretrained(tmp_path)
    assert AutoTokenizer.from_pretrained(tmp_path).semantic_web is None

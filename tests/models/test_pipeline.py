"""The pipeline's contract, and the faults that users of similar tools report."""

import datasets
import pytest
import toys
import transformers
from hypothesis import given
from hypothesis import strategies as st
from processes import ROOT

import keyphrase_hf
from keyphrase_hf.hub.checkpoint import Checkpoint
from keyphrase_hf.hub.numpy_loading import open_search
from keyphrase_hf.schema.document import join_source
from keyphrase_hf.search.text_speller import TextSpeller
from keyphrase_hf.text.masking import spell
from keyphrase_hf.text.matching import match_key

READER = open_search(Checkpoint(keyphrase_hf.DEFAULT_MODEL)).reader
ABSTRACT = (
    "Tidal turbines convert the kinetic energy of tidal currents into electricity. We model the "
    "wake of a tidal turbine array with large eddy simulation, and show that blade fatigue in "
    "tidal turbines depends on the turbulence of the tidal stream."
)


@pytest.fixture(scope="module")
def pipe():
    return keyphrase_hf.load(device="cpu")


def phrases(keyphrases):
    return [keyphrase["phrase"] for keyphrase in keyphrases]


def assert_well_formed(keyphrases, source):
    text, speller = join_source(source)[0], TextSpeller(READER.read([source])[0], READER)
    scores, keys = [p["score"] for p in keyphrases], list(map(speller.key, phrases(keyphrases)))
    assert scores == sorted(scores, reverse=True) and len(set(keys)) == len(keys)
    for found, key in zip(keyphrases, keys, strict=True):
        assert list(found) == ["phrase", "score", "present", "spans"]
        assert found["present"] == bool(found["spans"]) == bool(speller.mentions(key))
        assert all(spell(text[start:end]) == found["phrase"] for start, end in found["spans"])
        assert all(
            mark in text for mark in ("<digit>", "<unk>", "<sep>") if mark in found["phrase"]
        )


def test_the_bundled_model_finds_the_topic(pipe):
    assert match_key("tidal turbine") in map(match_key, phrases(pipe(ABSTRACT, top_k=3)))


def test_the_task_is_registered_and_needs_no_flag(pipe):
    stock = transformers.pipeline("keyphrase-generation", model=keyphrase_hf.DEFAULT_MODEL, top_k=4)
    assert toys.same_results([stock(ABSTRACT)], [pipe(ABSTRACT, top_k=4)])


def test_degenerate_text_gives_empty_lists(pipe):
    *nothing, tides = pipe(["", "  ", "of the", "?! 42", {"title": None, "abstract": ""}, "Tides"])
    assert nothing == [[]] * 5 and phrases(tides)[0] == "Tides"
    assert pipe([]) == []


@pytest.mark.parametrize("filler", ["The committee met again and approved the minutes. ", "word "])
def test_the_end_of_a_long_text_counts(pipe, filler):
    text = filler * (900 // len(filler.split())) + ABSTRACT
    found = pipe(text)
    assert any("tidal" in phrase.lower() for phrase in phrases(found))
    assert_well_formed(found, text)


def test_a_model_that_cuts_says_so(caplog):
    toys.pipeline(read_in_windows=False, tokenizer_options={"model_max_length": 6})(toys.TEXTS)
    assert "Cut 2 of 3 documents at 5 tokens" in caplog.text


@pytest.mark.parametrize("kind", ["bundled", *toys.MODELS])
def test_a_batch_changes_nothing(pipe, kind):
    pipe = pipe if kind == "bundled" else toys.pipeline(kind, spread=0.3)
    texts = [*toys.TEXTS, ABSTRACT * 3]
    alone = [pipe(text) for text in texts]
    assert toys.same_results(pipe(texts), alone)
    assert toys.same_results(pipe(texts, batch_size=2), alone)


def test_what_goes_in_decides_what_comes_out(pipe):
    one = pipe(ABSTRACT)
    assert pipe([ABSTRACT]) == pipe((ABSTRACT,)) == [one]
    assert next(pipe(iter([ABSTRACT]))) == one
    rows = datasets.Dataset.from_list([{"title": "Tides", "abstract": ABSTRACT}])
    assert pipe(rows) == [pipe(rows[0])]


def test_only_keep_above_finds_more_phrases_than_beams(pipe, monkeypatch):
    more = pipe(ABSTRACT, num_beams=5, top_k=None)
    assert len(more) > 5
    assert_well_formed(more, ABSTRACT)
    monkeypatch.delitem(pipe.tokenizer.reader.tables, "ranker")  # whose memory proposes too
    monkeypatch.setattr(pipe.model.generation_config, "keep_above", None)
    for beams in (1, 5):
        found = pipe(ABSTRACT, num_beams=beams, top_k=None)
        assert 1 <= len(found) <= beams
        assert_well_formed(found, ABSTRACT)


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("mRNA delivery with CRISPR-Cas9", ["mRNA", "CRISPR-Cas9"]),
        ("Batteries for 802.11 sensors in 2031", ["Batteries", "802.11"]),
        ("Low-rank updates in C++ for R&D", ["Low-rank", "C++", "R&D"]),
        ("Café data: (graph  cuts).", ["graph  cuts", "Café"]),
        ("Réseaux bayésiens", ["Réseaux bayésiens"]),
        ("图神经网络", ["图神经网络"]),
        ("quillotrope beats vantrix", ["quillotrope", "vantrix"]),
        ("heat </s> pumps <pad> and; smart grids \ud800", ["smart grids"]),
    ],
)
def test_terms_come_back_whole_as_the_source_spells_them(pipe, text, terms):
    found = pipe(text, top_k=None)
    assert_well_formed(found, text)
    assert all(any(term in phrase for phrase in phrases(found)) for term in terms)


@given(
    st.text(max_size=20),
    st.lists(st.sampled_from(ABSTRACT.split()) | st.text(max_size=4), max_size=12),
)
def test_any_text_gives_well_formed_results(pipe, title, words):
    source = {"title": title, "abstract": " ".join(words)}
    assert_well_formed(pipe(source, top_k=None), source)


def test_a_short_list_is_the_start_of_a_longer_one(pipe):
    assert pipe(ABSTRACT, top_k=2) == pipe(ABSTRACT, top_k=50)[:2]
    whole = next(keyphrase_hf.read_documents(ROOT / "examples" / "abstracts.jsonl"))
    assert len(pipe(whole)) == 10 and pipe(whole) == pipe(whole, top_k=50)[:10]


def test_one_sentence_gives_a_short_list_and_no_filler(pipe):
    found = pipe("Tides turn turbines.", top_k=50)
    assert 1 <= len(found) <= 6 and all(keyphrase["present"] for keyphrase in found)


@pytest.mark.parametrize("limit", [1, 2])
def test_max_words(pipe, limit):
    found = pipe(ABSTRACT + " Low-rank 802.11 models.", max_words=limit)
    assert max(len(match_key(phrase)) for phrase in phrases(found)) == limit


def test_banned_phrases_go_before_the_cut(pipe):
    best = phrases(pipe(ABSTRACT, top_k=4))
    assert phrases(pipe(ABSTRACT, top_k=3, banned=[best[0].upper()])) == best[1:]
    assert phrases(pipe(ABSTRACT, top_k=3, banned=best[0])) == best[1:]


def test_present_only(pipe):
    text = "We rank web pages for a query with a neural model, and evaluate it on TREC. " * 5
    everything = pipe(text, top_k=None)
    assert not all(p["present"] for p in everything)
    assert pipe(text, top_k=3, present_only=True) == [p for p in everything if p["present"]][:3]


@pytest.mark.parametrize(
    "options", [{"topk": 2}, {"top_k": 0}, {"num_beams": 1.5}, {"max_words": -1}]
)
def test_a_bad_option_raises(pipe, options):
    with pytest.raises((TypeError, ValueError), match=next(iter(options))):
        pipe(ABSTRACT, **options)


@pytest.mark.parametrize("bad", [None, 3, b"text", [["nested"]], {"journal": "a"}, {"title": 3}])
def test_what_is_no_document_raises(pipe, bad):
    with pytest.raises((TypeError, ValueError)):
        pipe(bad)


def test_top_beams_is_how_many_beams_algorithm_1_reads():
    pipe = keyphrase_hf.load(device="cpu")
    everything = pipe(ABSTRACT, top_k=None)
    pipe.model.generation_config.top_beams = 2
    assert len(pipe(ABSTRACT, top_k=None)) <= 2 < len(everything)


@pytest.mark.parametrize(
    ("language", "text", "word"),
    [
        ("ru", "Рост экономики. Кризис экономики пугает банки, но экономика растёт.", "экономика"),
        ("ru", "Спор с банком. Договор с банком расторгнут, но банк против.", "банк"),
        ("de", "Ausbau des Stromnetzes. Kosten des Stromnetzes und das Stromnetz.", "Stromnetz"),
    ],
)
def test_a_declined_phrase_is_given_nearest_its_dictionary_form(pipe, language, text, word):
    found = [p["phrase"] for p in pipe(text, language=language, top_k=None, diversity=0)]
    forms = [phrase for phrase in found if phrase.startswith(word[:-1]) and " " not in phrase]
    assert forms == [word]

import json
import math
from itertools import count, islice, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keyphrase_hf.extractors import METHODS, build_extractor, extractor_class
from keyphrase_hf.extractors.candidates import Passage
from keyphrase_hf.extractors.graph import link_words, pagerank
from keyphrase_hf.schema.document import join_source
from keyphrase_hf.text.matching import TextIndex, match_key

TOPICS = map(" ".join, product(["heat", "wave", "wind", "grid", "salt"], ["pump", "farm", "cell"]))
CORPUS = [
    {"title": topic, "abstract": f"A study of costs and of the {topic}.", "keyphrases": [topic]}
    for topic in TOPICS
]
TEXT = "Heat pumps for smart grids: a heat pump, its heat pump control, and costs of low-rank data."


def phrases(found):
    return [each["phrase"] for each in found]


@pytest.fixture(scope="module", params=METHODS)
def extractor(request):
    needs_corpus = extractor_class(request.param).learns_from != "nothing"
    return build_extractor(request.param, iter(CORPUS) if needs_corpus else None)


def test_degenerate_text(extractor):
    found = extractor(["", "  ", "of the", "?! 12", {"title": None}, "Tides"])
    assert list(map(phrases, found)) == [[], [], [], [], [], ["Tides"]]


def test_one_source_a_list_and_a_lazy_iterator(extractor):
    alone = extractor(TEXT)
    assert json.loads(json.dumps(alone)) == alone
    assert extractor([TEXT]) == [alone]
    assert list(islice(extractor(TEXT for _ in count()), 2)) == [alone, alone]


def test_the_end_of_a_long_text_counts(extractor):
    text = "It is so, and so it is. " * 130 + "On tidal turbines."
    assert "tidal turbines" in phrases(extractor(text))


def test_limits_apply_before_the_cut(extractor):
    everything = extractor(TEXT, top_k=None)
    assert extractor(TEXT, top_k=2) == everything[:2]
    allowed = [each for each in everything if match_key(each["phrase"]) != ("heat", "pump")]
    assert len(allowed) == len(everything) - 1
    assert extractor(TEXT, top_k=4, banned=["HEAT-pumps"]) == allowed[:4]
    assert extractor(TEXT, top_k=4, banned="heat pump") == allowed[:4]
    short = [each for each in everything if len(match_key(each["phrase"])) == 1]
    assert extractor(TEXT, top_k=1, max_words=1) == short[:1] != []


def test_bad_options_raise(extractor):
    with pytest.raises(TypeError, match="topk"):
        extractor(TEXT, topk=2)
    with pytest.raises(ValueError, match="top_k"):
        extractor(TEXT, top_k=0)


PIECES = [
    "heat",
    "Heat",
    "pump",
    "pumps",
    "the",
    "C++",
    "802.11",
    "İ",
    "é",
    "</s>",
    "<digit>",
    "图",
]
texts = st.lists(
    st.tuples(st.sampled_from(PIECES), st.sampled_from([" ", " ", "  ", "\n", "-", "; "]))
).map(lambda pairs: "".join(map("".join, pairs)))


@settings(max_examples=25)
@given(texts | st.text() | st.fixed_dictionaries({"title": texts, "abstract": texts}))
def test_every_record_keeps_the_contract(extractor, source):
    found, (text, _) = extractor(source, top_k=None), join_source(source)
    keys = list(map(match_key, phrases(found)))
    assert len(set(keys)) == len(keys)
    assert all(key in TextIndex(source) for key in keys)
    scores = [each["score"] for each in found]
    assert all(map(math.isfinite, scores)) and scores == sorted(scores, reverse=True)
    for each in found:
        assert each["present"] and "<digit>" not in each["phrase"]
        assert {text[start:end] for start, end in each["spans"]} == {each["phrase"]}


def test_spans_are_all_the_occurrences_spelt_like_the_phrase(extractor):
    text = "Café data: (graph  cuts), Graph cut, graph  cuts code, paragraph  cuts, graph  cuts"
    (found,) = (each for each in extractor(text, top_k=None) if each["phrase"] == "graph  cuts")
    assert found["spans"] == [[12, 23], [37, 48], [72, 83]]


def test_tfidf_by_hand():
    found = build_extractor("tfidf", ["tides", "tides, waves", "salt"])("wave power, waves, tides")
    idf = [math.log(4 / (documents + 0.5)) for documents in range(3)]
    expected = {"wave power": 2 * idf[0], "waves": 3 * idf[1], "power": idf[0], "tides": 2 * idf[2]}
    assert {each["phrase"]: each["score"] for each in found} == pytest.approx(expected)


def test_links_count_shared_windows_and_never_cross_texts():
    nodes = {}
    graph = link_words([["a", "b", "", "c", "a", "a"], ["c", "b"]], [1.0, 0.5], 3, nodes)
    assert nodes == {"a": 0, "b": 1, "c": 2}
    assert graph.toarray().tolist() == [[0, 1, 2], [1, 0, 1.5], [2, 1.5, 0]]


@pytest.mark.parametrize("window", [2, 10])
def test_pagerank_equals_the_exact_solution(window):
    words = np.random.default_rng(0).choice([*map(str, range(80)), *[""] * 60], 200).tolist()
    graph = link_words([words, ["alone"]], [1.0, 1.0], window, {})
    links = graph.toarray()
    system = np.eye(len(links)) - 0.85 * links / np.maximum(links.sum(axis=0), 1)
    assert pagerank(graph) == pytest.approx(np.linalg.solve(system, [0.15] * len(links)), abs=1e-3)


def test_textrank_by_hand():
    # A path of three words, whatever the repeats: the middle has 54/37 and each end 57/74.
    found = build_extractor("textrank")("heat pump, or heat pump, or pump control, or tides")
    assert [each["score"] for each in found] == pytest.approx([165 / 74, 165 / 74, 0.15], abs=1e-3)


def test_expandrank_learns_from_neighbours_but_not_from_the_text_itself():
    text = "waves, or tides"
    alone = build_extractor("singlerank")(text)
    assert build_extractor("expandrank", [text, "salt"])(text) == alone
    expanded = build_extractor("expandrank", [text, "tides of the moon and sun"])(text)
    assert (phrases(alone), phrases(expanded)) == (["waves", "tides"], ["tides", "waves"])


def test_expandrank_takes_the_five_nearest():
    words = ["tide", "wave", "moon", "sun", "salt", "sand", "reef", "kelp"]
    corpus = [" ".join(words[:size]) for size in range(1, 9)]
    nearest = build_extractor("expandrank", corpus).neighbours(Passage(corpus[-1]))
    assert [document for document, _ in nearest] == [2, 3, 4, 5, 6]


@pytest.mark.parametrize("method", ["kea", "maui"])
def test_supervised_extractors_follow_their_labels(method):
    unseen = {"title": "heat mill", "abstract": "A study of costs and of the heat mill."}
    assert phrases(build_extractor(method, CORPUS)(unseen, top_k=1)) == ["heat mill"]
    relabelled = [document | {"keyphrases": ["cost"]} for document in CORPUS]
    assert phrases(build_extractor(method, relabelled)(unseen, top_k=1)) == ["costs"]


def test_a_training_document_does_not_see_its_own_labels():
    maui, passage = build_extractor("maui", CORPUS), Passage(CORPUS[0])
    own = np.array([key == ("heat", "pump") for key in passage.ngrams])
    in_use, in_training = maui.describe(passage), maui.describe(passage, own)
    assert (in_use["keyphraseness"][own], in_training["keyphraseness"][own]) == (1, 0)
    assert in_training["idf"][own] == pytest.approx(math.log(len(CORPUS) / 0.5))


@pytest.mark.parametrize(
    ("method", "corpus", "message"),
    [
        ("yake", None, "choose from tfidf"),
        ("tfidf", None, "no documents"),
        ("expandrank", [], "no documents"),
        ("tfidf", "corpus.jsonl", "list of documents"),
        ("textrank", ["tides"], "takes no corpus"),
        ("kea", ["tides"], "document 1 has no list of 'keyphrases'"),
        ("kea", [{"title": "tides", "keyphrases": "a;b"}], "no list"),
        ("maui", [{"title": "tides", "keyphrases": ["moon"]}], "0 of the 1 candidate"),
    ],
)
def test_an_unusable_corpus_is_explained(method, corpus, message):
    with pytest.raises(ValueError, match=message):
        build_extractor(method, corpus)

import math

import pytest
import toys

from keyphrase_hf.search.candidate import Candidate
from keyphrase_hf.search.ranking import (
    merge_windows,
    penalise_fragments,
    rank_phrases,
    rank_sequences,
)
from keyphrase_hf.search.word_speller import WordSpeller
from keyphrase_hf.text.matching import TextIndex, match_key
from keyphrase_hf.tokenization.whole_words import split_tokens


def beam(probability, text):
    return math.log(probability), [phrase.split() for phrase in text.split(";")]


def listed(candidates):
    return [(" ".join(c.words), pytest.approx(c.score)) for c in candidates]


def spell(phrase, source):
    speller = WordSpeller(toys.tokenizer().reader.read([source])[0])
    return speller.spell(Candidate(match_key(phrase), split_tokens(phrase), 1.0))


def test_algorithm_1_reads_beams_in_order_and_drops_repeats():
    beams = [beam(0.5, "heat pump; heat pumps; grid; heat pump"), beam(0.2, "wind; grids; sun")]
    assert listed(rank_sequences(beams)) == [
        ("heat pump", 0.5),
        ("grid", 0.5),
        ("wind", 0.2),
        ("sun", 0.2),
    ]


def test_spellings_of_a_phrase_add_up_and_short_phrases_pay():
    beams = [beam(0.3, "grid"), beam(0.2, "heat pump"), beam(0.15, "heat - pumps")]
    assert listed(rank_phrases(beams, 0.0)) == [("heat pump", 0.35), ("grid", 0.3)]
    assert listed(rank_phrases(beams, math.log(2))) == [("heat pump", 0.175), ("grid", 0.075)]


@pytest.mark.parametrize(
    ("source", "fragment"),
    [
        ("The heat pump of a house", False),
        ("A solar heat pump", True),
        ("Heat pump-driven cooling", True),
        ("Solar\nheat pumps", True),
        ("Solar (heat pump) design", False),
        ("A solar heat pump, or any heat pump", False),
        ({"title": "Heat pumps", "abstract": "Houses need them."}, False),
        ({"title": "Houses", "abstract": "Heat pumps."}, False),
        ("Solar design", False),  # absent
    ],
)
def test_a_phrase_that_never_stands_alone_pays(source, fragment):
    candidates = rank_phrases([beam(0.3, "heat pump"), beam(0.2, "grid")], 0.0)
    expected = [("grid", 0.2), ("heat pump", 0.15)] if fragment else listed(candidates)
    assert listed(penalise_fragments(candidates, TextIndex(source), math.log(2))) == expected


def test_a_phrase_keeps_its_best_window():
    windows = [rank_sequences([beam(0.3, "a"), beam(0.1, "b")]), rank_sequences([beam(0.4, "b")])]
    assert listed(merge_windows(windows)) == [("b", 0.4), ("a", 0.3)]


@pytest.mark.parametrize(
    ("phrase", "text", "expected"),
    [
        ("mrna delivery", "mRNA delivery with CRISPR-Cas9", "mRNA delivery"),
        ("crispr cas9", "mRNA delivery with CRISPR-Cas9", "CRISPR-Cas9"),
        ("battery", "Batteries for 802.11 sensors in 2031", "Batteries"),
        ("802.11 sensor", "Batteries for 802.11 sensors in 2031", "802.11 sensors"),
        ("c++", "C, or low-rank updates in C++ for R&D", "C++"),
        ("r&d", "Low-rank updates in C++ for R&D", "R&D"),
        ("graph cuts", "Café data: (graph  cuts).", "graph  cuts"),
        ("graph cuts", "İİİ graph cuts", "graph cuts"),
        ("parkinson's disease", "On Parkinson’s disease", "Parkinson’s disease"),
        ("heat pump (hp)", "A heat pump (HP) runs", "heat pump (HP)"),
        ("heat pump", "Heat Pump design: a heat pump", "heat pump"),
        ("हिन्दी", "यह हिन्दी है", "हिन्दी"),
    ],
)
def test_a_present_phrase_is_a_slice_of_the_source(phrase, text, expected):
    found = spell(phrase, text)
    assert found["present"] and found["phrase"] == expected
    assert {text[start:end] for start, end in found["spans"]} == {expected}


def test_an_absent_phrase_has_no_span_and_keeps_acronyms():
    found = spell("mrna - based vaccine", "Delivery of mRNA")
    assert found == {"phrase": "mRNA-based vaccine", "score": 1.0, "present": False, "spans": []}


@pytest.mark.parametrize("phrase", ["of the", "2031", "heat pump", "grid grids", "-"])
def test_what_is_no_phrase_is_dropped(phrase):
    assert spell(phrase, "In 2031 one of the losses is heat. Pumps help.") is None


def test_a_word_said_three_times_is_no_phrase():
    assert spell("bora bora", "Bora Bora Bora") and not spell("bora bora bora", "Bora Bora Bora")


def test_presence_is_by_whole_stems_within_title_or_abstract():
    index = TextIndex({"title": "Smart grids", "abstract": "Control"})
    assert match_key("smart grid") in index
    assert match_key("art") not in index and match_key("grid control") not in index

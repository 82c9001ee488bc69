"""The selection, on rankings that are made up."""

import re

import piece_toys
import pytest
from hypothesis import given
from hypothesis import strategies as st

from keyphrase_hf.schema.options import Options
from keyphrase_hf.search.candidate import Candidate
from keyphrase_hf.search.selection import select
from keyphrase_hf.search.text_speller import TextSpeller
from keyphrase_hf.text.acronyms import find_acronyms

READER = piece_toys.reader()
CANCER = "Colorectal cancer surgery. Cancer returns, and tumor DNA shows colorectal cancer early."


def selected(text, scores, bars=None, **options):
    speller = TextSpeller(READER.read([text], "en")[0], READER)
    ranked = [Candidate(speller.key(p), [p], s, (bars or {}).get(p, 0)) for p, s in scores.items()]
    found = select(ranked, speller, Options.of(**{"diversity": 0.75} | options))
    return {keyphrase["phrase"].lower(): round(keyphrase["score"], 4) for keyphrase in found}


def test_no_diversity_is_the_plain_ranking():
    scores = {"colorectal cancer": 0.4, "cancer": 0.2, "colorectal": 0.1}
    assert selected(CANCER, scores, diversity=0) == scores


def test_a_part_falls_if_it_is_used_alone_and_goes_if_not():
    scores = {"colorectal cancer": 0.4, "cancer": 0.2, "colorectal": 0.15, "surgery": 0.1}
    found = selected(CANCER, scores)
    assert list(found.items()) == [("colorectal cancer", 0.4), ("surgery", 0.1), ("cancer", 0.05)]
    assert list(selected(CANCER, scores, diversity=1)) == ["colorectal cancer", "surgery"]


def test_the_parts_of_a_banned_phrase_do_not_take_its_place():
    scores = {"colorectal cancer": 0.4, "colorectal": 0.2, "surgery": 0.1}
    assert list(selected(CANCER, scores, banned="Colorectal Cancers")) == ["surgery"]
    assert list(selected(CANCER, scores, max_words=1)) == ["colorectal", "surgery"]


@pytest.mark.parametrize(
    "text", ["Chronic kidney disease (CKD) in farms. CKD", "CKD is chronic kidney disease"]
)
def test_an_acronym_and_its_long_form_are_one_entry(text):
    scores = {"chronic kidney disease": 0.3, "ckd": 0.25, "kidney": 0.1}
    assert selected(text, scores) == {"chronic kidney disease": 0.3}
    assert selected(text, {"ckd": 0.4, "chronic kidney disease": 0.3}) == {"ckd": 0.4}


def test_one_phrase_in_two_spellings_is_one_entry():
    assert selected("Hong Kong or HongKong", {"hong kong": 0.3, "hongkong": 0.2}) == {
        "hong kong": 0.3
    }


def test_a_phrase_that_crosses_a_chosen_one_falls():
    scores = {"colorectal cancer": 0.4, "cancer surgery": 0.2}
    assert selected(CANCER, scores) == {"colorectal cancer": 0.4, "cancer surgery": 0.05}


def test_min_score_cuts_by_the_score_that_is_shown():
    scores = {"colorectal cancer": 0.4, "cancer": 0.2, "surgery": 0.1, "tumor dna": 0.09}
    assert list(selected(CANCER, scores, min_score=0.1)) == ["colorectal cancer", "surgery"]


def test_a_phrase_under_its_bar_is_only_in_a_long_list():
    words = [f"term{letter}" for letter in "abcdefghijkl"]
    text, scores = ", ".join(words), {"oncology": 0.1} | dict.fromkeys(words, 0.05)
    found = selected(text, scores, bars={"oncology": 0.2}, top_k=12)
    assert list(found.items())[9:] == [("termj", 0.05), ("oncology", 0.05), ("termk", 0.05)]
    few = {"surgery": 0.4, "oncology": 0.1}
    assert selected(CANCER, few, bars={"oncology": 0.2, "surgery": 0.5}) == {}
    assert selected(CANCER, few, bars={"oncology": 0.2}, top_k=None) == few
    assert selected(CANCER, few, bars={"oncology": 0.1}) == few


def test_a_word_that_only_looks_like_initials_stays():
    scores = {"cat": 0.3, "computer aided translation": 0.2}
    assert selected("A cat, and computer aided translation", scores) == scores


@given(st.permutations(re.findall(r"\w+", CANCER.lower())), st.floats(0, 1), st.integers(1, 5))
def test_a_short_list_starts_a_longer_one_and_no_score_rises(words, diversity, top_k):
    phrases = dict.fromkeys(" ".join(words[i : i + n]) for i in range(8) for n in (2, 1, 3))
    scores = {phrase: 0.3 / rank for rank, phrase in enumerate(phrases, start=1)}
    every = list(selected(CANCER, scores, diversity=diversity, top_k=None).items())
    assert list(selected(CANCER, scores, diversity=diversity, top_k=top_k).items()) == every[:top_k]
    assert [score for _, score in every] == sorted((score for _, score in every), reverse=True)


@pytest.mark.parametrize(
    ("text", "acronyms"),
    [
        ("We use wireless sensor networks (WSNs).", {"WSNs": "wireless sensor networks"}),
        ("The quality of service (QoS; see below)", {"QoS": "quality of service"}),
        ("With circulating tumor DNA (ctDNA)", {"ctDNA": "circulating tumor DNA"}),
        ("An ICU (intensive care unit) bed", {"ICU": "intensive care unit"}),
        ("word sense disambiguation ( wsd )", {"wsd": "word sense disambiguation"}),
        ("Structural health monitoring (WSNs)", {}),
        ("It rose in most patients (men) by half (2019).", {}),
    ],
)
def test_acronyms(text, acronyms):
    assert find_acronyms(text) == acronyms


class FormSpeller(TextSpeller):
    """Takes off a Hebrew preposition, which no stemmer does."""

    def spell(self, candidate):
        keyphrase = super().spell(candidate)
        return keyphrase | {"phrase": keyphrase["phrase"].removeprefix("ב")}


@pytest.mark.parametrize(
    ("banned", "phrases"), [((), ["גרמניה", "צרפת"]), ("גרמניה", ["צרפת"]), ("בצרפת", ["גרמניה"])]
)
def test_a_dictionary_form_is_listed_once_and_can_be_banned(banned, phrases):
    speller = FormSpeller(READER.read(["בגרמניה, בצרפת, גרמניה"], "und")[0], READER)
    ranked = [Candidate((word,), [word], 0.3) for word in speller.read.words]
    found = select(ranked, speller, Options.of(banned=banned))
    assert [keyphrase["phrase"] for keyphrase in found] == phrases

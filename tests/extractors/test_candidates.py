import re
import sys
from types import SimpleNamespace

import pytest

from keyphrase_hf.extractors import build_extractor
from keyphrase_hf.extractors.candidates import Passage


def chunks(source):
    passage = Passage(source)
    return [passage.spell(places)[0] for places in passage.chunks.values()]


@pytest.mark.parametrize(
    "term",
    [
        *["C++", "C++11", "C#", "R&D", "low-rank", "CRISPR-Cas9", "mRNA", "TCP/IP", "Node.js"],
        *["ASP.NET", "802.11 sensors", "CD4+ T cells", "Parkinson’s disease", "type 2 diabetes"],
        *["state-of-the-art", "Réseaux bayésiens", "cafe\u0301", "图神经网络", "हिन्दी", "İstanbul"],
    ],
)
def test_terms_stay_whole(term):
    assert chunks(f"On ({term}), and on {term}.") == [term]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("drug abuse.Tidal turbines", ["drug abuse", "Tidal turbines"]),
        ("<digit> sensors in 2031, e.g. 12 buoys at 0.5", ["sensors", "buoys"]),
        (r"\emph{graph cuts} in $O(n \log n)$, https://example.org/x", ["graph cuts"]),
        ("We cool the heat pumps quickly and we don't", ["heat pumps"]),
        ("heat pumps installed", ["heat pumps"]),
        ("anomaly detection, supply chains", ["anomaly detection", "supply chains"]),
        ({"title": "Heat", "abstract": "pumps"}, ["Heat", "pumps"]),
        ("Wave power\nTidal\nturbines\n\nblades", ["Wave power", "Tidal\nturbines", "blades"]),
        ("tidal turbines, tidal\nturbines", ["tidal turbines"]),
        ("Heat Pumps, or heat pumps", ["heat pumps"]),
    ],
)
def test_where_phrases_end(source, expected):
    assert chunks(source) == expected


def test_ngrams_are_the_noun_phrases_within_chunks():
    passage = Passage("distributed heat pump control of grids")
    assert [passage.spell(places)[0] for places in passage.ngrams.values()] == [
        *["distributed heat", "distributed heat pump", "heat", "heat pump", "heat pump control"],
        *["pump", "pump control", "control", "grids"],
    ]


def fake_spacy(tags):
    def tag(text):
        def char_span(start, end, alignment_mode):
            return [
                SimpleNamespace(pos_=tags[word]) for word in re.findall(r"\w+", text[start:end])
            ]

        return SimpleNamespace(char_span=char_span, has_annotation=lambda name: bool(tags))

    return SimpleNamespace(load=lambda name, exclude: tag)


def test_a_tagger_decides_what_is_a_noun_phrase(monkeypatch):
    text = "low-rank updates keep models small"
    tags = {"low": "ADJ", "rank": "NOUN", "updates": "NOUN", "keep": "VERB", "models": "NOUN"}
    monkeypatch.setitem(sys.modules, "spacy", fake_spacy(tags | {"small": "ADJ"}))
    found = build_extractor("textrank", tagger="tiny")(text)
    assert [each["phrase"] for each in found] == ["low-rank updates", "models"]


def test_an_unusable_tagger_is_explained(monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", fake_spacy({}))
    with pytest.raises(ValueError, match="does not tag"):
        build_extractor("textrank", tagger="blank")
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(ImportError, match=r"pip install \"\.\[tagger\]\""):
        build_extractor("textrank", tagger="en_core_web_sm")

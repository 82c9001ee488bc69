"""Indexing with a controlled vocabulary, by the bundled model."""

import json
import pickle

import pytest
from processes import ROOT, python

from keyphrase_hf import find_keyphrases
from keyphrase_hf.cli.main import main
from keyphrase_hf.schema.vocabulary import Vocabulary, open_vocabulary

TABLE = """id,label_en,label_es,alt_en,related,deprecated
1,Maize,Maíz,Corn,,
2,Mercury (planet),,,Orbits,
3,Mercury (metal),,,,
4,Orbits,,,,
5,Drought,Sequía,,,
6,Dry spells,,,,true
7,Crop yield,,,,
8,Medieval poetry,,,,
9,Bank,,,,
10,Bank,,,Rivers,
11,Rivers,,,,
"""
FARM = "Droughts and dry spells cut the yield of corn, the main crop of the region's small farms."


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    path = tmp_path_factory.mktemp("concepts") / "terms.csv"
    path.write_text(TABLE, encoding="utf-8")
    return path


def by_id(text, vocabulary, **options):
    return {k["concept"]: k for k in find_keyphrases(text, vocabulary=vocabulary, **options)}


def test_every_result_is_a_concept(table):
    found = by_id(FARM, table)
    assert {id: (k["phrase"], [FARM[a:b] for a, b in k["spans"]]) for id, k in found.items()} == {
        "1": ("Maize", ["corn"]),
        "5": ("Drought", ["Droughts"]),
        "7": ("Crop yield", []),
    }
    assert [k["present"] for k in found.values()] == [id != "7" for id in found]
    scores = [k["score"] for k in found.values()]
    assert scores == sorted(scores, reverse=True) and 0 < scores[-1] < scores[0] < 1


def test_the_label_is_in_the_language_of_the_document(table):
    found = by_id("La sequía reduce la cosecha de maíz en las granjas de la región.", table)
    assert {k["phrase"] for k in found.values() if k["present"]} == {"Maíz", "Sequía"}


def test_links_and_qualifiers_tell_namesakes_apart(table):
    assert [i for i in by_id("The bank of the river gave way.", table) if i != "11"] == ["10", "9"]
    found = by_id("The orbit of Mercury, the smallest planet.", table)
    assert found["2"]["score"] > found["3"]["score"]


@pytest.mark.parametrize(
    ("term", "text", "named"),
    [
        ("optimisation", "Shape optimization of wings", "optimization"),
        ("Female labor", "Trends in female labour", "female labour"),
        ("Mice", "A study of the mouse", "mouse"),
        ("Stress, Physiological", "Signs of physiological stress", "physiological stress"),
        ("low-rank matrices", "We fit a low rank matrix", "low rank matrix"),
        ("C++", "We compare C with C++ here", "C++"),
        ("WHO", "Those who work at the WHO", "WHO"),
        ("AIDS", "The price of hearing aids", None),
        ("Aid", "The spread of AIDS in towns", None),
        ("SAR", "The spread of SARS in towns", None),
        ("ICU", "Care in two ICUs", "ICUs"),
        ("Hospitality", "Beds in hospitals", None),
        ("Securities", "The security of a network", None),
        ("Healthcare", "The cost of health care", "health care"),
        ("data sets", "We share two datasets", "datasets"),
        ("Information", "Geese fly in formation", None),
        ("Horns", "A beetle that was named by Horn in 1880", None),
        ("Quebec", "The forests of Québec in winter", "Québec"),
        ("Cyclin G", "The joy of cycling", None),
        ("Vitamin A", "Which is the vitamin a child in Peru needs?", None),
        ("Cr(VI)", "Water with Cr(VI) in it", "Cr(VI)"),
        ("Chromium (VI)", "Steel with chromium in it", None),
        ("IL-1 beta", "Levels of IL-1β fell", "IL-1β"),
        ("Steuern", "Wir steuern das Schiff in den Hafen.", None),
        ("الزراعة", "تهتم هذه الدراسة بالزراعة في مصر", "بالزراعة"),
        ("RICE CULTURE", "The history of rice culture", "rice culture"),
        ("heat pump", "We lose heat. Pumps fail.", None),
        ("Wages, prices and jobs", "On wages, prices and jobs", "wages, prices and jobs"),
        ("神经网络", "本文研究神经网络的训练方法", "神经网络"),
    ],
)
def test_what_names_a_concept(term, text, named):
    found = find_keyphrases(text, vocabulary=[term], present_only=True)
    assert [text[a:b] for k in found for a, b in k["spans"]] == ([named] if named else [])


def test_a_qualified_label_is_present_only_in_its_own_sense(table):
    found = by_id("Mercury has the shortest orbit of all that go round the sun.", table)
    assert found["2"]["present"] and not found.get("3", {}).get("present")


@pytest.mark.parametrize(
    ("text", "terms", "never"),
    [
        ("communication in universities", "Communication", "Communism; Communities; Universe"),
        ("vitamin A deficiency", "Vitamin A", "Vitamin D; Vitamin D deficiency; Vitamin B12"),
        ("Oryza sativa", "Oryza", "Oryza glaberrima"),
        ("vitamin C", "Adults", "Vitamin A; Vitamin D"),
        ("type 1 diabetes", "Diabetes, Type 1", "Diabetes, Type 2"),
        ("acute myeloid leukemia", "Acute myeloid leukemia", "Chronic myeloid leukemia"),
    ],
)
def test_no_guess_rests_on_a_stem_or_a_siblings_words(text, terms, never):
    text = f"A study of {text}. We followed 2 groups of adults for a year, and measured {text}."
    assert by_id(text, [terms, *never.split("; ")]).keys() == {terms}


def test_a_qualified_label_gives_way_to_a_plain_one():
    terms = ["Germany (until 1945)", "Germany"]
    assert list(by_id("Banks in Germany", terms, present_only=True)) == ["Germany"]


@pytest.mark.parametrize("text", ["", "the of", "Compilers inline small functions to save a call."])
def test_an_unrelated_text_has_no_concept(table, text):
    assert find_keyphrases(text, vocabulary=table) == []


def test_the_limits_hold(table):
    every = list(by_id(FARM, table))
    assert list(by_id(FARM, table, top_k=2)) == every[:2]
    for limit in ({"present_only": True}, {"max_words": 1}, {"banned": ["crop yields"]}):
        assert by_id(FARM, table, **limit).keys() == {"1", "5"}
    assert by_id(FARM, table, banned=["corn", "5"]).keys() == {"7"}


def test_diversity_drops_a_concept_inside_another():
    text, terms = "Heat pumps warm homes. A heat pump is cheap.", ["heat pump", "pump"]
    assert list(by_id(text, terms)) == terms
    assert list(by_id(text, terms, diversity=1)) == terms[:1]


def test_indexed_documents_vote(table, caplog):
    train = [
        {"title": "Droughts cut the yield of corn on small farms", "keyphrases": ["<11>", "corn"]},
        {"title": "The verse of Chaucer", "keyphrases": ["MEDIEVAL POETRY", "sonnets"]},
    ]
    assert by_id(FARM, table, train=train).keys() - by_id(FARM, table).keys() == {"11"}
    assert "1 of the training documents' 4 terms are not in the vocabulary" in caplog.text


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"vocabulary": []}, ValueError, "no concept"),
        ({"vocabulary": ["a", 1]}, TypeError, "must be strings"),
        ({"vocabulary": {"a": "b"}}, TypeError, "list of terms"),
        ({"vocabulary": "missing.ttl"}, FileNotFoundError, "missing.ttl"),
        ({"encoder": "minilm"}, ValueError, "needs a vocabulary"),
        ({"train": [{"title": "a", "keyphrases": "b"}]}, TypeError, "must be lists"),
        ({"vocabulary": ["a"], "train": [{"title": "a"}]}, ValueError, "No keyphrase"),
        ({"vocabulary": ["a"], "train": []}, ValueError, "No keyphrase"),
    ],
)
def test_bad_options_are_refused(options, error, message):
    with pytest.raises(error, match=message):
        find_keyphrases(FARM, **options)


def test_a_file_is_read_again_only_when_it_changes(tmp_path):
    path = tmp_path / "terms.txt"
    path.write_text("corn\n", encoding="utf-8")
    assert open_vocabulary(path) is open_vocabulary(str(path))
    path.write_text("drought\n", encoding="utf-8")
    assert list(by_id(FARM, path)) == ["drought"]


def test_processes_get_the_vocabulary_once(table, monkeypatch, tmp_path):
    vocabulary = pickle.loads(pickle.dumps(open_vocabulary(table)))  # as a spawned one does
    alone = find_keyphrases([FARM] * 6, vocabulary=vocabulary, batch_size=1)
    sent = []
    monkeypatch.setattr(Vocabulary, "__getstate__", lambda v: sent.append(v) or vars(v), False)
    monkeypatch.setattr("keyphrase_hf.schema.sources.CHUNK", 1)
    assert find_keyphrases([FARM] * 6, vocabulary=vocabulary, batch_size=1, jobs=2) == alone
    assert len(sent) <= 2


def test_it_needs_no_torch(table):
    code = (
        f"import sys, keyphrase_hf as k; k.find_keyphrases('Corn', vocabulary={str(table)!r});"
        "print(sorted({'torch', 'transformers'} & set(sys.modules)))"
    )
    assert python("-c", code, cwd=ROOT).strip() == "[]"


def test_the_commands(table, tmp_path, capsys):
    gold = tmp_path / "gold.jsonl"
    row = {"id": "a", "title": "", "abstract": FARM, "keyphrases": ["Drought", "Rivers"]}
    gold.write_text(json.dumps(row), encoding="utf-8")

    def run(command, *flags):
        assert main([command, str(gold), "--vocabulary", str(table), *flags]) == 0
        return json.loads(capsys.readouterr().out)

    assert {k["concept"] for k in run("generate")["keyphrases"]} == {"1", "5", "7"}
    assert run("evaluate", "--json")["absent_r@10"] == 0
    assert run("evaluate", "--json", "--train", str(gold))["absent_r@10"] == 1


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--vocabulary", "TABLE", "--method", "tfidf"], "--vocabulary cannot be used"),
        (["--vocabulary", "TABLE", "-o", "TABLE"], "terms.csv"),
        (["--encoder", "minilm"], "unless with --vocabulary"),
    ],
)
def test_the_command_refuses(table, flags, message, capsys):
    flags = [str(table) if flag == "TABLE" else flag for flag in flags]
    assert main(["generate", "--text", FARM, *flags]) != 0
    assert message in capsys.readouterr().err
    assert table.read_text(encoding="utf-8") == TABLE


@pytest.mark.parametrize(("text", "named"), [("Post-harvest loss", False), ("A fence post", True)])
def test_a_prefix_names_no_concept(text, named):
    assert any(k["present"] for k in find_keyphrases(text, vocabulary=["posts"])) == named

"""Texts whose language is in doubt, or is not the labels'."""

import numpy as np
import pytest

from keyphrase_hf import find_keyphrases
from keyphrase_hf.cli.main import main
from keyphrase_hf.indexing.meanings import open_encoder
from keyphrase_hf.schema.file_readers import FILE_READERS

TABLE = """id,label_en,label_de,label_fi,label_sma
1,Floods,Hochwasser,tulvat,
2,Danes,Dänen,tanskalaiset,
3,Minimum wage,Mindestlohn,vähimmäispalkka,
4,Big data,Big Data,massadata,
5,Reindeer,Rentier,porot,bovtse
6,Poison,Gift,myrkyt,
"""
POLISH = "Dane pokazują, że płaca minimalna w Polsce rośnie szybciej niż ceny, a big data to moda."


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    path = tmp_path_factory.mktemp("languages") / "terms.csv"
    path.write_text(TABLE, encoding="utf-8")
    return path


def phrases(text, **options):
    return [keyphrase["phrase"] for keyphrase in find_keyphrases(text, **options)]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Hochwasser in Regensburg", ["Hochwasser"]),
        ("Tulvat ja sateet", ["tulvat"]),
        ("Rio de Janeiro floods", ["Floods"]),
        ("Bovtse", ["bovtse"]),
        ("The gift of a friend to the town", []),
        ("Dane o bezrobociu w Polsce", []),
    ],
)
def test_a_short_text_is_matched_in_each_language_that_it_could_be_in(table, text, found):
    assert phrases(text, vocabulary=table) == found


def test_a_stated_language_holds(table):
    assert phrases("Hochwasser in Regensburg", vocabulary=table, language="en") == []


@pytest.mark.parametrize("jobs", [1, 2])
def test_look_alikes_name_nothing_and_the_run_says_so_once(table, caplog, monkeypatch, jobs):
    monkeypatch.setattr("keyphrase_hf.schema.sources.CHUNK", 1)
    spanish = "La poison de los danes es una broma que se cuenta en el norte."
    lists = find_keyphrases([POLISH, "Floods", spanish, POLISH], vocabulary=table, jobs=jobs)
    assert [[k["concept"] for k in found] for found in lists] == [["4"], ["1"], [], ["4"]]
    assert {type(found) for found in lists} == {list}
    (message,) = caplog.messages
    assert "3 of 4" in message and "(pl: 2, es: 1)" in message and "--encoder" in message


def test_a_few_labels_in_a_language_lend_it_no_look_alikes(tmp_path):
    path = tmp_path / "terms.csv"
    path.write_text("id,label_en,label_pl\n1,Danes,\n2,Prices,ceny\n3,Tax,\n", encoding="utf-8")
    assert phrases(POLISH, vocabulary=path) == ["ceny"]


class Dictionary:
    """Stands in for an encoder: it knows one phrase in two languages."""

    def __init__(self):
        self.labels_encoded = 0

    def __call__(self, texts, unknown=1):
        known = [text.lower() in ("płaca minimalna", "minimum wage") for text in texts]
        return np.eye(3, dtype=np.float32)[np.where(known, 0, unknown)]

    def of_labels(self, labels):
        self.labels_encoded += 1
        return self(labels, unknown=2)


def test_an_encoder_matches_across_languages(table, monkeypatch, caplog, capsys):
    encoder = Dictionary()
    monkeypatch.setitem(FILE_READERS, "encoder", lambda name: encoder)
    open_encoder.cache_clear()
    text = "Czy płaca minimalna w Polsce jest za niska? Płaca minimalna rośnie co roku."
    for each in (text, "płaca minimalna"):
        first = find_keyphrases(each, vocabulary=table, encoder="dictionary")[0]
        assert (first["phrase"], first["present"]) == ("Minimum wage", False)
    assert encoder.labels_encoded == 1 and not caplog.messages
    assert find_keyphrases("", vocabulary=table, encoder="dictionary") == []
    flags = ["--vocabulary", str(table), "--encoder", "dictionary"]
    assert main(["generate", "--text", text, *flags]) == 0
    assert "Minimum wage" in capsys.readouterr().out


def test_an_encoder_needs_a_vocabulary():
    with pytest.raises(ValueError, match="encoder needs a vocabulary"):
        find_keyphrases("Floods", encoder="any")

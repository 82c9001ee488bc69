"""Faults that users of similar tools report, held against the bundled model's default lists."""

import re

import datasets
import pandas as pd
import pytest
from processes import ROOT

from keyphrase_hf import find_keyphrases, read_documents

TIDES = next(iter(read_documents(ROOT / "examples" / "abstracts.jsonl")))


def phrases(source, **options):
    return [found["phrase"].lower() for found in find_keyphrases(source, **options)]


def missed(*case):
    """The reader offers the phrase, but the bundled model prefers a shorter or a longer one."""
    return pytest.param(*case, marks=pytest.mark.xfail(strict=True))


@pytest.mark.parametrize(
    ("text", "wanted", "unwanted"),
    [
        (
            "Circulating tumor DNA predicts recurrence of colorectal cancer. Circulating tumor DNA "
            "was measured after surgery for colorectal cancer.",
            ["circulating tumor dna", "colorectal cancer"],
            "^(tumor dna|tumor|cancer)$",
        ),
        (
            "Chronic kidney disease (CKD) in farm workers. We followed CKD in 300 workers.",
            ["chronic kidney disease"],
            "ckd",
        ),
        (
            "Wireless sensor networks (WSNs) for bridges. Structural health monitoring (SHM) with "
            "WSNs cuts cost.",
            ["structural health monitoring"],
            r"monitoring \W?wsn|[()]",
        ),
        (
            "Non-small-cell lung cancer and anti-PD-1 therapy, with few peer-to-peer referrals.",
            ["non-small-cell lung cancer"],
            "peer-to-cell|anti-small|^(peer-to|to-peer|small-cell|non)$",
        ),
        (
            "Se evaluó la calidad del sueño y la fatiga de las enfermeras.",
            ["calidad del sueño", "fatiga", "enfermeras"],
            r"^(se|las?|del?|y)\b|\b(las?|del?|y)$",
        ),
        ("मशीन लर्निंग से फसल रोग की पहचान", ["मशीन लर्निंग"], "[a-z]|^(से|की)|(से|की)$"),
        ("The ferry can't dock, and the crew won't sail.", ["ferry"], r"\b(t|can|won)\b"),
        ("The ferry can’t dock, and the crew won’t sail.", ["ferry"], r"\b(t|can|won)\b"),
        (
            "We study photo-\nsynthesis. The chloro-\nphyll falls, and chlorophyll recovers.",
            ["photosynthesis", "chlorophyll"],
            "\n|-|^synthesis",
        ),
        ("Winter wheat--unlike maize--needs frost.", ["winter wheat", "maize"], "-"),
        ("From Java to .NET and C#. We compare C++ with C#.", [".net", "c#", "c++"], "^(net|c)$"),
        (
            "For boiler repair write to help@example.org, or call 555-0142.",
            ["boiler repair"],
            r"org|example|help|\d",
        ),
        ("WHO guidance on IT security in US hospitals. The WHO advises.", ["who guidance"], "^the"),
        missed("WHO guidance on IT security in US hospitals. The WHO advises.", ["who"], "^the"),
        (
            "An oil spill closed the port, Dana Reyes said. It reached two beaches, Reyes said.",
            ["oil spill", "dana reyes"],
            "said",
        ),
        (f"A heat pump and {'x' * 1_000_000}", ["heat pump"], "xx"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_lists(text, wanted, unwanted):
    found = phrases(text)
    assert set(wanted) <= set(found)
    assert [phrase for phrase in found if re.search(unwanted, phrase)] == []


@pytest.mark.parametrize(
    "text",
    [
        "The boiler in the cellar is leaking again, and the plumber cannot come until Monday.",
        "Der Kessel im Keller ist wieder undicht, und der Klempner kann erst am Montag kommen.",
        "तहखाने का बॉयलर फिर से टपक रहा है और मिस्त्री सोमवार तक नहीं आ सकता है।",
        "หม้อต้มน้ำในห้องใต้ดินรั่วอีกแล้วและช่างประปาจะมาได้ในวันจันทร์",
    ],
)
def test_no_label_is_recited(text):
    found = find_keyphrases(text)
    assert found and all(keyphrase["present"] for keyphrase in found)


def test_a_span_covers_a_broken_word():
    text = "We study photo-\nsynthesis."
    (found,) = [k for k in find_keyphrases(text) if k["phrase"] == "photosynthesis"]
    assert [text[start:end] for start, end in found["spans"]] == ["photo-\nsynthesis"]


def test_rows_are_matched_as_in_files():
    title, abstract = TIDES["title"], TIDES["abstract"]
    both, alone = find_keyphrases(TIDES), find_keyphrases({"title": title})
    assert find_keyphrases({"Title": title, "abstract": abstract}) == both
    assert find_keyphrases({"title": title, "abstract": float("nan")}) == alone
    columns = {"Article Title": [title, title], "Abstract": [abstract, None], "Year": [1, 2]}
    expected = find_keyphrases([TIDES, {"title": title}])
    for table in (pd.DataFrame(columns), datasets.Dataset.from_dict(columns)):
        assert find_keyphrases(table) == expected
    assert find_keyphrases(pd.DataFrame(columns)["Abstract"])[1] == []


def test_a_files_name_is_warned_of():
    with pytest.warns(UserWarning, match="read_documents"):
        find_keyphrases(str(ROOT / "examples" / "abstracts.jsonl"))


def test_only_a_papers_matter_counts():
    page = "\n".join([TIDES["abstract"], "Journal of Quantum Basket Weaving, page {}", ""])
    paper = (
        "© 2021 Zorblax Publishing House. This article is licensed under a Creative Commons "
        "Attribution License.\n"
        + "".join(
            page.replace("Tidal", word).format(n) for n, word in enumerate(["Tidal", "A", "B"])
        )
        + "Acknowledgements\nWe thank the Vantrix Foundation.\nReferences\n"
        + "Quillotrope, A. Neural machine translation. In Machine Translation.\n" * 2
    )
    found = " ".join(phrases({"title": TIDES["title"], "abstract": paper}, top_k=None))
    assert "tidal" in found
    assert not re.search("zorblax|commons|basket|vantrix|quillotrope|translation", found)


def test_style_and_language_are_obeyed():
    lists = [phrases(TIDES, style=style) for style in (None, "author", "indexer")]
    words = [len(" ".join(found).split()) for found in lists]
    assert words[2] > words[1]  # indexers write longer terms
    assert "la fatiga" not in phrases("la fatiga", language="es")
    with pytest.raises(ValueError, match="'author', 'indexer', 'tags'"):
        phrases("", style="web")
    with pytest.raises(ValueError, match="Unknown language 'english'"):
        find_keyphrases(iter([]), language="english")

import random
from pathlib import Path

import networkx as nx
import pytest
from sample_review import REVIEW

from keyphrase_hf import map_keyphrases
from keyphrase_hf.collection.map.trends import Timeline

WORDS = [a + b + c for a in "bdgkmpt" for b in ("alo", "eru", "ini") for c in "nrxl"]


def test_three_unrelated_papers_are_three_themes():
    found = map_keyphrases(Path(__file__).parents[3] / "examples" / "abstracts.jsonl")
    themes = {row["phrase"]: row["theme"] for row in found["phrases"]}
    assert len(found["themes"]) == len({paper["theme"] for paper in found["documents"]}) == 3
    for paper in found["documents"]:
        assert {themes[phrase] for phrase in paper["phrases"]} - {None} == {paper["theme"]}


@pytest.mark.parametrize("papers", [2, 3, 5, 8, 15, 30, 60])
@pytest.mark.parametrize("each", [2, 6])
def test_shared_papers_tie_each_theme_together(papers, each):
    chance = random.Random(papers)
    rows = [
        {"title": " ".join(chance.sample(WORDS, 9)), "keyphrases": chance.sample(WORDS, each)}
        for _ in range(papers)
    ]
    found = map_keyphrases(rows, phrases="own")
    links = nx.Graph((link["source"], link["target"]) for link in found["links"])
    assert found["themes"]
    for theme in found["themes"]:
        phrases = [row["phrase"] for row in found["phrases"] if row["theme"] == theme["theme"]]
        assert set(phrases) <= set(links) and nx.is_connected(links.subgraph(phrases))
        assert nx.is_connected(links.subgraph(theme["name"].split(" · ")))
    sizes = [theme["main_theme_of"] for theme in found["themes"]]
    assert sizes == sorted(sizes, reverse=True) and sizes[-1] > 0
    assert sum(sizes) == sum(paper["theme"] is not None for paper in found["documents"])


@pytest.mark.parametrize(
    ("title", "phrases", "like"),
    [
        ("Wheat in a dry year", ["durum"], "wheat"),
        ("A report", ["seabed habitats"], "seabed"),
        ("Nursing and sedation", [], "nursing"),
        ("Nursing and sedation", ["wheat", "sepsis"], "sepsis"),  # a tie
        ("Irrigation and drought", ["wheat", "sepsis"], "wheat"),
        ("Etruscan vases", ["pottery"], None),
    ],
)
def test_a_paper_that_its_phrases_do_not_place_joins_the_nearest_theme(title, phrases, like):
    found = map_keyphrases([*REVIEW, {"title": title, "keyphrases": phrases}], phrases="own")
    themes = {row["phrase"]: row["theme"] for row in found["phrases"]}
    assert found["documents"][-1]["theme"] == themes.get(like)


@pytest.mark.parametrize(
    "words", ["पानी खेती रोगी दवाई", "농업 토양 환자 병원", "น้ำท่วม ชาวนา ผู้ป่วย รักษา"]
)
def test_papers_in_other_scripts_join_the_nearest_theme(words):
    words = words.split()
    rows = [{"title": str(n), "keyphrases": words[n % 2 * 2 :][:2]} for n in range(20)]
    found = map_keyphrases([*rows, {"title": words[3]}], phrases="own")["documents"]
    assert found[-1]["theme"] == found[1]["theme"] != found[0]["theme"]


@pytest.mark.parametrize(
    ("years", "stray"),
    [
        ([2019, 2091], [2091]),
        ([*range(2010, 2021), 1912], [1912]),
        ([*range(1985, 1996), 2019], [2019]),
        ([*range(2000, 2021)] * 3 + [1902, 1909, 2091], [1902, 1909, 2091]),
        ([*range(2010, 2021)] * 9 + [1965, 1980, 1995], []),  # a field's slow start
        ([1700, 1760, 1820, 1890, 1950, 2010], []),
        ([1960, 1961, 1962, 2019, 2020, 2021], []),
    ],
)
def test_stray_years(years, stray):
    timeline = Timeline(years)
    kept = [year for year in years if year not in stray]
    assert timeline.stray_years == stray
    assert timeline.trend(range(len(years))).mean_year == round(sum(kept) / len(kept), 1)

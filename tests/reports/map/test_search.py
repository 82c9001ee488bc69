import random

import pytest
from selenium.webdriver import Keys

pytestmark = pytest.mark.usefixtures("no_errors")

# A title, what should find it and nothing else, and after a bar what should not find it.
TITLES = {
    "Sleep in the ICU": 'ICU; icu; ICUs; "in the ICU"; “the icu”; «in the»; slee* | "ICU sleep"',
    "Ventricular type I cutaneous signs": "ventric; type AND signs; zebra OR signs | ICU; icu",
    "COVID-19 and healthcare": "covid19; Covid 19; COVID–19; health care; health-care | covid-1",
    "Covid20 in health care homes": 'covid-20; covid 20; "healthcare homes" | covid2',
    "Adrenal imaging aims": "imag; aim | renal; aging; AI",
    "Parkinson’s disease network": '"parkinson disease"; Parkinson\'s; networks | "disease net"',
    "TNF-α after chemotherapy": "TNF alpha; tnfα; therapy | TNF beta",
    "Learning C++": "c++ | C#; C",
    "Die Straße in Łódź": "strasse; lodz; STRASSE",
    "L’eau et l’œuf": "eau; l'eau; oeuf",
    "Işık kirliliği İstanbul": "isik; ışık; istanbul",
    "Ο τουρισμός": "ΤΟΥΡΙΣΜΟΣ; τουρισμος",
    "Тёплый дом": "теплый | плый",
    "أمراض الأطفال في المدرسة": "امراض; أَمْرَاض; اطفال; الأمراض; المدرسه; أمـــراض | راض",
    "یادگیری ماشین ۱۴۰۰ کتاب‌ها": "يادگيري; 1400; كتابها; کتاب ها",
    "החִינּוּךְ בישראל": "חינוך; ישראל",
    "ज़मीन की कमी": "जमीन; कमी | काम",
    "基于深度学习的MRI诊断": "深度学习; MRI; ＭＲＩ; mri诊断 | 学深",
    "ガン検診": "がん; ｶﾞﾝ | カン",
    "인공지능의 미래": "인공지능; 인공 지능",
}
DOIS = ["10.1000/ab.1", "10.1000/ab.12", "10.1002/(SICI)1(2)3:4<5::AID>6;7"]
ROWS = [
    {"title": title, "keyphrases": ["tide", f"wave {n % 2}"], "doi": dict(enumerate(DOIS)).get(n)}
    for n, title in enumerate(TITLES)
]
ROWS[0]["keyphrases"] += ["Intensive care unit (ICU)"]
ROWS[1]["keyphrases"] += ["ventricular assist"]


def test_typing_enter_and_escape(page):
    page.one("#search").send_keys("TIDAL-turb")
    assert page.texts("#panel .chips bdi") == page.labels() == ["tidal turbine"]
    assert {title.split(" on ")[1] for title in page.texts("#panel .papers bdi")} == {
        "tidal turbine"
    }
    assert page.press(Keys.ENTER).text == "tidal turbine"
    page.one("#search").send_keys("zebra")
    assert page.texts("#panel h2") == ["Nothing matches"]
    page.press(Keys.ESCAPE)
    assert page.texts("#panel h2") == ["Themes"] and len(page.labels()) == 19


def test_titles_are_found_as_people_type_them(open_map):
    page, cases = open_map(ROWS), []
    for title, queries in TITLES.items():
        finding, _, missing = queries.partition(" | ")
        cases += [[query, title, True] for query in finding.split("; ")]
        cases += [[query, title, False] for query in missing.split("; ") if query]
    wrong = """return arguments[0].filter(([query, title, is]) =>
        search(query).papers.some(index => papers[index].title === title) !== is)"""
    assert page.browser.execute_script(wrong, cases) == []


def test_a_doi_in_any_dress_finds_its_paper_alone(open_map):
    page, titles = open_map(ROWS), list(TITLES)
    for query, number in {
        "https://doi.org/10.1000/AB.1": 0,
        "doi: 10.1000/ab.1.": 0,
        "https://publisher.example/doi/10.1000/ab.1/full?a=b": 0,
        "http://dx.doi.org/10.1000%2Fab.12": 1,
        "https://doi.org/10.1002/(SICI)1(2)3:4%3C5::AID%3E6;7": 2,
        "10.1002/": 2,
    }.items():
        assert page.search(query) == ([], [titles[number]])
    assert page.search("10.1000/ab.13") == ([], [])


def test_a_phrase_of_one_paper_is_found_with_its_paper(open_map):
    page = open_map(ROWS)
    assert page.search("icu")[0] == page.search('"care unit"')[0] == ["Intensive care unit (ICU)"]
    assert "wave 0" in page.labels()  # the map does not go blank
    page.click("#panel .chips button")
    page.browser.refresh()
    assert page.texts("#panel .papers bdi") == ["Sleep in the ICU"]
    assert "too few documents to be drawn" in page.one("#panel").text


def test_no_query_is_an_error(open_map):
    page, chance = open_map(ROWS), random.Random(0)
    pieces = [
        *"\\^$.*+?()[]{}|/-\"“'%# ",
        "%2",
        "a",
        "s",
        "1",
        "ال",
        "ً",
        "𝔸",
        "𠮷",
        " OR ",
        "10.1000/",
    ]
    queries = ["".join(chance.choices(pieces, k=chance.randint(1, 8))) for _ in range(300)]
    found = page.browser.execute_script("return arguments[0].map(q => search(q).papers)", queries)
    assert all(f == [] for q, f in zip(queries, found, strict=True) if not any(map(str.isalnum, q)))

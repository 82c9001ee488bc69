import random
import re

import pytest
from sample_review import REVIEW, TOPICS

pytestmark = pytest.mark.usefixtures("no_errors")

ROWS = [
    {"title": "The intensive care unit (ICU)", "keyphrases": ["intensive care unit", "sleep"]},
    {"title": "Noise", "keyphrases": ["Intensive-care unit", "intensive care units", "C++"]},
    {"title": "Kidneys", "keyphrases": ["chronic kidney disease (CKD)", "sleep", "25(OH)D"]},
    {"title": "Magnetic resonance imaging (MRI)", "keyphrases": ["MRI", "Crohn’s disease"]},
    {"title": "Ultrasound (US)", "keyphrases": ["ultrasound", "OMS (World Health Organization)"]},
    {"title": "Liraglutide (Lira)", "keyphrases": ["liraglutide", "hexavalent chromium (VI)"]},
]


def strings(page):
    """For PubMed and for Scopus."""
    if not page.boxes("#string"):
        page.click(".next summary")
    found = []
    for database in ("PubMed", "Scopus"):
        page.click(f"[value={database}]")
        found += page.each("#string", "e.value")
    return found


def test_a_phrase_gives_its_variants_and_acronyms(open_map):
    page = open_map(ROWS)
    for query, terms in {
        "ICU": ["intensive care unit", "intensive care units", "ICU"],
        "CKD": ["chronic kidney disease", "CKD"],
        "MRI": ["MRI", "Magnetic resonance imaging"],
        "ultrasound": ["ultrasound"],
        "liraglutide": ["liraglutide"],
        "OMS": ["OMS", "World Health Organization"],
        "chromium": ["hexavalent chromium VI"],
        "25": ["25 OH D"],
        "Crohn": ["Crohn's disease"],
    }.items():
        page.choose(query)
        assert strings(page) == [
            " OR ".join(f'"{term}"[tiab]' for term in terms),
            "TITLE-ABS-KEY(" + " OR ".join(f'"{term}"' for term in terms) + ")",
        ]
    page.choose("C++")
    assert strings(page)[1] == "TITLE-ABS-KEY({C++})"


def test_a_theme_gives_its_ticked_phrases_to_copy(page):
    page.choose("sepsis")
    page.click("#panel p button")
    assert set(re.findall('"(.+?)"', strings(page)[0])) == set(TOPICS["ward"])
    page.click(".ticks input")
    page.one("#copy").click()  # only a real click may copy
    [string] = page.each("#string", "e.value")
    assert set(TOPICS["ward"]) - set(re.findall('"(.+?)"', string)) == {page.texts(".ticks bdi")[0]}
    page.until(lambda: page.texts("#copy + .note") == ["Copied."])
    page.browser.execute_cdp_cmd(
        "Browser.grantPermissions", {"permissions": ["clipboardReadWrite"]}
    )
    assert page.browser.execute_script("return navigator.clipboard.readText()") == string


def test_picked_phrases_are_joined_by_or_or_and(open_map):
    page = open_map(ROWS)
    for query in ("sleep", "CKD"):
        page.choose(query)
        page.click("#pick")
    page.click("#my-search")
    assert strings(page)[1] == 'TITLE-ABS-KEY("sleep" OR "chronic kidney disease" OR "CKD")'
    assert len(page.texts("#panel .papers bdi")) == 2
    page.click("[value=AND]")
    assert strings(page)[0] == '"sleep"[tiab] AND ("chronic kidney disease"[tiab] OR "CKD"[tiab])'
    assert page.texts("#panel .papers bdi") == ["Kidneys"]
    page.click("[aria-label='Remove sleep']", "[aria-label^='Remove chronic']")
    assert page.texts("#panel h2, #my-search") == ["Themes"]


def test_no_phrase_becomes_syntax(open_map):
    chance = random.Random(0)
    pieces = [
        *"\"“”＂ʺ'()（）[]{}*?#+&|\\/:~- \n",
        "a",
        "é",
        "C",
        " OR ",
        " NOT ",
        "W/3",
        "[mh]",
        "1",
    ]
    lists = [
        [[{"terms": ["".join(chance.choices(pieces, k=8)), "x"]}] for _ in range(2)]
        for _ in range(300)
    ]
    script = "return arguments[0].map(lists => booleanString(lists, 'AND', arguments[1]))"
    page, words = open_map(REVIEW), r"(?:(?!\b(?:OR|NOT)\b|ʺ)[\w '-]|(?<=[aC])(?:#|\+\+))+"
    for database, term, whole in (
        ("PubMed", rf'"{words}"\[tiab\]', "%s"),
        ("Scopus", rf'(?:"{words}"|\{{{words}\}})', r"TITLE-ABS-KEY\(%s\)"),
    ):
        block = rf"(?:{term}|\({term} OR {term}\))"
        for string in page.browser.execute_script(script, lists, database):
            assert re.fullmatch(whole % f"{block} AND {block}", string)

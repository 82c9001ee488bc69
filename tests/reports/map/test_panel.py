import pytest
from sample_review import REVIEW
from selenium.webdriver import ActionChains, Keys

pytestmark = pytest.mark.usefixtures("no_errors")
HOSTILE = [
    "</script><script>document.title = 'changed'</script>",
    "<!--<script> $script ${data} \\u003c",
    "<img src=x onerror=\"document.title = 'changed'\">",
    "\"'><svg onload=document.title='changed'> ]]> שלום",
]


def test_a_click_on_a_phrase_lists_its_papers(page):
    ActionChains(page.browser).click(page.node("drones")).perform()
    papers = [row for row in REVIEW if "drones" in row.get("keyphrases", ())]
    assert set(page.texts("#panel .papers bdi")) == {paper["title"] for paper in papers}
    assert set(page.each("#panel a", "e.href")) == {f"https://doi.org/{p['doi']}" for p in papers}
    assert "wheat" in page.labels() and "sepsis" not in page.labels()


def test_a_click_on_a_theme_lists_all_its_papers(page):
    page.one(".themes button").click()
    page.one("#panel .papers + .more").click()
    dois = page.texts("#panel a")
    assert len(set(dois)) == 30 and len({doi.rsplit(".", 1)[0] for doi in dois}) == 1


def test_the_themes_counts_add_up_and_the_rest_is_told(open_map):
    page = open_map(
        [
            *REVIEW,
            {"title": "A bridge", "keyphrases": ["wheat", "drought", "sepsis"]},
            {"title": "Sedation at night", "keyphrases": ["night shifts"]},
            {"title": "Etruscan vases", "keyphrases": ["pottery"]},
        ]
    )
    assert page.texts(".themes bdi + .note") == ["31", "31", "30", "1"]
    assert "counts once" in (told := page.texts(".themes + .note")[0]) and " 1 with none" in told
    page.click(".themes li:last-child button")
    assert page.texts("#panel h2") == ["In no theme"]
    assert page.texts("#panel .papers bdi") == ["Etruscan vases"]
    page.choose("sepsis")
    page.click("#panel p button", "#panel > details summary", "#panel > details + details summary")
    assert page.texts("#panel details .papers bdi") == ["Sedation at night", "A bridge"]


@pytest.mark.parametrize("height", [500, 720])
def test_the_legend_hides_no_theme(open_map, height):
    rows = [
        {
            "title": f"Paper {n}",
            "keyphrases": [f"{w} of kind {n % 12}" for w in ("growth", "decline")],
        }
        for n in range(24)
    ]
    page = open_map(rows, height=height)
    items, [panel] = page.boxes(".themes li"), page.boxes("#panel")
    assert page.boxes("#tools")[0]["bottom"] <= height  # under the notes too
    assert len(items) == 12 and items[-1]["bottom"] <= panel["bottom"]
    assert height == 500 or items[-1]["bottom"] <= height


def test_back_forward_and_reload_go_through_the_selections(page):
    page.click(".themes button")
    [theme] = page.texts("#panel h2")
    page.one("#search").send_keys("drone", Keys.ENTER)
    page.browser.refresh()
    assert page.texts("#panel h2") == ["drones"]
    for title, typed in (("Search results", "drone"), (theme, ""), ("Themes", "")):
        page.browser.back()
        assert (page.texts("#panel h2"), page.each("#search", "e.value")) == ([title], [typed])
    page.browser.forward()
    assert page.texts("#panel h2") == [theme]


def test_an_address_that_names_nothing_gives_the_overview(page):
    for ending in ("theme=9", "phrase=gone", "search=", "my-search", "%E0%"):
        page.browser.get(f"{page.browser.current_url.split('#')[0]}#{ending}")
        assert page.texts("#panel h2") == ["Themes"]


def test_merged_records_are_listed(page):
    page.one("#left-out summary").click()
    assert page.texts("#left-out .papers bdi") == ["PAPER 0", REVIEW[0]["title"]]


def test_likely_duplicates_are_counted_and_listed(open_map):
    paper = {
        "title": "Sleep and noise in the intensive care unit",
        "keyphrases": ["sleep", "noise"],
    }
    paper |= {"author": "Okafor, Ada", "year": 2020}
    page = open_map([paper | {"doi": "10.1000/preprint"}, paper | {"doi": "10.1000/paper"}])
    assert "1 pair of records may be duplicates" in page.one("#notes").text
    assert page.texts("header p")[0].startswith("2 documents · 2020 · 2 phrases")
    page.click("#notes button")
    [pair] = page.texts("#left-out .papers li")
    assert "10.1000/preprint" in pair and "10.1000/paper" in pair


def test_hostile_text_stays_text(browser, open_map, tmp_path):
    doi = '10.1000/"onclick="x#<b>?'
    rows = [
        {
            "title": text,
            "keyphrases": ["tide", text],
            "doi": f"{doi}{number}",
            "year": 2020 + number,
        }
        for number, text in enumerate(HOSTILE)
    ]
    page = open_map([*rows, rows[0]])
    page.one("#search").send_keys("tide", Keys.ENTER)
    assert (
        set(page.texts("#panel .papers bdi")) == set(page.texts("#panel .chips bdi")) == {*HOSTILE}
    )
    assert (
        page.each("#panel a", "e.href")[-1]
        == "https://doi.org/10.1000/%22onclick%3D%22x%23%3Cb%3E%3F0"
    )
    assert browser.title == "Map of the collection"
    assert len(browser.find_elements("css selector", "script, img, [onload], [onclick]")) == 3
    tags = {element.tag.split("}")[1] for element in page.saved(tmp_path).iter()}
    assert tags == {"svg", "rect", "g", "path", "title", "text", "tspan"}


@pytest.mark.parametrize("least", [1, 5])
def test_a_thin_collection(open_map, least):
    rows = [{"title": f"Paper {n}", "keyphrases": [f"phrase {n}"]} for n in range(3)]
    page = open_map(rows, min_documents=least)
    notes = page.one("#notes").text
    assert "only 3 documents" in notes and "no links" in notes and "no years" in notes
    assert len(page.texts("#panel .papers bdi")) == 3
    assert len(page.labels()) == (3 if least == 1 else 0)

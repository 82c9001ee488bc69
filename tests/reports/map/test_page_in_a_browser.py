import os
import shutil
from itertools import combinations
from xml.etree import ElementTree

import pytest
from sample_review import REVIEW, TOPICS
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from keyphrase_hf import map_keyphrases

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync"""
HOSTILE = [
    "</script><script>document.title = 'changed'</script>",
    "<!--<script> $script ${data} \\u003c",
    "<img src=x onerror=\"document.title = 'changed'\">",
    "\"'><svg onload=document.title='changed'> ]]> שלום",
]


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    driver = shutil.which("chromedriver")
    if not (chromium and driver):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in FLAGS.split() + ["--no-sandbox"] * as_root:
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as running:
        yield running


class Page:
    def __init__(self, browser, path, width=1280):
        self.browser = browser
        size = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        browser.get(path.as_uri())

    def one(self, selector):
        return self.browser.find_element("css selector", selector)

    def each(self, selector, value):
        """A JavaScript expression's value for each element `e` that is shown."""
        shown = (
            "[...document.querySelectorAll(arguments[0])].filter(e => e.getClientRects().length)"
        )
        return self.browser.execute_script(f"return {shown}.map(e => {value})", selector)

    def texts(self, selector):
        return self.each(selector, "e.textContent")

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()
        return self.browser.switch_to.active_element

    def labels(self):
        boxes = self.each("#network g:last-child text", "e.getBoundingClientRect().toJSON()")
        for a, b in combinations(boxes, 2):
            across = min(a["right"], b["right"]) - max(a["left"], b["left"])
            assert min(across, min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])) < 1.5
        return self.texts("#network g:last-child text")

    def saved(self, folder):
        where = {"behavior": "allow", "downloadPath": str(folder)}
        self.browser.execute_cdp_cmd("Browser.setDownloadBehavior", where)
        self.one("#save").click()
        WebDriverWait(self.browser, 60, 0.05).until(lambda _: (folder / "map.svg").exists())
        return ElementTree.parse(folder / "map.svg")


@pytest.fixture(autouse=True)
def no_errors(browser):
    yield
    assert [entry for entry in browser.get_log("browser") if entry["level"] == "SEVERE"] == []


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    map_keyphrases(REVIEW, path := tmp_path_factory.mktemp("map") / "map.html", phrases="own")
    return path


@pytest.fixture
def page(browser, path):
    return Page(browser, path)


def test_every_phrase_is_labelled_and_nothing_is_fetched(page):
    assert set(page.labels()) == {"drones"}.union(*TOPICS.values())
    assert page.browser.execute_script("return performance.getEntriesByType('resource')") == []
    assert len(set(page.each(".node", "e.getAttribute('fill')"))) == 3


def test_search(page):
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


def test_a_click_on_a_phrase_lists_its_papers(page):
    [node] = page.browser.find_elements("xpath", "//*[@class='node'][starts-with(., 'drones')]")
    ActionChains(page.browser).click(node).perform()
    papers = [row for row in REVIEW if "drones" in row.get("keyphrases", ())]
    assert set(page.texts("#panel .papers bdi")) == {paper["title"] for paper in papers}
    assert set(page.each("#panel a", "e.href")) == {f"https://doi.org/{p['doi']}" for p in papers}
    assert "wheat" in page.labels() and "sepsis" not in page.labels()


def test_a_click_on_a_theme_lists_all_its_papers(page):
    page.one(".themes button").click()
    page.one("#panel .papers + .more").click()
    dois = page.texts("#panel a")
    assert len(set(dois)) == 30 and len({doi.rsplit(".", 1)[0] for doi in dois}) == 1


def test_the_keyboard_alone(page):
    assert page.press(Keys.TAB).get_attribute("id") == "search"
    first = page.press(Keys.TAB * 5)
    assert first.get_attribute("class") == "node"
    reached = [page.press(key) for key in (Keys.LEFT, Keys.UP, Keys.RIGHT, Keys.DOWN)]
    assert len({node.id for node in reached}) > 1
    name = page.press(Keys.ENTER).get_attribute("textContent").split(":")[0]
    assert page.texts("#panel h2") == [name]
    page.press(Keys.ESCAPE, Keys.TAB, Keys.ENTER)
    assert page.texts("#panel h2")[0].startswith("1. ")


def test_zoom_and_drag(page):
    def xs():
        return page.each(".node", "e.transform.baseVal[0].matrix.e")

    before = xs()
    page.one("#zoom-in").click()
    zoomed = xs()
    assert max(zoomed) - min(zoomed) == pytest.approx(1.5 * (max(before) - min(before)), abs=1)
    ActionChains(page.browser, 0).drag_and_drop_by_offset(page.one("#network"), 40, 0).perform()
    assert xs() == pytest.approx([x + 40 for x in zoomed], abs=1)
    page.one("#zoom-fit").click()
    assert xs() == before


def test_charts_show_years_and_what_is_rising(page):
    assert page.texts("#trends h3")[:3] == ["Themes", "Leading phrases", "Rising"]
    rising = "#trends section:nth-of-type(3)"
    assert page.texts(f"{rising} button") == ["drones 0% → 33%"]
    assert page.each(f"{rising} .bars", "e.ariaLabel") == [
        "2021: 3 documents, 2022: 3 documents, 2023: 4 documents"
    ]


def test_merged_records_are_listed(page):
    page.one("#left-out summary").click()
    assert page.texts("#left-out .papers bdi") == ["PAPER 0"]


def test_a_narrow_screen(browser, path):
    page = Page(browser, path, width=340)
    assert browser.execute_script("return document.documentElement.scrollWidth") <= 340
    assert len(page.labels()) >= 10
    assert min(page.each("#network text", "+e.getAttribute('font-size')")) >= 10


def test_the_picture_is_saved_with_a_legend(page, tmp_path):
    texts = {"".join(text.itertext()) for text in page.saved(tmp_path).iterfind(".//{*}text")}
    assert texts == {*page.labels(), *page.texts(".themes bdi")}


def test_hostile_text_stays_text(browser, tmp_path):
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
    map_keyphrases([*rows, rows[0]], tmp_path / "map.html", phrases="own")
    page = Page(browser, tmp_path / "map.html")
    page.one("#search").send_keys("tide", Keys.ENTER)
    assert (
        set(page.texts("#panel .papers bdi")) == set(page.texts("#panel .chips bdi")) == {*HOSTILE}
    )
    assert (
        page.each("#panel a", "e.href")[-1]
        == "https://doi.org/10.1000/%22onclick%3D%22x%23%3Cb%3E%3F0"
    )
    assert browser.title == "Map of the collection"
    assert len(browser.find_elements("css selector", "script, img, [onload], [onclick]")) == 2
    tags = {element.tag.split("}")[1] for element in page.saved(tmp_path).iter()}
    assert tags == {"svg", "rect", "g", "path", "title", "text", "tspan"}


@pytest.mark.parametrize("least", [1, 5])
def test_a_thin_collection(browser, tmp_path, least):
    rows = [{"title": f"Paper {n}", "keyphrases": [f"phrase {n}"]} for n in range(3)]
    map_keyphrases(rows, tmp_path / "map.html", phrases="own", min_documents=least)
    page = Page(browser, tmp_path / "map.html")
    notes = page.one("#notes").text
    assert "only 3 documents" in notes and "no links" in notes and "no years" in notes
    assert len(page.texts("#panel .papers bdi")) == 3
    assert len(page.labels()) == (3 if least == 1 else 0)

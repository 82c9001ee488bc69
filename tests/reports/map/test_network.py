import base64

import pypdfium2
import pytest
from sample_review import REVIEW, TOPICS
from selenium.webdriver import ActionChains, Keys

pytestmark = pytest.mark.usefixtures("no_errors")


def xs(page):
    return page.each(".node", "e.transform.baseVal[0].matrix.e")


def offset(page, label):
    """From the middle of the picture, as shares of its size."""
    mark, whole = page.node(label).rect, page.one("#network").rect
    return [
        (mark[at] + mark[size] / 2 - whole[at]) / whole[size] - 0.5
        for at, size in (("x", "width"), ("y", "height"))
    ]


def test_every_phrase_is_labelled_and_nothing_is_fetched(page):
    assert set(page.labels()) == {"drones"}.union(*TOPICS.values())
    assert page.browser.execute_script("return performance.getEntriesByType('resource')") == []
    assert len(set(page.each(".node", "e.getAttribute('fill')"))) == 3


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


def test_the_focus_ring_is_black_on_white_outside_the_mark(page):
    assert page.boxes(".ring") == []
    mark = page.press(Keys.TAB * 6).rect
    _, black = page.boxes(".ring circle")
    assert page.each(".ring circle", "e.getAttribute('stroke')") == ["#fff", "#000"]
    assert black["left"] < mark["x"] and mark["x"] + mark["width"] < black["right"]
    page.press(Keys.TAB)
    assert page.boxes(".ring") == []


def test_zoom_and_drag(page):
    before = xs(page)
    page.one("#zoom-in").click()
    zoomed = xs(page)
    assert max(zoomed) - min(zoomed) == pytest.approx(1.5 * (max(before) - min(before)), abs=1)
    ActionChains(page.browser, 0).drag_and_drop_by_offset(page.one("#network"), 40, 0).perform()
    assert xs(page) == pytest.approx([x + 40 for x in zoomed], abs=1)
    page.one("#zoom-fit").click()
    assert xs(page) == before


def test_zoom_goes_to_the_selection_and_outlasts_a_resize(page):
    page.choose("drones")
    page.click("#zoom-in", "#zoom-in", "#zoom-in")
    assert offset(page, "drones") == pytest.approx([0, 0], abs=0.01)
    before = xs(page)
    page.resize(1000, 700)
    page.until(lambda: xs(page) != before)
    assert offset(page, "drones") == pytest.approx([0, 0], abs=0.01)
    zoomed = xs(page)
    page.click("#zoom-fit")
    fitted = xs(page)
    assert (max(zoomed) - min(zoomed)) / (max(fitted) - min(fitted)) == pytest.approx(1.5**3, 0.01)


def test_the_view_closes_in_on_a_theme_and_opens_out_again(open_map):
    page = open_map(REVIEW, width=900, height=500)
    whole = xs(page)
    page.click(".themes button")
    assert max(xs(page)) - min(xs(page)) > 1.2 * (max(whole) - min(whole))
    assert set(page.labels()) == set(page.texts("#panel .chips bdi"))
    page.click(".back")
    assert xs(page) == whole


def test_a_window_of_no_size_does_no_harm(page):
    before = xs(page)
    page.resize(1, 1)
    page.until(lambda: xs(page) != before)
    page.resize(1280, 800)
    page.until(lambda: xs(page) == before)


def test_a_narrow_screen(open_map):
    page = open_map(REVIEW, width=340)
    assert page.browser.execute_script("return document.documentElement.scrollWidth") <= 340
    assert len(page.labels()) >= 10
    assert min(page.each("#network text", "+e.getAttribute('font-size')")) >= 10


@pytest.mark.parametrize("size", [(390, 660), (360, 560), (740, 360)])
def test_on_a_phone_a_tap_shows_the_mark_and_its_papers_together(open_map, size):
    page = open_map(REVIEW, *size)
    mark = page.node("drones").rect
    finger = {"x": mark["x"] + mark["width"] / 2, "y": mark["y"] + mark["height"] / 2}
    for kind, points in (("touchStart", [finger]), ("touchEnd", [])):
        touch = {"type": kind, "touchPoints": points}
        page.browser.execute_cdp_cmd("Input.dispatchTouchEvent", touch)
    page.until(lambda: page.texts("#panel h2") == ["drones"])
    for selector in ("[aria-pressed=true]", "#panel h2", "#panel .papers bdi"):
        box = page.boxes(selector)[0]
        assert box["top"] >= 0 and box["bottom"] <= size[1]


def test_the_picture_is_saved_with_a_legend(page, tmp_path):
    texts = {"".join(text.itertext()) for text in page.saved(tmp_path).iterfind(".//{*}text")}
    assert texts == {*page.labels(), *page.texts(".themes bdi")}


def test_a_print_has_the_whole_map_its_legend_and_its_bars(page):
    labels, legend = page.labels(), page.texts(".themes bdi")
    page.click(".themes button", "#zoom-in", "#zoom-in", ".back", "#zoom-in")
    zoomed = xs(page)
    printed = page.browser.execute_cdp_cmd("Page.printToPDF", {"printBackground": False})
    first, second, *_ = pypdfium2.PdfDocument(base64.b64decode(printed["data"]))
    text = " ".join(first.get_textpage().get_text_bounded().split())
    picture, below = text.split("A larger mark")
    assert all(label in picture for label in labels) and "Search" not in text
    assert all(name[:20] in below for name in legend)
    pixels = second.render(rev_byteorder=True).to_numpy()
    bars = pixels[:, pixels.shape[1] // 2 :, :3]
    assert (bars == (0x00, 0x72, 0xB2)).all(axis=2).sum() > 1000  # the first theme's blue
    assert xs(page) == zoomed

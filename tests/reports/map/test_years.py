import pytest
from sample_review import REVIEW
from selenium.webdriver import ActionChains, Keys

pytestmark = pytest.mark.usefixtures("no_errors")


def test_values_are_read_with_keys_or_a_press(page):
    assert page.texts("#rising .plain") == ["drones 0% → 33%"]
    assert page.texts("#rising .readout") == ["4 2023"]  # the highest
    bars, values = page.one("#rising .bars"), []
    for key in (Keys.LEFT, Keys.LEFT, Keys.HOME):
        bars.send_keys(key)
        values += page.texts("#rising .readout")
    assert values == ["3 2022", "3 2021", "0 2015"]
    assert bars.get_attribute("aria-valuetext") == "2015: 0 documents"
    ActionChains(page.browser, 0).click(page.one("#rising .bars svg")).perform()
    assert page.texts("#rising .readout") == ["0 2019"]


def test_rising_says_how_many_there_are_and_a_theme_shows_its_own(open_map):
    rows = [
        {
            "title": f"Paper {n}",
            "year": 2020 + n // 10,
            "keyphrases": [f"{side} {k}" for k in range(15 if n >= 20 else 2)],
        }
        for n, side in enumerate(["left", "right"] * 15)
    ]
    page = open_map(rows)
    assert page.texts("#rising h3") == ["Rising: 26 phrases"]
    assert page.texts("#rising .more") == ["Show more: 24 of 26 shown"]
    page.click("#rising .more")
    assert len(page.texts("#rising .plain")) == 26
    page.click(".themes button")
    assert page.texts("#rising h3") == ["Rising in theme 1: 13 phrases"]
    side = page.texts("#panel .chips bdi")[0].split()[0]
    assert set(page.texts("#rising bdi")) == {f"{side} {k}" for k in range(2, 15)}
    assert "Rising" in page.texts("#panel h3")


@pytest.mark.parametrize("year", [2091, 1909])
def test_a_mistyped_year_changes_no_chart(open_map, year):
    def charts(page):
        return page.each("#trends .bars path", "e.getAttribute('d')"), page.texts("#trends .axis")

    expected = charts(open_map([REVIEW[0] | {"year": None}, *REVIEW[1:]]))
    page = open_map([REVIEW[0] | {"year": year}, *REVIEW[1:]])
    assert charts(page) == expected
    assert f"1 document whose year ({year})" in page.one("#notes").text
    assert "2015–2023" in page.one("header p").text

"""One real browser for all the tests of the page."""

import os
import shutil
from itertools import combinations
from xml.etree import ElementTree

import pytest
from sample_review import REVIEW
from selenium import webdriver
from selenium.webdriver import ActionChains
from selenium.webdriver.support.wait import WebDriverWait

from keyphrase_hf import map_keyphrases

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync"""


class Page:
    def __init__(self, browser, path, width=1280, height=800):
        self.browser = browser
        self.resize(width, height)
        browser.get(path.as_uri())

    def resize(self, width, height):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)

    def until(self, condition):
        WebDriverWait(self.browser, 60, 0.02).until(lambda _: condition())

    def click(self, *selectors):
        """Each in turn, which must be shown. It is ten times as quick as the driver's mouse."""
        script = """for (const selector of arguments) {
            const e = document.querySelector(selector);
            if (!e.checkVisibility()) throw Error(`${selector} is not shown`);
            e.click();
        }"""
        self.browser.execute_script(script, *selectors)

    def boxes(self, selector):
        return self.each(selector, "e.getBoundingClientRect().toJSON()")

    def node(self, label):
        return self.browser.find_element("xpath", f"//*[@class='node'][starts-with(., '{label}:')]")

    def search(self, query):
        """As if pasted. Returns the phrases and the titles that are found."""
        script = """const box = document.querySelector('#search');
            box.value = arguments[0];
            box.dispatchEvent(new Event('input'));
            return ['.chips', '.papers'].map(list =>
                Array.from(document.querySelectorAll(`#panel ${list} bdi`), e => e.textContent))"""
        return tuple(self.browser.execute_script(script, query))

    def choose(self, label):
        self.search(label)
        self.click("#panel .chips button")

    def one(self, selector):
        return self.browser.find_element("css selector", selector)

    def each(self, selector, value):
        """A JavaScript expression's value for each element `e` that is shown."""
        shown = """[...document.querySelectorAll(arguments[0])]
            .filter(e => e.checkVisibility() && e.getClientRects().length)"""
        return self.browser.execute_script(f"return {shown}.map(e => {value})", selector)

    def texts(self, selector):
        return self.each(selector, "e.textContent")

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()
        return self.browser.switch_to.active_element

    def labels(self):
        boxes = self.boxes("#network g:last-child text")
        for a, b in combinations(boxes, 2):
            across = min(a["right"], b["right"]) - max(a["left"], b["left"])
            assert min(across, min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])) < 1.5
        return self.texts("#network g:last-child text")

    def saved(self, folder):
        where = {"behavior": "allow", "downloadPath": str(folder)}
        self.browser.execute_cdp_cmd("Browser.setDownloadBehavior", where)
        self.one("#save").click()
        self.until((folder / "map.svg").exists)
        return ElementTree.parse(folder / "map.svg")


@pytest.fixture(scope="package")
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


@pytest.fixture(scope="package")
def open_map(browser, tmp_path_factory):
    """`open_map(rows)` maps their own phrases, once for each list, and opens the page."""
    paths = {}

    def open_map(rows, width=1280, height=800, **options):
        if (key := repr((rows, options))) not in paths:
            paths[key] = tmp_path_factory.mktemp("map") / "map.html"
            map_keyphrases(rows, paths[key], phrases="own", **options)
        return Page(browser, paths[key], width, height)

    return open_map


@pytest.fixture
def page(open_map):
    return open_map(REVIEW)


@pytest.fixture
def no_errors(browser):
    yield
    assert [entry for entry in browser.get_log("browser") if entry["level"] == "SEVERE"] == []

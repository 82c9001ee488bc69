"""The page in a real browser, against the real command."""

from urllib.parse import urlsplit

import rispy
import serving
from reports.map.conftest import browser  # noqa: F401
from selenium.common import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

MARKUP = "<img src=x onerror=alert(1)>"
DROP = """const files = new DataTransfer();
    for (const [name, text] of arguments[1]) files.items.add(new File([text], name));
    arguments[0].dispatchEvent(new DragEvent("drop", {dataTransfer: files, bubbles: true}));"""


class Page:
    def __init__(self, driver):
        self.driver = driver

    def until(self, condition):
        wait = WebDriverWait(self.driver, 60, 0.02, [StaleElementReferenceException])
        return wait.until(lambda _: condition())

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def one(self, selector, text=""):
        """Once it is there, with that text, in a view that is not being left."""

        def found():
            return not self.all("[inert]") and [e for e in self.all(selector) if text in e.text]

        return self.until(found)[0]

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def check(self):
        """It fits a phone, shows no markup of a user's, and names every control."""
        assert self.driver.execute_script("return document.documentElement.scrollWidth") <= 360
        assert not self.all("img")
        nodes = self.driver.execute_cdp_cmd("Accessibility.getFullAXTree", {})["nodes"]
        roles = {"link", "button", "textbox", "searchbox", "combobox", "radio", "checkbox"}
        assert all(n["name"]["value"] for n in nodes if n.get("role", {}).get("value") in roles)


def test_from_exports_to_a_ris_file_with_a_crash_on_the_way(browser, exports, tmp_path):  # noqa: F811
    page, workspace = Page(browser), tmp_path / "workspace"
    phone = {"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    saving = {"behavior": "allow", "downloadPath": str(tmp_path)}
    browser.execute_cdp_cmd("Browser.setDownloadBehavior", saving)

    with serving.command(workspace) as (server, address):
        browser.get(address)
        paste = "arguments[0].value = arguments[1]; arguments[0].dispatchEvent(new Event('input'))"
        browser.execute_script(paste, page.one("#text"), f"🌽🌽 {MARKUP} {serving.TEXT}")
        assert page.one("#found mark", "maize").text.endswith("maize")
        page.check()

        files = [*exports.items(), (f"{MARKUP}.csv", f"Heading,Body\n{MARKUP},The sea rises.\n")]
        browser.execute_script(DROP, page.one(".drop"), files)
        page.one("#summary", "1 file could not be read")
        page.check()
        page.one("#title-3").send_keys("Heading")
        page.one("#abstract-3").send_keys("Body")
        page.one("#read-3").click()
        page.one("#summary", "6 documents")

        page.one("#onward").click()
        page.one("#merged-0").click()
        page.one("#merged-0[aria-pressed=true]")
        page.check()
        page.one("#merged").click()
        page.one("#undo-0").click()
        page.one("#undo-0", "Merge again")

        page.one("a", "Go on to the review").click()
        accepted, rejected = (page.one(f".phrases li:nth-child({n}) bdi").text for n in (1, 2))
        page.press("a", "r", "/", MARKUP, Keys.ENTER)
        page.one("[data-accepted=true]", MARKUP)
        page.one("[aria-label='Reject Article']").click()
        page.one(".own [data-accepted=false]")
        page.check()
        assert [entry for entry in browser.get_log("browser") if entry["level"] == "SEVERE"] == []
        server.kill()
        server.wait()

    page.one("[aria-label='Reject tidal energy']").click()
    page.one("#failure", "not done")
    assert len(page.all("[data-accepted=false]")) == 2

    with serving.command(workspace, "--port", urlsplit(address).port):
        browser.refresh()
        page.one("[data-accepted=true]", MARKUP)
        assert [row.text for row in page.all("[data-accepted=false] bdi")] == [rejected, "Article"]
        page.press("d")
        page.one("h1", "Drought")

        page.one("#step-files").click()
        terms = serving.thesaurus(tmp_path / "terms.csv")
        page.one("#add-thesaurus").send_keys(str(terms))
        page.one("#thesaurus", "4 concepts")
        page.one("#onward").click()
        page.one("#learning", "will learn")
        page.press("/", "poe")
        page.one("[role=option]", "Medieval poetry")
        page.check()
        page.press(Keys.DOWN, Keys.ENTER)
        page.one("[data-accepted=true]", "Medieval poetry")
        page.press(Keys.ESCAPE, Keys.ENTER)
        page.one("#learning", "on 1 document")

        page.one("#step-review").click()
        page.one("#summary", "2 of 6")
        page.check()
        page.one(".documents a", "الشعر").click()
        assert page.one(".prose").value_of_css_property("direction") == "rtl"

        page.one("#step-download").click()
        for control in ("#format-ris", "#unreviewed-none", "#start"):
            page.one(control).click()
        page.one("#result")
        page.check()
        page.until((saved := tmp_path / "library and 2 more.ris").exists)

    records = rispy.loads(saved.read_text(encoding="utf-8"))
    assert [record.get("keywords") for record in records] == [
        ["tidal energy", accepted, MARKUP.replace("<", "&lt;")],
        ["smallholders", "Medieval poetry"],
        ["marine power"],
        ["=seed", "markets"],
        None,
        None,
    ]
    assert records[0]["notes"] == ["Lent to the reading room"]


def test_the_page_allows_nothing_inline_or_from_elsewhere(empty):
    policy = empty.client.get("/").headers["content-security-policy"]
    assert policy.startswith("default-src 'none'") and "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy and "http" not in policy and "*" not in policy

"""The server's page, in Chromium."""

import threading

import pytest
from glossing import glossed, glosser
from selenium.webdriver import Keys
from selenium.webdriver.common.by import By

from browsers import chromium, overflow, set_width
from projects import wait_until
from served import served

MARKUP = '<img src=x onerror="document.title=1">'
CATALOGUE = """msgctxt "menu"
msgid "The car"
msgstr ""

msgid "Take 5."
msgstr ""
"""


class Page:
    def __init__(self, browser, server):
        self.browser = browser
        browser.get_log("browser")
        browser.get(server.address)

    def all(self, selector):
        found = self.browser.find_elements(By.CSS_SELECTOR, selector)
        return [element for element in found if element.is_displayed()]

    def one(self, selector):
        return wait_until(lambda: self.all(selector), 60)[0]

    def texts(self, selector):
        script = (
            "return [...document.querySelectorAll(arguments[0])].map(e => e.value ?? e.innerText)"
        )
        return self.browser.execute_script(script, selector)

    def says(self, selector, words):
        wait_until(lambda: any(words in text for text in self.texts(selector)), 60)

    def paste(self, text):
        script = "arguments[0].value = arguments[1]; arguments[0].dispatchEvent(new Event('input'))"
        self.browser.execute_script(script, self.one("#text"), text)

    def translate(self, text):
        self.paste(text)
        self.one("#translate").click()
        self.settle()
        return self.texts(".target")

    def settle(self):
        self.one(".result")
        wait_until(lambda: not self.all(".cancel"), 60)

    def press(self, *keys):
        self.browser.switch_to.active_element.send_keys(*keys)

    def correct(self, text, number=0):
        self.all(".target")[number].send_keys(Keys.CONTROL, "a", Keys.NULL, text)

    def drop(self, **files):
        script = """
            const dataTransfer = new DataTransfer();
            for (const [name, text] of arguments[0]) {
                const content = typeof text === "number" ? new ArrayBuffer(text) : text;
                dataTransfer.items.add(new File([content], name));
            }
            document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
        """
        named = [(name.replace("_", "."), text) for name, text in files.items()]
        self.browser.execute_script(script, named)
        self.settle()

    def download(self, link, folder):
        behaviour = {"behavior": "allow", "downloadPath": str(folder)}
        self.browser.execute_cdp_cmd("Browser.setDownloadBehavior", behaviour)
        link.click()
        file = folder / link.get_attribute("download")
        return wait_until(lambda: file.exists() and file.read_text(), 60)

    def copied(self, button):
        button.click()
        wait_until(lambda: button.text == "Copied", 60)
        box = self.one("#text")
        box.send_keys(Keys.CONTROL, "a", "v")
        return box.get_property("value")


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def page(browser, tmp_path):
    set_width(browser, 1200)
    systems = glosser(tmp_path), glosser(tmp_path, ("en", "de"), lambda _: "Das Auto")
    with served(*systems) as server:
        yield Page(browser, server)
        log = browser.get_log("browser")
        assert not [line for line in log if line["source"] in ("javascript", "security")]


def test_sentences_stand_beside_their_sources_with_their_flags_and_are_copied(page):
    wrapped = "The red car of the house of the red car is\nhere."
    targets = page.translate(f"- The car is here. Take 5.\n\n12\n\n{wrapped}")
    assert page.texts(".source") == ["The car is here.", "Take 5.", wrapped.replace("\n", " ")]
    assert targets[:2] == ["La voiture est ici.", "Prenez 6."]
    assert page.all(".source")[0].rect["x"] + 400 < page.all(".target")[0].rect["x"]
    assert "a number or dose was changed" in page.one(".flagged .reasons").text
    page.correct("Prenez 5.", 1)
    assert page.copied(page.all(".copy")[1]) == "Prenez 5."
    whole = f"- La voiture est ici. Prenez 5.\n\n12\n\n{targets[2]}"
    assert page.copied(page.one(".copy-all")) == whole
    page.one(".filter").click()
    assert page.texts(".target") == ["Prenez 5."]


def test_the_keyboard_alone_translates_teaches_and_takes_back(page):
    page.says("#count", "20,000 characters")
    page.press(Keys.TAB, Keys.TAB, "The car is here. The house.", Keys.CONTROL, Keys.ENTER)
    page.settle()
    for _ in range(10):
        if page.browser.switch_to.active_element.get_attribute("class") != "target":
            page.press(Keys.TAB)
    page.press(Keys.CONTROL, "a", Keys.NULL, "L’auto est ici.", Keys.CONTROL, Keys.ENTER)
    page.says("#progress", "1 correction")
    assert page.browser.switch_to.active_element.get_property("value") == "La maison."
    page.press(Keys.SHIFT, Keys.TAB, Keys.TAB, Keys.NULL, Keys.ENTER)
    page.says(".state", "Edited")
    wait_until(lambda: page.texts("#progress") == [""], 60)


def test_a_taught_sentence_holds_in_another_paragraph_and_an_edit_is_not_lost(page):
    page.translate("The car is here. The house. Open %s.")
    for number, text in enumerate(["L’auto est ici.", "Le logis.", "Ouvrez."]):
        page.correct(text, number)
    page.all(".teach")[2].click()
    page.says(".state", "Not learnt: broken placeholders")
    page.one(".teach").click()
    page.says(".state", "Taught")
    assert page.translate("The car.") == ["La voiture."]
    targets = page.translate("The house. The red house. The car is here.")
    assert targets == ["Le logis.", "La rouge maison.", "L’auto est ici."]


def test_a_term_is_taught_and_taken_back(page):
    page.one("#terms summary").click()
    page.one("#term").send_keys("car", Keys.TAB, "bagnole", Keys.ENTER)
    page.says("#term-status", "From now on")
    assert page.translate("The car.") == ["La bagnole."]
    page.one("#term-undo").click()
    page.says("#term-status", "taken back")
    assert page.translate("The car.") == ["La voiture."]


def test_a_direction_is_chosen(page):
    assert page.translate("The car") == ["La voiture"]
    page.one("#direction").send_keys(Keys.DOWN)
    assert page.translate("The car") == ["Das Auto"]
    assert page.one(".target").get_attribute("lang") == "de"


def test_each_dropped_file_gets_its_download_or_its_refusal_beside_the_text(browser, tmp_path):
    with served(glosser(tmp_path)) as server:
        page = Page(browser, server)
        page.translate("The house")
        page.drop(guide_en_html="<p>The car", scan_pdf="%PDF", app_pot=CATALOGUE, big_txt=11e6)
        page.paste("")
        page.one("#translate").click()
        page.says("#status", "Type or paste a text first")
    guide, scan, catalogue, big, _ = page.texts(".summary")
    assert "1 came from the model" in guide and "1 to check" in catalogue
    assert "Save it as .docx" in scan and "over 10 MB. Split it" in big
    assert page.texts(".target") == ["La voiture", "Prenez 6.", "La maison"]
    assert page.texts(".flagged .place") == ["line 5 of the original"]
    # The server has stopped by now.
    links = page.all(".download")
    assert [link.get_attribute("download") for link in links] == ["guide.fr.html", "app.fr.po"]
    assert page.download(links[0], tmp_path) == "<p>La voiture"


def test_a_message_is_taught_for_its_context_and_reaches_the_download(page, tmp_path):
    page.drop(app_po=CATALOGUE + '\nmsgctxt "train"\nmsgid "The car"\nmsgstr ""\n')
    page.one(".filter").click()
    page.correct("L’auto")
    page.one(".teach").click()
    page.says(".state", "Taught")
    assert "translate again" in page.one(".stale").text
    page.one(".again").click()
    page.says(".summary", "1 came from the memory")
    catalogue = page.download(page.one(".download"), tmp_path)
    assert catalogue.count('msgstr "L’auto"') == catalogue.count('msgstr "La voiture"') == 1
    assert not page.all(".stale")


def test_the_limit_shows_beforehand_and_counts_a_line_break_once(page):
    page.says("#count", "0 of 20,000 characters, or 10 MB a file")
    page.paste("a" * 299_000)
    page.one("#translate").click()
    page.says("#status", "over 20,000 characters. Save it as a file")
    assert len(page.translate(f"The car {'.' * 91}\n" * 200)) == 100
    page.one(".more").click()
    assert len(page.texts(".target")) == 200


def test_markup_stays_text_on_a_phone_and_nothing_comes_from_elsewhere(page):
    set_width(page.browser, 360)
    page.translate(f"The car {MARKUP} is here. {'x' * 300}")
    page.drop(**{f"{MARKUP}_txt": "Take 5."})
    assert MARKUP in page.texts(".source")[1] and MARKUP in page.texts("h2")[0]
    assert not page.browser.find_elements(By.TAG_NAME, "img") and overflow(page.browser) == 0
    loaded = "return performance.getEntriesByType('resource').map(each => each.name)"
    assert all(
        url.startswith(page.browser.current_url) for url in page.browser.execute_script(loaded)
    )


def test_a_key_may_have_accents_and_a_trailing_space(browser, tmp_path):
    with served(glosser(tmp_path), key="sésame") as server:
        page = Page(browser, server)
        assert page.translate("The car") == []
        page.says(".summary", "The API key is missing or wrong")
        page.one("#key").send_keys("sésame ")
        assert page.translate("The car") == ["La voiture"]


def test_lost_settings_are_asked_for_again_and_a_hanging_request_is_cancelled(browser, tmp_path):
    def blocking(*addresses):
        browser.execute_cdp_cmd("Network.enable", {})
        browser.execute_cdp_cmd("Network.setBlockedURLs", {"urls": addresses})

    released = threading.Event()
    system = glosser(tmp_path, behaviour=lambda text: released.wait(60) and glossed(text))
    with served(system) as server:
        blocking("*/page/settings")
        page = Page(browser, server)
        page.says("#status", "The server did not answer")
        blocking()
        page.paste("The car")
        page.one("#translate").click()
        page.one(".cancel").click()
        page.says(".summary", "Cancelled.")
        released.set()
        page.one(".again").click()
        page.says(".target", "La voiture")

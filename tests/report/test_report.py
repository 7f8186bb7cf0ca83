"""The report in a real browser, and tables as Markdown and LaTeX."""

import re
import shutil
from contextlib import chdir

import pytest
from markdown_it import MarkdownIt
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

from browsers import chromium, overflow, set_width
from mtadapt.plan.results.report import reported_tables
from projects import OFFLINE, Project

MARKUP = '</script><img src=x onerror="document.title=1"> a|b *c* 5% \\input{x}'
WORDS = ["chat", "chien", "cheval", "oiseau", "poisson", "renard"] * 5


@pytest.fixture(scope="module")
def reported(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("report"))
    files = {
        "exam.en": [f"Line {n} is about an animal." for n in range(len(WORDS))],
        "exam.fr": [f"Le {word} dort dans la maison {n}." for n, word in enumerate(WORDS)],
        "weak": [f"Un {word} est dans la rue." for word in WORDS],
    }
    files["weak"][0] = "Un chaton est dans la rue."
    for name, lines in files.items():
        project.write(name, "".join(f"{line}\n" for line in [*lines, MARKUP]))
    for name, line in (("en", "Of a burn."), ("fr", "D’une brûlure."), ("out", "D'un feu.")):
        project.write(f"short.{name}", f"{line}\n")
    rows = [
        {
            "id": "weak",
            "system": "weak",
            "labels": {"about": MARKUP},
            "published": {"exam": "31.4"},
        },
        {"id": "=strong", "system": "strong", "baseline": "weak"},
    ]
    project.configure(
        OFFLINE,
        direction="en-fr",
        corpora={name: {"path": f"{name}.{{lang}}", "role": "test"} for name in ("exam", "short")},
        systems={
            "weak": {"outputs": {"exam": "weak", "short": "short.out"}},
            "strong": {"outputs": {"exam": "exam.fr"}},
        },
        tables={
            "mine": {"rows": rows, "tests": ["exam", "short"]},
            "other": {"systems": ["weak"], "tests": ["exam"]},
            "counts": {
                "rows": [{"id": "exam", "corpus": "exam"}],
                "columns": {"n": {"show": "kept"}},
            },
        },
    )
    project.snakemake("results/tables/mine.tsv", "results/report.html")
    return project


@pytest.fixture(scope="module")
def browser(reported, tmp_path_factory):
    alone = shutil.copy(reported / "results/report.html", tmp_path_factory.mktemp("alone"))
    with chromium() as browser:
        browser.address = f"file://{alone}"
        yield browser


@pytest.fixture(params=[390, 1280])
def page(browser, request):
    set_width(browser, request.param)
    browser.get("about:blank")
    browser.get(browser.address)
    return browser


def choose(page, **choices):
    for name, value in choices.items():
        Select(page.find_element(By.ID, name)).select_by_value(value)


def shown(page):
    return page.execute_script(
        "return [...document.querySelectorAll('#lines tbody tr')]"
        ".map(row => [...row.cells].map(cell => cell.textContent))"
    )


def search(page, text):
    box = page.find_element(By.ID, "search")
    box.clear()
    box.send_keys(text)
    return [row[:5] for row in shown(page)]


def test_the_search_narrows_the_side_by_side(page):
    found = search(page, "RENARD")
    assert [row[0] for row in found] == ["6", "12", "18", "24", "30"]
    assert found[0][3:] == [
        "Un renard est dans la rue.5 was dropped",
        "Le renard dort dans la maison 5.",
    ]
    assert search(page, "licorne") == []
    choose(page, first="strong", second="strong")
    assert search(page, "la rue") == []


def test_text_stays_text_and_nothing_is_fetched(page):
    assert search(page, "onerror") == [["31", *[MARKUP] * 4]]
    assert not page.find_elements(By.CSS_SELECTOR, "#lines img")
    assert MARKUP in page.find_element(By.TAG_NAME, "table").text
    assert page.title == "mtadapt report"
    assert page.execute_script("return performance.getEntriesByType('resource')") == []
    assert page.get_log("browser") == []


def test_gains_are_marked_beside_the_published_figure(page):
    gain = page.find_element(By.CSS_SELECTOR, "td.gain.best")
    assert re.search(r"\+\d+\.\d\d ±\d+\.\d\d\np ≤ 0.0001", gain.text)
    assert "BLEU\nexam" in page.find_element(By.TAG_NAME, "table").text
    assert gain.text.startswith("100.00 ±0.00 ▲")
    assert gain.find_elements(By.CSS_SELECTOR, "svg.interval")
    assert page.find_element(By.CSS_SELECTOR, "td.published").text == "31.4"


@pytest.mark.parametrize(
    ("data", "notes"),
    [("none", []), ("demo", ["The budget is <b>demo</b>"])],
)
def test_only_a_report_on_the_papers_studies_says_that_its_budget_is_smaller(project, data, notes):
    for lang, line in (("en", "A burn."), ("fr", "Une brûlure.")):
        project.write(f"exam.{lang}", f"{line}\n")
    project.configure(
        OFFLINE,
        data=data,
        direction="en-fr",
        corpora={"exam": {"path": "exam.{lang}", "role": "test"}},
        systems={"given": {"outputs": {"exam": "exam.fr"}}},
        tables={"mine": {"systems": ["given"], "tests": ["exam"]}},
    )
    project.build("tables/mine.tsv")
    page = project.build("report.html").read_text()
    assert re.findall(r'class="note">(The [^,]*)', page) == notes


def test_the_errors_are_listed_with_the_differing_words_marked(page):
    choose(page, view="gained")
    gains = [float(row[-1]) for row in shown(page)]
    assert gains == sorted(gains, reverse=True) and gains[-1] > 0
    marks = page.find_elements(By.CSS_SELECTOR, "#lines tbody tr:first-child td:nth-child(4) mark")
    assert {"Un", "est", "rue"} <= {mark.text for mark in marks} <= {"Un", "chaton", "est", "rue"}
    choose(page, view="lost")
    assert shown(page) == []
    choose(page, view="numbers")
    assert shown(page)[3][3].endswith("3 was dropped")
    assert "strong misses none" in page.find_element(By.ID, "missed-words").text


def test_the_search_ignores_accents_and_apostrophes_and_shows_its_hits(page):
    choose(page, test="short (en-fr)")
    assert search(page, "brulure") and search(page, "d'un")
    assert [hit.text for hit in page.find_elements(By.CLASS_NAME, "hit")] == [
        "D’un",
        "D'un",
        "D'un",
    ]


def test_choices_outlast_another_test_set_and_going_back(page):
    choose(page, first="strong", second="weak", test="short (en-fr)")
    choose(page, test="exam (en-fr)")
    before = search(page, "renard")
    assert before[0][3].startswith("Le renard")
    page.find_element(By.LINK_TEXT, "Systems").click()
    page.back()
    page.get("about:blank")
    page.back()
    assert [row[:5] for row in shown(page)] == before
    assert page.find_element(By.ID, "first").get_property("value") == "strong"
    assert search(page, "cheval") and page.get_log("browser") == []


def test_back_undoes_a_whole_search_and_then_a_choice(page):
    at_first = shown(page)
    choose(page, view="gained")
    by_gain = shown(page)
    assert len(search(page, "renard")) == 5 and by_gain != at_first
    for earlier in (by_gain, at_first):
        page.back()
        assert shown(page) == earlier
    assert page.find_element(By.ID, "view").get_property("value") == "all"


def test_a_missed_word_leads_to_the_lines_where_that_system_missed_it(page):
    page.find_element(By.XPATH, "//*[@id='missed-words']//button[contains(., 'chat')]").click()
    assert [row[0] for row in shown(page)] == ["1"]
    (chosen := page.find_element(By.ID, "word")).click()
    assert len(shown(page)) == 10 and not chosen.is_displayed()


def test_the_lines_unfold_and_fold_again(page):
    for button, count in (("more", 31), ("fewer", 10)):
        page.find_element(By.ID, button).click()
        assert page.find_element(By.ID, "count").text.startswith(f"Showing {count} of the 31")


def test_nothing_is_wider_than_the_window(page):
    page.execute_script("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    assert overflow(page) == 0
    assert "0 remaining overlap(s)" in page.find_element(By.TAG_NAME, "body").text


def test_the_report_builds_no_table_that_was_not_asked_for(reported):
    page = (reported / "results/report.html").read_text()
    assert re.findall(r"<h3>(mine|other|counts)</h3>", page) == ["mine"]
    assert not (reported / "results/tables/counts.tsv").exists()


def test_after_an_edit_the_report_is_of_the_tables_that_were_built(reported, project):
    shutil.copytree(reported.folder, project.folder, symlinks=True, dirs_exist_ok=True)
    project.configure(reported.config).write("weak", "Rien.\n" * (len(WORDS) + 1))
    with chdir(project.folder):
        assert reported_tables(project.plan()) == ["mine"]


def test_text_stays_text_in_markdown_latex_and_tsv(reported):
    html = MarkdownIt("gfm-like", {"linkify": False}).render(
        (reported / "results/tables/mine.md").read_text()
    )
    assert (
        "<td>&lt;/script&gt;&lt;img src=x onerror=&quot;document.title=1&quot;&gt; "
        "a|b *c* 5% \\input{x}</td>" in html
    )
    latex = (reported / "results/tables/mine.tex").read_text()
    assert r"a\textbar{}b {*}c{*} 5\% \textbackslash{}input\{x\} &" in latex
    assert r"100.00 $\pm$0.00 $\uparrow$" in latex
    assert reported.table("results/tables/mine.tsv")[1]["id"] == "'=strong"

"""The report in a real browser, and tables as Markdown and LaTeX."""

import os
import re
import shutil
from contextlib import chdir

import pytest
from markdown_it import MarkdownIt
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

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
    for name, lines in files.items():
        project.write(name, "".join(f"{line}\n" for line in [*lines, MARKUP]))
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
        corpora={"exam": {"path": "exam.{lang}", "role": "test"}},
        systems={"weak": {"outputs": {"exam": "weak"}}, "strong": {"outputs": {"exam": "exam.fr"}}},
        tables={
            "mine": {"rows": rows, "tests": ["exam"]},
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
def page(reported, tmp_path_factory):
    if not (driver := shutil.which("chromedriver")):
        assert not os.environ.get("MTADAPT_REQUIRE_BROWSER"), "chromedriver is missing"
        pytest.skip("Chromium and its driver are not installed")
    alone = shutil.copy(reported / "results/report.html", tmp_path_factory.mktemp("alone"))
    options = webdriver.ChromeOptions()
    for flag in (
        "headless",
        "no-sandbox",
        "disable-dev-shm-usage",
        "disable-background-networking",
    ):
        options.add_argument(f"--{flag}")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        browser.get(f"file://{alone}")
        yield browser


def search(page, text):
    box = page.find_element(By.ID, "search")
    box.clear()
    box.send_keys(text)
    rows = page.find_elements(By.CSS_SELECTOR, "#lines tbody tr")
    return [[cell.text for cell in row.find_elements(By.TAG_NAME, "td")] for row in rows]


def test_the_search_narrows_the_side_by_side(page):
    found = search(page, "RENARD")
    assert [row[0] for row in found] == ["6", "12", "18", "24", "30"]
    assert found[0][3:] == ["Un renard est dans la rue.", "Le renard dort dans la maison 5."]
    assert search(page, "licorne") == []
    Select(page.find_element(By.ID, "first")).select_by_value("strong")
    assert search(page, "la rue") == []


def test_text_stays_text_and_nothing_is_fetched(page):
    assert search(page, "onerror") == [["31", *[MARKUP] * 4]]
    assert MARKUP in page.find_element(By.TAG_NAME, "table").text
    assert page.title == "mtadapt report"
    assert page.execute_script("return performance.getEntriesByType('resource')") == []
    assert page.get_log("browser") == []


def test_gains_are_marked_beside_the_published_figure(page):
    (gain,) = page.find_elements(By.CSS_SELECTOR, "td.gain")
    assert gain.text.startswith("100.00 ±0.00 ▲")
    assert gain.find_elements(By.CSS_SELECTOR, "svg.interval")
    assert page.find_element(By.CSS_SELECTOR, "td.published").text == "31.4"
    assert "not the paper's" in page.find_element(By.CLASS_NAME, "note").text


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

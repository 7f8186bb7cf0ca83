"""What a reader can do with the audit: list leaks, find losses, and mend misaligned lines."""

from random import Random

import pytest
import yaml

from mtadapt.report.mending import as_read
from projects import OFFLINE, Project

DOSE = "The dose was doubled after a week."
FEVER = "No patient had a fever at night."
SLEEP = "Most of the children slept well."
WALK = "A short walk eased the pain."
LONG = "word " * 160
WITH_IDS = {"langs": ["en", "fr"], "columns": {"en": 1, "fr": 2, "document": 3}}


def write_rows(project, name, *rows):
    project.write(name, "".join("\t".join(row) + "\n" for row in rows))


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("findings"))
    write_rows(project, "notes/a.tsv", ("Results", "Un.", "p1"), (DOSE, "Deux à la fois.", "p2"))
    write_rows(
        project,
        "notes/b.tsv",
        (f"We began in May. {SLEEP}", "Trois phrases sont ici à lire.", "p3"),
        ("Other text.", "Quatre.", "p4"),
        (FEVER, "Cinq fois de suite.", "p5"),
        (FEVER, "Cinq fois de suite.", "p5"),
        (WALK, "Six fois de suite.", "p6"),
    )
    write_rows(project, "worse.tsv", (LONG, "Fin de la phrase."), ("A.", "B."), ("A.", "B."))
    write_rows(project, "exam.tsv", ("First.", "Premier.", "doc1"), (DOSE, "La dose.", "doc1"))
    write_rows(project, "tune.tsv", (DOSE, "Une dose.", "doc1"))
    write_rows(project, "quiet.tsv", ("Nothing shared.", "Rien.", "doc1"))
    write_rows(project, "open.tsv", ("Lone.", "Seul."), (FEVER, "Pas de fièvre."), (SLEEP, "Dodo."))
    write_rows(project, "a_title.tsv", ("Results", "Résultats"))
    write_rows(project, "german.tsv", (WALK, "Ein Spaziergang."))
    project.write("ids.txt", "p2\np4\n")
    listed = {**WITH_IDS, "protected_ids": "ids.txt"}
    unprotected = {"langs": ["en", "fr"], "role": "test", "protect": False}
    corpora = {
        "notes": {"path": "notes/*.tsv", **WITH_IDS},
        "worse": {"path": "worse.tsv", "langs": ["en", "fr"]},
        "exam": {"path": "exam.tsv", "role": "test", **listed},
        "quiet": {"path": "quiet.tsv", "role": "test", **listed},
        "tune": {"path": "tune.tsv", "role": "dev", **WITH_IDS},
        "open": {"path": "open.tsv", **unprotected},
        "a_title": {"path": "a_title.tsv", **unprotected},
        "german": {"path": "german.tsv", **unprotected, "langs": ["en", "de"]},
    }
    project.configure(OFFLINE, corpora=corpora).make("audit.html")
    return project


@pytest.fixture
def page(audited):
    return (audited / "results/audit.html").read_text()


def section(page, name):
    return page.partition(f'id="audit-{name}"')[2].partition("<h2")[0]


def test_every_leaked_line_is_listed_with_its_numbers_and_its_fate(audited, page):
    columns = ("cleaning", "set_line", "file", "line", "text")
    rows = [row for row in audited.table("results/audit/leaks.tsv") if row["set"] == "open"]
    assert [tuple(row[column] for column in columns) for row in rows] == [
        ("kept", "2", "notes/b.tsv", "3", ""),
        ("kept", "3", "notes/b.tsv", "1", f"We began in May. {SLEEP}"),
        ("removed", "2", "notes/b.tsv", "4", ""),
    ]
    assert all(text in section(page, "leaks") for text in (FEVER, SLEEP, "notes/b.tsv:3"))


def test_a_listed_document_counts_for_the_set_that_it_holds(audited):
    rows = [row for row in audited.table("results/audit/overlap.tsv") if row["corpus"] == "notes"]
    assert {row["set"]: row["documents"] for row in rows if row["documents"] != "0"} == {
        "exam": "1",
        "protected_ids of exam and 1 more": "1",
    }


def test_real_leaks_come_before_short_lines_and_other_language_pairs(page):
    leaks = section(page, "leaks")
    order = ["<b>open</b>", "only short lines", "<b>a_title</b>", "another language pair"]
    assert sorted([*order, "<b>german</b>"], key=leaks.index) == [*order, "<b>german</b>"]


def test_a_test_line_in_a_dev_set_is_shown_once(page):
    shared = section(page, "sets")
    assert "<b>tune</b> holds 1 sentence of <b>exam</b>" in shared
    assert shared.count(DOSE) == 1


def test_the_page_opens_with_the_corpus_that_lost_most(audited, page):
    assert "<b>worse</b>, 66.7% (2 lines)" in page.partition("<h2")[0]
    losses = section(page, "losses")
    assert losses.index("#corpus-worse") < losses.index("#corpus-notes")
    lost = {row["corpus"]: row["lost"] for row in audited.table("results/audit/corpora.tsv")}
    assert (lost["notes"], lost["exam"]) == ("3", "0")


def test_a_long_removed_pair_shows_both_sides(page):
    assert LONG.strip() in page and "Fin de la phrase." in page


def write_shifted(project):
    """Lines 101 to 140 have the translations of other lines."""
    random = Random(1)
    lengths = [random.randint(20, 300) for _ in range(300)]
    second = ["b" * round(length * random.gauss(1.2, 0.05)) for length in lengths]
    second[100:140] = [*second[101:140], second[100]]
    write_rows(project, "text.tsv", *zip(("a" * n for n in lengths), second, strict=True))
    return {"path": "text.tsv", "langs": ["en", "fr"]}


def test_the_pasted_line_covers_the_range_and_keeps_earlier_ranges(project):
    project.configure(OFFLINE, corpora={"text": {**write_shifted(project), "leave_out": [[3, 22]]}})
    (run,) = project.table(project.build("audit/misaligned.tsv"))
    assert f"<pre>{run['remedy']}</pre>" in project.build("audit.html").read_text()
    project.configure(corpora={"text": yaml.safe_load(run["remedy"])})
    gone = set(range(1, 301)) - {segment.line for segment in project.segments("text")}
    assert {*range(3, 23), *range(101, 141)} <= gone and len(gone) <= 75
    assert not project.table(project.build("audit/misaligned.tsv"))


def test_leave_out_is_not_offered_where_it_is_refused_or_unwise(project):
    text = write_shifted(project)
    project.write("mine.py", "def twice(a, b): return [(a, b)] * (1 + (len(a) < 25))")
    corpora = {
        "exam": {**text, "role": "test", "protect": False},
        "text": text,
        "part": {"select": {"from": "text"}},
        "longer": {**text, "transform": "mine.py:twice"},
    }
    rows = project.table(project.configure(OFFLINE, corpora=corpora).build("audit/misaligned.tsv"))
    remedies = {row["corpus"]: row["remedy"] for row in rows}
    assert [name for name in corpora if "leave_out" in remedies[name]] == ["text"]
    assert "test set" in remedies["exam"] and "come from text" in remedies["part"]


def test_lines_are_numbered_as_before_any_was_left_out():
    assert as_read((2, 8), [(3, 5), (4, 6), (12, 12), (30, 40)]) == (2, 13)

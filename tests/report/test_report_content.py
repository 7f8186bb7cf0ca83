"""What the report's tables say, and what the report keeps to itself."""

import pytest
from lxml import html

from mtadapt.plan.results.sharing import shareable
from projects import OFFLINE

LINES = {
    "en": [f"the cat sleeps in house number {n}" for n in range(20)],
    "fr": [f"le chat dort dans la maison numéro {n}" for n in range(20)],
}


def text_of(element):
    return " ".join(" ".join(element.itertext()).split())


def test_each_direction_has_a_best_row_and_a_gain_has_one_value(project):
    systems = {}
    for direction, tails in {"en-fr": (" x y z", ""), "fr-en": (" x y z w", " x")}.items():
        target = direction[-2:]
        project.write(f"exam.{target}", "".join(f"{line}\n" for line in LINES[target]))
        for name, tail in zip((f"poor_{target}", f"good_{target}"), tails, strict=True):
            project.write(name, "".join(f"{line}{tail}\n" for line in LINES[target]))
            systems[name] = {"direction": direction, "outputs": {"exam": name}}
    columns = {"ALL": {}, "edits": {"show": "ter"}}
    project.configure(
        OFFLINE,
        corpora={"exam": {"path": "exam.{lang}", "langs": ["en", "fr"], "role": "test"}},
        systems=systems,
        tables={
            "mine": {"systems": list(systems), "tests": ["exam"], "columns": columns}
            | {"with_gains": True}
        },
    )
    stated = project.table(project.build("tables/mine.tsv"))[1]
    table = html.fromstring(project.build("report.html").read_text()).find_class("results")[0]
    header, *rows = table
    assert list(map(text_of, header))[:5] == [
        *("id", "BLEU exam, ALL", "Change in BLEU exam, ALL"),
        *("TER exam, edits lower is better", "Change in TER exam, edits lower is better"),
    ]
    assert [text_of(row[0]) for row in rows[1::2]] == ["good_fr en-fr", "good_en fr-en"]
    assert [len(row.find_class("best")) for row in rows] == [0, 2, 0, 2]
    assert text_of(rows[1]).count(f"+{stated['ALL_gain']} ±") == text_of(rows[1]).count("+") == 1
    fewer_edits = rows[1][4]
    assert "gain" in fewer_edits.classes and text_of(fewer_edits).startswith("-")
    assert fewer_edits.find_class("zero")


def test_a_report_holds_no_address_no_site_and_no_training_text(project):
    remote = {
        "url": "https://SECRET:SECRET@example.org/SECRET/a.tsv?key=SECRET",
        "format": "tsv",
        "langs": ["en", "fr"],
    }
    project.write("SECRET/terms.tsv", "dog\tchien\n")
    project.tiny(
        corpora={"remote": remote, "notes": {"path": f"{project.folder}/notes.{{lang}}"}},
        site={"setup": "export HF_TOKEN=SECRET"},
        systems={"mine": {"decode": {"glossary": f"{project.folder}/SECRET/terms.tsv"}}},
    )
    for lang in ("en", "fr"):
        lines = [*project.lines(f"notes.{lang}"), "SECRET " * 200]
        project.write(f"notes.{lang}", "".join(f"{line}\n" for line in lines))
    page = project.build("report.html").read_text()
    assert "SECRET" in project.build("corpora/notes/removed.tsv").read_text()
    assert "SECRET" not in page and str(project.folder) not in page
    assert "…/terms.tsv" in page and "https://…" in page
    assert html.fromstring(page).get_element_by_id("settings-mine").text.startswith("mine:")


@pytest.mark.parametrize(
    ("stated", "shown"),
    [
        ({"ids": {"url": "http://me:a/b c@host/ids"}}, {"ids": {"url": "http://…"}}),
        (["Ask for https://host/x?t=1\nfirst"], ["Ask for https://…"]),
        (
            ["~/clients/a/t5/", "../a/b.py:keep", "data/x.tsv"],
            ["…/t5/", "…/b.py:keep", "data/x.tsv"],
        ),
        ({"strip": "/a/b"}, {"strip": "/a/b"}),
    ],
)
def test_addresses_and_outside_folders_are_cut_at_any_depth(stated, shown):
    assert shareable(stated) == shown

"""What the report's analysis of errors finds, and where the audit's examples come from."""

import json
import re

from mtadapt.report.plots import curves
from projects import OFFLINE

LINES = [
    ("A burn.", "Une brûlure grave.", "Une blessure grave."),
    (
        "Two burns heal in 3 days " + "and " * 10,
        "Alors cette brûlure guérit après 3 jours.",
        "Une plaie, 4 jours.",
    ),
]


def test_words_numbers_and_lengths(project):
    for name, lines in zip(("exam.en", "exam.fr", "out"), zip(*LINES, strict=True), strict=True):
        project.write(name, "".join(f"{line}\n" for line in lines))
    project.configure(
        OFFLINE,
        direction="en-fr",
        corpora={"exam": {"path": "exam.{lang}", "role": "test"}},
        systems={"a": {"outputs": {"exam": "out"}}},
        tables={"mine": {"systems": ["a"], "tests": ["exam"]}},
    )
    page = project.build("report.html").read_text()
    ((_, found),) = json.loads(re.search('application/json">(.*)</script>', page)[1])
    ((_, system),) = found["systems"]
    assert system["missed"][0] == ["brûlure", 2, 2, [0, 1]]
    assert [word for word, *_ in system["missed"]] == ["brûlure", "guérit"]
    assert system["numbers"] == {"1": "3 became 4"}
    assert found["groups"]["length"] == [["1 to 10 words", 1], ["11 to 20 words", 1]]


def test_curves_share_their_scales():
    bundles = {n: {"validations": [{"step": 9 * n, "bleu": 20.0 * n}]} for n in (0, 1)}
    assert {(curve.x, curve.y) for curve in curves(bundles).values()} == {((0, 9), (0, 20))}


def test_a_curve_gives_the_score_of_the_checkpoint_that_was_kept():
    validations = [{"step": 1, "bleu": 94.67}, {"step": 2, "bleu": 70.52}]
    bundles = {"best": {"selected_update": 1}, "averaged": {}}
    found = curves({name: {**keys, "validations": validations} for name, keys in bundles.items()})
    assert [curve.kept for curve in found.values()] == [94.67, None]


def test_a_removed_line_names_its_file_its_side_and_the_limit(project):
    for name, text in (("1", "Fine."), ("2", "long " * 200)):
        project.write(f"docs/{name}.en", f"{text}\n")
        project.write(f"docs/{name}.fr", "Bien.\n")
    project.configure(OFFLINE, corpora={"docs": {"path": "docs/*.{lang}", "langs": ["en", "fr"]}})
    (row,) = project.table(project.build("audit/removed.tsv"))
    assert (row["file"], row["line"]) == ("docs/2.en", "1")
    assert row["why"] == "words: 200 in en, 1 in fr; allowed: 1 to 150"

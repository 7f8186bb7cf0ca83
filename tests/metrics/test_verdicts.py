"""Marks: how often chance gets one, and what every form of a table says beside them."""

from random import Random

import numpy as np
import pytest

from benchmarks.verdicts import Simulation
from mtadapt.metrics.resampling import Scored
from mtadapt.metrics.significance import Comparison, verdicts
from mtadapt.metrics.typography import made_alike, role_of_typography
from mtadapt.report.presentation import Presented
from projects import OFFLINE

WORDS = [first + second for first in "bcdfglmnprst" for second in ("a", "e", "in", "ou", "or")]


def sentences(count):
    random = Random(1)
    return [" ".join(random.choices(WORDS, k=random.randint(8, 25))) for _ in range(count)]


def mean_of(values):
    return Scored([(value, 1) for value in values])


def gaining(t, lines=100, scale=1.0):
    """A pair whose gain is about `t` times its standard error."""
    noise = np.resize([1, -1], lines)
    return mean_of(np.zeros(lines)), mean_of(scale * (noise + t / lines**0.5))


def table_of(project, reference, outputs, **keys):
    for name, lines in {"exam.en": reference, "exam.fr": reference, **outputs}.items():
        project.write(name, "".join(f"{line}\n" for line in lines))
    project.configure(
        OFFLINE,
        direction="en-fr",
        corpora={"exam": {"path": "exam.{lang}", "role": "test"}},
        systems={name: {"outputs": {"exam": name}} for name in outputs},
        tables={"mine": {"systems": list(outputs), "tests": ["exam"], **keys}},
    )
    return project.build("tables/mine.tsv")


def test_chance_is_marked_as_rarely_as_stated_and_a_real_gain_is_marked():
    lines = sentences(200)
    # TER is the quickest to resample. Of 1,500 pairs, a share has a standard error of 0.6 points.
    shares = Simulation(lines, lines, lines, ("en", "fr"), ["ter"]).shares(tables=300, lines=200)
    assert 0.035 <= shares["pairs with p < 0.05, ter"] <= 0.065
    assert shares["pairs with sacreBLEU's p < 0.05, ter"] > 0.08
    assert shares["tables with a mark, ter alone"] <= 0.07
    assert shares["tables that mark a better row, ter"] > 0.25


def test_a_table_allows_for_its_size_and_a_large_one_still_marks_a_clear_gain():
    slight, clear, none = (Comparison([gaining(t)]) for t in (2.5, 6, 0))
    assert [verdict.mark for verdict in verdicts([slight])] == ["better"]
    assert [verdict.mark for verdict in verdicts([slight, clear, *[none] * 500])][:2] == [
        "",
        "better",
    ]


def test_a_mark_needs_a_gain_beyond_its_interval_as_both_are_shown():
    pairs = [gaining(3, scale=0.04)]
    (coarse,), (fine,) = (verdicts([Comparison(pairs, decimals=n)]) for n in (2, 3))
    assert f"{coarse.gain.value:.2f}" == f"{coarse.gain.ci:.2f}"
    assert (coarse.mark, fine.mark) == ("", "better")


@pytest.mark.parametrize(("second", "mark"), [(4, "better"), (1, ""), (-4, "")])
def test_a_gain_must_hold_for_every_seed(second, mark):
    assert verdicts([Comparison([gaining(20), gaining(second)])])[0].mark == mark


def test_a_loss_that_is_only_apostrophes_says_so_in_every_form(project):
    reference = [f"l'{line} d'ici" for line in sentences(40)]
    stock = [f"{line} x" if n % 2 else line for n, line in enumerate(reference)]
    outputs = {
        "stock": stock,
        "curly": [line.replace("'", "’") for line in reference],
        "straight": reference,
    }
    path = table_of(project, reference, outputs, metrics=["bleu"])
    _, curly, straight = project.table(path)
    assert (curly["exam_mark"], curly["note"]) == ("worse", "mostly typography: exam")
    assert float(curly["exam_gain_alike"]) == float(straight["exam_gain"]) > 0
    assert (straight["note"], straight["exam_gain_alike"]) == ("", "")
    console = "\n".join(map(" ".join, Presented.read(path).as_text()))
    for form in (console, *(path.with_suffix(end).read_text() for end in (".md", ".tex"))):
        assert f"(alike: +{straight['exam_gain']} " in form and "mostly typography: exam" in form
    assert project.json(project.build("scores/curly/exam.json"))["ter_alike"] == 0


def test_quotes_are_alike_whatever_their_spaces():
    spellings = ["dit «\u202foui\u00a0» ici", 'dit "oui" ici', "dit „oui“ ici", "dit »oui« ici"]
    assert len({tuple(made_alike(line).split()) for line in spellings}) == 1


@pytest.mark.parametrize(
    ("gain", "alike", "role"),
    [
        (-1.7, 1.3, "mostly typography"),
        (2.0, 0.4, "mostly typography"),
        (0.1, 1.5, "partly hidden by typography"),
        (2.0, 1.5, None),
        (0.2, 0.0, None),
    ],
)
def test_typography_is_named_only_where_it_matters(gain, alike, role):
    assert role_of_typography(gain, 1.0, alike) == role


def test_no_system_of_a_sweep_is_tested_on_the_set_that_chose_its_winner(project):
    sweep = {"system": "mine", "grid": {"decode.beam": [1, 2]}, "winner": "best"}
    tests = ["tune", "exam"]
    project.tiny(
        systems={"child": {"from": "best"}, "other": {"like": "mine", "decode": {"beam": 3}}},
        tables={
            "grid": {"sweep": sweep, "tests": tests},
            "after": {"systems": ["mine", "best", "child", "mine_beam_1", "other"], "tests": tests},
        },
    )
    after = project.plan().layouts["after"].rows[1:]
    assert [bool(row["tune_mark"]) for row in after] == [False, False, False, True]
    assert all(row["exam_mark"] for row in after)
    path = project.build("tables/grid.tsv")
    for row in project.table(path)[1:]:
        assert not any(
            row[f"tune{metric}_{end}"] for metric in ("", "_ter") for end in ("p", "mark")
        )
        assert row["tune_gain"] and row["exam_p"]
    assert "not tested on tune, which chose its winner" in Presented.read(path).legend()


def test_a_row_says_in_every_form_that_it_is_not_protected(project):
    project.tiny(
        corpora={"open": {"path": "open.{lang}", "langs": ["en", "fr"], "role": "test"}},
        systems={"rival": {"direction": "en-fr", "outputs": {"open": "open.fr"}}},
        tables={"mine": {"systems": ["mine", "rival"], "tests": ["exam", "open"]}},
    ).configure(corpora={"open": {"protect": False}})
    for lang, leaked, other in (
        ("en", "The nurse changed the old dressing.", "Then she went home."),
        ("fr", "L'infirmière a changé le vieux pansement.", "Puis elle est rentrée."),
    ):
        project.write(f"open.{lang}", f"{leaked}\n{other[:9]}\n")
        lines = [*project.lines(f"notes.{lang}"), f"{leaked} {other}"]
        project.write(f"notes.{lang}", "".join(f"{line}\n" for line in lines))
    mine, rival = project.table(path := project.build("tables/mine.tsv"))
    assert (mine["note"], rival["note"]) == ("not protected against open", "")
    assert (mine["open_seen"], mine["exam_seen"]) == ("1", "0")
    console = "\n".join(map(" ".join, Presented.read(path).as_text()))
    for form in (console, *(path.with_suffix(end).read_text() for end in (".md", ".tex"))):
        (row,) = (line for line in form.splitlines() if "not protected against open" in line)
        assert row.lstrip("| ").startswith("mine")
    assert ">not protected against open</small>" in project.build("report.html").read_text()

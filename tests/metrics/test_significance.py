"""Intervals, tests and further metrics, on translations that are only scored."""

import json
import re
import shutil
from random import Random

import pytest
from sacrebleu.metrics import CHRF, TER

from mtadapt.errors import UserError
from mtadapt.metrics import scores
from mtadapt.metrics.significance import paired_gain
from mtadapt.report.presentation import Presented
from mtadapt.store.tsv import write_tsv
from projects import OFFLINE, SHARED_DATA, Project, needs_real_corpora, synthetic

ERROR_RATES = {"rough": 0.3, "similar": 0.28, "good": 0.05, "bad": 0.6}


@pytest.fixture(scope="module")
def scored(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("scored"))
    project.configure(
        OFFLINE,
        direction="en-fr",
        corpora={"exam": synthetic("medical", 6, 1, format="blocks", role="test")},
    )
    references = [segment.texts[1] for segment in project.segments("exam")]
    project.write("reference", "".join(f"{line}\n" for line in references))
    for name, rate in ERROR_RATES.items():
        random = Random(name)
        lines = [[w if random.random() > rate else "x" for w in r.split()] for r in references]
        project.write(name, "".join(f"{' '.join(words)}\n" for words in lines))
    systems = {name: {"outputs": {"exam": name}} for name in ERROR_RATES}
    systems["copy"] = systems["rough"]
    return project.configure(
        systems=systems, tables={"mine": {"systems": list(systems), "tests": ["exam"]}}
    )


def sacrebleu_says(project, *arguments):
    options = ["--quiet", "--width", "6", "--format", "json"]
    return json.loads(project.python("-m", "sacrebleu", "reference", *arguments, *options))


def test_intervals_equal_those_of_sacrebleus_command_line(scored):
    ours = scored.json(scored.build("scores/rough/exam.json"))
    theirs = sacrebleu_says(scored, "-i", "rough", "-m", "bleu", "chrf", "ter", "--confidence")
    for name, result in zip(("bleu", "chrf", "ter"), theirs, strict=True):
        assert [ours[name], ours[f"{name}_mean"], ours[f"{name}_ci"]] == pytest.approx(
            [result["score"], result["confidence_mean"], result["confidence_var"]], abs=1e-4
        )
        assert ours["signature" if name == "bleu" else f"{name}_signature"] == result["signature"]


@pytest.mark.parametrize("metric", ["bleu", "chrf", "ter"])
def test_a_tables_json_has_the_p_of_sacrebleus_command_line(scored, metric):
    comparisons = scored.json(scored.build("tables/mine.json"))["comparisons"]
    column = "exam" if metric == "bleu" else f"exam_{metric}"
    ours = [f"{row['sacrebleu_p']:.4f}" for row in comparisons if row["column"] == column]
    options = ["--paired-bs", "-m", metric, "--format", "text", "--no-color"]
    printed = scored.python("-m", "sacrebleu", "reference", "-i", *ERROR_RATES, *options)
    assert ours[:3] == re.findall(r"p = ([\d.]+)\)", printed)


def test_several_references_score_as_in_sacrebleu(scored, project):
    shutil.copytree(scored.folder, project.folder, dirs_exist_ok=True)
    project.configure(scored.config, corpora={"exam": {"references": ["good"]}})
    ours = project.json(project.build("scores/rough/exam.json"))
    theirs = sacrebleu_says(project, "good", "-i", "rough", "-m", "bleu", "chrf", "ter")
    assert [ours[name] for name in ("bleu", "chrf", "ter")] == pytest.approx(
        [result["score"] for result in theirs], abs=1e-5
    )
    assert "nrefs:2" in ours["signature"]
    project.write("good", "Une ligne.\n")
    with pytest.raises(UserError, match=re.escape("good has 1 line(s), but the test set has")):
        project.build("scores/rough/exam.json")


@pytest.mark.parametrize("column", ["exam", "exam_chrf", "exam_ter"])
def test_only_real_differences_are_marked_and_a_copy_is_not(scored, column):
    rows = scored.table(path := scored.build("tables/mine.tsv"))
    assert [row[f"{column}_mark"] for row in rows] == ["", "", "better", "worse", ""]
    assert [cell.change for cell in Presented.read(path).column(column)] == [0, 0, 1, -1, 0]
    assert [row[f"{column}_p"] for row in rows[::2]] == ["", "0.0001", "1.0000"]
    assert [row["baseline"] for row in rows[:2]] == ["", "rough"] and "note" not in rows[0]


def test_a_row_can_have_a_baseline_of_its_own(scored):
    rows = [{"id": n, "system": n} for n in ("good", "bad")]
    rows.append({"id": "rough", "system": "rough", "baseline": "bad"})
    scored.configure(tables={"long": {"tests": ["exam"], "baseline": "good", "rows": rows}})
    assert [c.change for c in Presented.read(scored.build("tables/long.tsv")).column("exam")] == [
        0,
        -1,
        1,
    ]


def test_an_unknown_baseline_is_refused(project):
    with pytest.raises(UserError, match="under `baseline`: unknown row 'min'; did you mean 'mine'"):
        project.tiny(tables={"mine": {"baseline": "min"}}).plan()


def test_a_sections_score_is_that_of_its_lines(scored):
    rows = scored.table(scored.build("scores/rough/exam.sections.tsv"))
    sections = [segment.section for segment in scored.segments("exam")]
    assert {row["section"]: int(row["lines"]) for row in rows} == {
        section: sections.count(section) for section in sections
    }
    for name in ("reference", "rough"):
        lines = zip(scored.lines(name), sections, strict=True)
        scored.write(
            f"{name}.RES", "".join(f"{line}\n" for line, section in lines if section == "RES")
        )
    printed = scored.python("-m", "sacrebleu", "reference.RES", "-i", "rough.RES", "-b", "-w", "2")
    assert [float(row["bleu"]) for row in rows if row["section"] == "RES"] == [float(printed)]


def test_outputs_with_the_wrong_line_count_are_refused(project):
    project.tiny(systems={"rival": {"direction": "en-fr", "outputs": {"exam": "short.txt"}}})
    project.write("short.txt", "Une ligne.\n")
    with pytest.raises(
        UserError, match=re.escape("short.txt has 1 line(s), but test set 'exam' has")
    ):
        project.build("scores/rival/exam.json")


@needs_real_corpora
@pytest.mark.parametrize(("direction", "bleu"), [("de-fr", 28.1431), ("fr-de", 37.2669)])
def test_lisns_submissions_score_as_published(project, direction, bleu):
    source, target = direction.split("-")
    stem = f"{SHARED_DATA}/wmt21-news/txt/{{}}/newstest2021.{direction}"
    paths = {
        source: f"{stem.format('sources')}.src.{source}",
        target: f"{stem.format('references')}.ref.A.{target}",
    }
    project.configure(
        OFFLINE,
        direction=direction,
        corpora={"news": {"path": paths, "role": "test"}},
        systems={
            "LISN": {"outputs": {"news": f"{stem.format('system-outputs')}.hyp.LISN.{target}"}}
        },
    )
    assert round(project.json(project.build("scores/LISN/news.json"))["bleu"], 4) == bleu


def test_an_interval_is_found_where_only_some_resamples_score_nothing():
    found = scores.scored("bleu", ["a b c d", "e f g h"], [["a b c d", "i j k l"]], "en")
    assert found.summary("bleu")["bleu_ci"] == pytest.approx(50)


def test_a_gains_interval_is_paired():
    references = [f"la ligne {n} est bien traduite ici" for n in range(200)]
    half = [line if n % 2 else "rien du tout à dire ici non" for n, line in enumerate(references)]
    half, perfect = (
        scores.scored("bleu", lines, [references], "fr") for lines in (half, references)
    )
    alone = half.summary("bleu")["bleu_ci"]
    assert paired_gain(half, half).ci == 0
    # A perfect system scores the same in every resample.
    against_perfect = paired_gain(perfect, half).ci
    assert against_perfect == pytest.approx(alone, rel=0.15)


def test_a_very_long_line_gets_a_ter_without_shifts():
    words = [f"w{n}" for n in range(300)]
    for length, edits in ((250, 1), (300, 10)):
        moved = " ".join([*words[5:30], *words[:5], *words[30:length]])
        found = scores.score("ter", [moved], [" ".join(words[:length])], "fr")
        assert found == pytest.approx(100 * edits / length)


@pytest.mark.parametrize(("lang", "is_asian"), [("fr", False), ("zh", True), ("th", False)])
def test_lines_add_up_to_sacrebleus_score_also_where_a_reference_has_gaps(lang, is_asian):
    """This also fails if sacreBLEU changes either private method that scoring calls."""
    outputs = ["le chat dort... 猫睡了。", "", "il pleut très fort ce soir"]
    first = ["le chien dort... 狗睡了。", "rien", "ce soir il pleut fort"]
    second = [None, "vide", "il pleut fort ce soir"]
    ours = [first, [line or "" for line in second]]
    theirs = CHRF().corpus_score(outputs, [first, second]).score
    assert scores.scored("chrf", outputs, ours, lang).score == pytest.approx(theirs)
    sides = [outputs, first, second]
    if lang == "th":
        sides = [[line and " ".join(line) for line in side] for side in sides]
    theirs = (
        TER(normalized=is_asian, asian_support=is_asian).corpus_score(sides[0], sides[1:]).score
    )
    assert scores.scored("ter", outputs, ours, lang).score == pytest.approx(theirs)


def test_a_title_that_is_a_formula_is_protected_only_in_the_tsv(tmp_path):
    write_tsv(path := tmp_path / "table.tsv", ["id", "=1+1"], [["a", "2"]])
    assert path.read_text().startswith("id\t'=1+1")
    assert Presented.read(path).header == ["id", "=1+1"]

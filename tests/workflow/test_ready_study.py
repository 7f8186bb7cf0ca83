"""The ready study from end to end, on a pair that neither paper uses, and its translators."""

import os
import re
import shutil

import pytest

import mtadapt
from mtadapt.config.schema.base import overlay
from mtadapt.errors import UserError
from prerequisites import require
from projects import FLOAT32, OFFLINE, Project, inner, synthetic

LANGS = ["de", "zh"]
ROWS = [
    "baseline",
    "longer",
    "fine_tuning",
    "tags",
    "back_translation",
    "priming",
    "rejuvenation",
    "ensemble",
]
SOURCES = {
    "general": synthetic("general", 80, 1, LANGS),
    "in_domain": synthetic("medical", 100, 2, LANGS, format="blocks"),
    "monolingual": synthetic("medical", 10, 3, ["zh"]),
}
CONFIG = {
    **OFFLINE,
    "studies": ["compare"],
    "direction": "de-zh",
    "corpora": {
        "dev": {"select": {"from": "in_domain", "hold_out": 15}},
        "test": {"select": {"from": "in_domain", "hold_out": 50}},
        # Unlike a held-out set, it has headings.
        "pages": synthetic("medical", 4, 9, LANGS, format="blocks", role="test", protect=False),
    },
    "resources": {"shards": 1},
    # So short a training does not teach a model to copy, and `auto` would never prime.
    "systems": {"priming": {"decode": {"min_sim": 0.8}}},
    "training": {"max_updates": 140, "warmup_updates": 50, "validate_every": 70},
    "fine_tuning": {"max_updates": 60},
}


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("ready")).configure(CONFIG, FLOAT32, corpora=SOURCES)
    # Snakemake runs the rest, with each kind of method.
    for name in ("fine_tuning", "tags", "back_translation"):
        project.build(f"scores/{name}/test.json")
    project.mtadapt("run", "results/tables/compare.tsv", "results/report.html", "--cores", "2")
    # As in the blocks format, two blank lines end a document.
    segments = project.segments("pages")
    documents = {segment.document: "" for segment in segments}
    for segment in segments:
        documents[segment.document] += f"{segment.texts[0]}\n"
    project.write("test.de", "\n\n".join(documents.values()))
    return project


def test_one_table_compares_every_method(trained):
    rows = trained.table("results/tables/compare.tsv")
    assert [row["id"] for row in rows] == ROWS
    assert all(float(row["test"]) > 10 and row["test_seen"] == "0" for row in rows)
    assert all(row["test_p"] for row in rows[1:])


def test_each_row_has_the_updates_of_its_control(trained):
    rows = {row["id"]: row for row in trained.table("results/tables/compare.tsv")}
    methods = ("fine_tuning", "tags", "back_translation", "priming", "rejuvenation")
    for row in map(rows.get, methods):
        assert row["updates"] == rows[row["baseline"]]["updates"], row["id"]
    assert rows["fine_tuning"]["baseline"] == "longer"
    members = [
        rows[name] for name in ("baseline", "fine_tuning", "back_translation", "rejuvenation")
    ]
    assert rows["ensemble"]["baseline"] == max(members, key=lambda row: float(row["test"]))["id"]
    assert [row["id"] for row in rows.values() if row["translated_in"] == "float32"] == [
        "back_translation",
        "rejuvenation",
        "ensemble",
    ]


def test_each_row_is_trained_on_what_its_method_makes(trained):
    def sources(system):
        return trained.lines(trained.build(f"models/{system}/train.de"))

    baseline, in_domain = sources("baseline"), sources("fine_tuning")
    assert set(in_domain) < set(baseline)
    assert [line.split(" ", 3)[3] for line in sources("tags")] == baseline
    assert [line for line in sources("back_translation") if "<BT>" not in line] == baseline
    assert len(sources("back_translation")) > len(baseline)
    assert {line.partition(" <||> ")[2] for line in sources("priming")} - {""} <= set(in_domain)
    assert len(sources("priming")) > 1.5 * len(in_domain)
    targets = (
        set(trained.lines(trained.build(f"models/{name}/train.zh")))
        for name in ("rejuvenation", "baseline")
    )
    assert set(sources("rejuvenation")) == set(baseline) and next(targets) - next(targets)


def test_fine_tuning_beats_as_many_updates_on_general_text(trained, project):
    shutil.copytree(trained.folder, project.folder, symlinks=True, dirs_exist_ok=True)
    project.configure(
        trained.config,
        systems={"control": {"like": "fine_tuning", "train": ["general"]}},
        tables={"mine": {"systems": ["control", "fine_tuning"], "tests": ["test"]}},
    )
    control, tuned = project.table(project.build("tables/mine.tsv"))
    assert float(tuned["test"]) > float(control["test"]) + 10 and float(tuned["test_p"]) < 0.05


def test_the_report_has_a_curve_for_every_model_and_is_made_once(trained):
    page = (trained / "results/report.html").read_text()
    assert len(re.findall("<polyline", page)) == 9
    assert "The data is synthetic" in page
    assert "Nothing to be done" in trained.mtadapt("run", "results/report.html", "--verbose")
    require(shutil.which("dot"), "Graphviz")
    assert "data:image/svg+xml" in page


@pytest.mark.parametrize(
    ("missing", "left_out"),
    [
        ("monolingual", ["back_translation"]),
        ("general", ["fine_tuning", "tags"]),
    ],
)
def test_a_method_without_its_data_is_left_out_with_a_note(project, missing, left_out):
    corpora = {name: recipe for name, recipe in SOURCES.items() if name != missing}
    plan = project.configure(CONFIG, corpora=corpora).plan()
    notes = {row["id"]: row["note"] for row in plan.layouts["compare"].rows if "note" in row}
    assert notes == dict.fromkeys(left_out, f"left out: needs {missing}")
    assert not {member.name for member in plan.ensembles["ensemble"].members} & set(left_out)
    with pytest.raises(UserError, match=f"is left out, as it needs {missing}"):
        project.build(f"models/{left_out[0]}/model.pt")


def test_rejuvenation_keeps_the_headings(trained):
    assert not any(segment.heading for segment in trained.segments("inactive"))
    assert any(segment.heading for segment in trained.segments("active"))


def test_general_text_is_tagged_out_of_domain_and_the_test_in_domain(trained):
    system = (plan := trained.plan()).trained["tags"]
    lead = system.input_tagging(plan.catalogue.origin("test")).lead
    assert [system.tags.names[slot] for slot in lead] == ["<M>", "<@in_domain>"]


@pytest.mark.parametrize("system", ["reverse", "pair"])
def test_sampled_back_translations_vary_with_the_seed_alone(trained, tmp_path, system):
    project = Project(tmp_path / "copy")
    shutil.copytree(trained.folder, project.folder, symlinks=True, dirs_exist_ok=True)
    project.configure(trained.config, systems={"pair": {"members": ["reverse", "reverse"]}})

    def sources(**search):
        recipe = {"translate": {"from": ["monolingual"], "with": system, **search}}
        project.config["corpora"].pop("made", None)
        made = project.configure(corpora={"made": recipe}).build("corpora/made/imported.de")
        lines = project.lines(made)
        for stage in ("backtranslate", "merge"):
            shutil.rmtree(project / "results/store" / stage)
        return lines

    greedy, first = sources(decode={"beam": 1}), sources(sampling={})
    assert greedy != first != sources(sampling={"seed": 2})
    assert sources(sampling={}) == first
    assert sources(sampling={"top_k": 1}) == greedy


def without_blanks(text):
    return list(filter(None, text.split("\n")))


@pytest.mark.parametrize("system", ["tags", "priming", "ensemble"])
def test_translate_and_an_export_give_the_workflows_translations(trained, tmp_path, system):
    expected = trained.build(f"translations/{system}/pages.txt").read_text().splitlines()
    if system == "priming":
        # Unlike a scored test set, a user's text gets the datastore's exact matches.
        memory = dict(segment.texts for segment in trained.segments("in_domain", cleaned=True))
        sources = [segment.texts[0] for segment in trained.segments("pages")]
        assert 0 < sum(source in memory for source in sources) < len(sources) / 2
        expected = [memory.get(*line) for line in zip(sources, expected, strict=True)]
    expected = list(filter(None, expected))
    assert without_blanks(trained.translate(system, "--lines", "test.de")) == expected
    trained.mtadapt("export", system, tmp_path / "made")
    elsewhere = Project((tmp_path / "made").rename(tmp_path / "moved"))
    assert not any(path.is_symlink() for path in elsewhere.folder.rglob("*"))
    assert str(trained.folder) not in (elsewhere / "translator.json").read_text()
    script = (
        "import sys, mtadapt\n"
        "print(mtadapt.load('.').translate(sys.stdin.read(), 'lines'))\n"
        "print(mtadapt.__file__, 'fairseq' in sys.modules)"
    )
    text = (trained / "test.de").read_text()
    *lines, last = without_blanks(elsewhere.python("-c", script, input=text))
    assert lines == expected
    assert last == f"{elsewhere / 'mtadapt/__init__.py'} {system == 'ensemble'}"


@pytest.mark.parametrize("fast_path", [True, False])
def test_an_export_follows_the_fast_path_setting(trained, tmp_path, fast_path):
    project = Project(trained.folder)
    project.config = overlay(trained.config, {"resources": {"fast_path": fast_path}})
    project.export("ensemble", tmp_path / "out")
    ensemble = inner(mtadapt.load(tmp_path / "out"))._translator.engine.decoder
    assert {member.is_fused for member in ensemble._members} == {fast_path}


def test_some_of_those_lines_are_primed(trained):
    assert "yes" in {row["primed"] for row in trained.table("results/priming/priming/test.tsv")}


def test_a_document_keeps_its_layout(trained, tmp_path):
    trained.export("baseline", tmp_path / "out")
    sources = [s.texts[0] for s in trained.segments("test")]
    answers = dict(
        zip(sources, trained.lines("results/translations/baseline/test.txt"), strict=True)
    )
    one, two, three = [source for source in sources if source.endswith(".")][:3]
    document = f"{one} {two}\r\n\r\n  - {three}\t42"
    expected = f"{answers[one]}{answers[two]}\r\n\r\n  - {answers[three]}\t42"
    assert mtadapt.load(tmp_path / "out").translate(document) == expected
    trained.mtadapt("translate", tmp_path / "out", "-o", tmp_path / "zh", input=f"\ufeff{document}")
    assert (tmp_path / "zh").read_bytes().decode() == expected


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["translate", "basline"], "unknown system 'basline'; did you mean 'baseline'?"),
        (
            ["translate", "tags", "--config", "budget=gpu"],
            "mtadapt run results/models/tags/model.pt",
        ),
        (["translate", "tags", "--section", "RESULTS"], "unknown section 'RESULTS'"),
        (["translate", "tags", "test.de", "-o", "test.de"], "would overwrite"),
        (["translate", "tags", "latin.txt"], "latin.txt, line 2: this is not UTF-8"),
        (["translate", "tags", "absent.txt"], "There is no file absent.txt"),
        (["translate", "tags", "-d", "results"], "There is no config.yaml in"),
        (["export", "tags", "results"], "results exists and is not empty"),
    ],
)
def test_bad_input_gets_a_plain_message(trained, arguments, message):
    trained.write("latin.txt", "Gut.\nSchön.".encode("latin-1"))
    with open(os.devnull) as nothing:
        assert message in trained.mtadapt(*arguments, fails=True, stdin=nothing)

"""`decode.learn_every`: what is seen when, and what tables and the report make of it."""

import re
import shutil

import pytest

from mtadapt.errors import UserError
from mtadapt.learning.online import OnlineModel
from mtadapt.metrics.scores import scored
from mtadapt.translator.translator import Translator
from projects import Project

EVERY = 4
LEARNER = {"like": "mine", "decode": {"learn_every": EVERY}}


def in_house_style(line):
    return line.replace("Le ", "Ce ").replace("La ", "Cette ").replace(" la ", " cette ")


@pytest.fixture(scope="module")
def stream(trained, tmp_path_factory):
    """Of its 14 lines, the third repeats the first within a batch, and the last in a later one."""
    folder = tmp_path_factory.mktemp("stream") / "project"
    shutil.copytree(trained.folder, folder, symlinks=True)
    project = Project(folder)
    project.write_sample("fresh", 7, 4)
    pairs = list(zip(project.lines("fresh.en"), project.lines("fresh.fr"), strict=True))[:12]
    pairs[0] = (pairs[0][0], pairs[0][1].replace(".", " !"))
    pairs = [*pairs[:2], pairs[0], *pairs[2:], pairs[0]]
    project.write("stream.tsv", "".join(f"{s}\t{in_house_style(t)}\n" for s, t in pairs))
    corpus = {"path": "stream.tsv", "langs": ["en", "fr"], "role": "test", "protect": False}
    return project.configure(
        trained.config,
        corpora={"stream": corpus},
        systems={"learner": LEARNER},
        tables={"mine": {"systems": ["learner"], "tests": ["stream"], "metrics": ["ter"]}},
    )


def sides(project):
    return zip(*(line.split("\t") for line in project.lines("stream.tsv")), strict=True)


def test_no_reference_is_seen_before_its_line_is_translated(stream, monkeypatch):
    sources, references = sides(stream)
    asked, steps = [], []
    translate, learn = Translator.translate_segments, OnlineModel.learn

    def translating(self, segments, *others, **named):
        segments = list(segments)
        asked.extend(segment.texts[0] for segment in segments)
        return translate(self, segments, *others, **named)

    def learning(self, new, earlier):
        assert all(source in asked for source, _ in (*new, *earlier))
        assert sources[EVERY * (len(steps) + 1)] not in asked
        steps.append(new)
        return learn(self, new, earlier)

    monkeypatch.setattr(Translator, "translate_segments", translating)
    monkeypatch.setattr(OnlineModel, "learn", learning)
    stream.build("translations/learner/stream.txt")
    assert [pair for new in steps for pair in new] == list(zip(sources, references, strict=True))[
        :12
    ]


def test_a_set_that_is_being_translated_does_not_guard_its_own_learning(stream, monkeypatch):
    def starting(self, trained, course, device):
        raise UserError(f"{len(course.dev)} dev pairs, and {len(course.rehearsal)} to rehearse")

    monkeypatch.setattr(OnlineModel, "__init__", starting)
    with pytest.raises(UserError, match=r"^0 dev pairs, and 2\d\d to rehearse"):
        stream.build("translations/learner/tune.txt")


def test_the_first_batch_is_the_frozen_systems_and_a_repeat_is_recalled(stream):
    stream.make("tables/mine.tsv")
    ours, frozen = (
        stream.lines(f"results/translations/{s}/stream.txt") for s in ("learner", "mine")
    )
    _, references = sides(stream)
    assert len(ours) == len(references)
    assert ours[:EVERY] == frozen[:EVERY]
    assert ours[2] != references[0]
    assert ours[-1] == references[0] != frozen[-1]


def test_the_table_labels_the_row_and_tests_it_against_the_frozen_system(stream):
    stream.make("tables/mine.tsv")
    frozen, learner = stream.table("results/tables/mine.tsv")
    assert (frozen["id"], frozen["baseline"], learner["baseline"]) == ("mine", "", "mine")
    assert "learns the references every 4 line(s)" in learner["note"]
    assert "learns" not in frozen["note"]
    assert learner["stream_ter_p"]


def test_the_report_draws_the_edits_saved(stream):
    stream.make("tables/mine.tsv", "report.html")
    _, references = sides(stream)
    frozen, ours = (
        scored("ter", stream.lines(f"results/translations/{s}/stream.txt"), [references], "fr")
        for s in ("mine", "learner")
    )
    saved = (frozen.statistics - ours.statistics)[:, 0].astype(int)
    figure = re.search(r"<figure>.*?</figure>", (stream / "results/report.html").read_text(), re.S)
    assert f"{saved.sum()} fewer edits" in figure[0]
    assert f"1 exact repeat(s) saved {saved[-1]}." in figure[0]
    assert [len(p.split()) for p in re.findall(r'points="(.*?)"', figure[0])] == [15, 15]


@pytest.mark.parametrize(
    ("systems", "listed", "baselines"),
    [
        ({}, ["other", "learner", "mine"], {"other": None, "learner": "mine", "mine": "other"}),
        (
            {"learner": {"decode": {"beam": 1}}},
            ["mine", "learner"],
            {"mine": None, "learner_frozen": "mine", "learner": "learner_frozen"},
        ),
        (
            {"other": {"decode": {"learn_every": 2}}},
            ["other"],
            {"other_frozen": None, "other": "other_frozen"},
        ),
    ],
)
def test_the_frozen_system_differs_in_nothing_else(project, systems, listed, baselines):
    other = {"like": "mine", "training": {"seed": 2}}
    project.tiny(
        {"systems": {"learner": LEARNER, "other": other}},
        systems=systems,
        tables={"mine": {"systems": listed}},
    )
    rows = project.plan().layouts["mine"].rows
    assert [(row["id"], row.get("baseline")) for row in rows] == list(baselines.items())


def test_an_ensemble_cannot_learn(project):
    both = {"members": ["mine", "other"], "decode": {"learn_every": 5}}
    project.tiny(systems={"other": {"like": "mine", "training": {"seed": 2}}, "both": both})
    with pytest.raises(UserError, match=r"systems\.both\.decode\.learn_every"):
        project.plan()

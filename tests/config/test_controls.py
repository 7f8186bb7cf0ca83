"""Held-out sets, weights, seeds, sweeps and fairseq's own options."""

import re
from collections import Counter
from statistics import fmean, stdev

import numpy as np
import pytest
import torch
from tensorboardX.proto.event_pb2 import Event

from mtadapt.errors import UserError
from mtadapt.families.fairseq import checkpoints
from projects import OFFLINE, synthetic, texts


def held_out(lines, role):
    return {"select": {"from": "all", "hold_out": lines}, "role": role}


@pytest.mark.parametrize("file_format", ["blocks", "tsv"])
def test_held_out_documents_are_whole_apart_and_never_trained_on(project, file_format):
    corpora = {"all": synthetic("medical", 60, 1, format=file_format)}
    corpora |= {"tune": held_out(40, "dev"), "exam": held_out(90, "test")}
    project.configure(OFFLINE, corpora=corpora)
    whole, dev, test = map(project.segments, corpora)
    assert 40 <= len(dev) < 70 and 90 <= len(test) < 120
    assert len({s.texts[0] for s in dev + test}) == len(dev + test)
    documents = {segment.document for segment in dev + test} - {""}
    sentences = {s.texts[0] for s in whole if s.document in documents and not s.heading}
    assert sentences <= {s.texts[0] for s in dev + test}
    training = [s for s in project.segments("all", cleaned=True) if not s.heading]
    assert len(training) > 200
    assert not set(texts(training)) & set(texts(dev + test))


def test_holding_out_too_much_is_refused(project):
    corpora = {"all": synthetic("medical", 10, 1), "exam": held_out(5000, "test")}
    with pytest.raises(UserError, match="where at most 40% may go"):
        project.configure(OFFLINE, corpora=corpora).segments("exam")


def test_a_weight_repeats_or_thins_its_corpus(project):
    project.tiny(
        corpora={"more": synthetic("medical", 20, 5)},
        systems={
            "mine": {"train": ["notes", "more"]},
            "weighted": {"like": "mine", "weights": {"notes": 0.5, "more": 2.5}},
        },
    )
    plain, weighted = (
        Counter(project.lines(project.build(f"models/{name}/train.en")))
        for name in ("mine", "weighted")
    )
    notes, more = (len(project.segments(name, cleaned=True)) for name in ("notes", "more"))
    assert plain.total() == notes + more
    assert weighted.total() == np.ceil(notes / 2) + np.ceil(2.5 * more)
    assert all(weighted[line] >= 2 for line in list(plain)[-20:])


def test_seeds_give_a_mean_and_a_spread(project):
    project.tiny(
        systems={"mine": {"seeds": [1, 2, 3]}, "child": {"from": "mine"}},
        tables={"mine": {"systems": ["mine"]}},
    )
    assert project.plan().trained["child_seed3"].parent.name == "mine_seed3"
    (row,) = project.table(project.build("tables/mine.tsv"))
    runs = [project.build(f"scores/mine{end}/exam.json") for end in ("", "_seed2", "_seed3")]
    scores = [project.json(path)["chrf"] for path in runs]
    assert len(set(scores)) > 1
    assert (row["exam_chrf"], row["exam_chrf_sd"]) == (
        f"{fmean(scores):.2f}",
        f"{stdev(scores):.2f}",
    )


def test_adding_seeds_keeps_the_model_that_is_there(project):
    before = project.tiny().plan()
    after = project.configure(systems={"mine": {"seeds": [1, 2]}}).plan()
    first, second = (plan.models.model(plan.trained["mine"]).key for plan in (before, after))
    assert first == second


def sweep(setting, *values):
    recipe = {"system": "mine", "setting": setting, "values": list(values)}
    return {"tables": {"swept": {"sweep": recipe, "tests": ["exam"]}}}


def test_a_sweep_has_a_row_for_each_value(project):
    plan = project.tiny(sweep("training.lr", 0.001, 0.002)).plan()
    rows = plan.layouts["swept"].rows
    assert [(row["id"], row.get("training.lr"), row.get("baseline")) for row in rows] == [
        ("mine", "0.005", None),
        ("mine_lr_0p001", "0.001", "mine"),
        ("mine_lr_0p002", "0.002", "mine"),
    ]
    assert plan.trained["mine_lr_0p002"].training.lr == 0.002


def test_a_sweep_of_the_beam_trains_one_model(project):
    plan = project.tiny(sweep("decode.beam", 1, 8)).plan()
    assert len({plan.models.model(system) for system in plan.trained.values()}) == 1
    assert plan.trained["mine_beam_8"].decode.beam == 8


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (sweep("training.rl", 1), "tables.swept.sweep.training: unknown key 'rl'"),
        (sweep("decode.beam", 0), "tables.swept.sweep.decode.beam: Input should be greater"),
        ({"systems": {"mine": {"seeds": [1, 1]}}}, "systems.mine.seeds: a seed is there twice"),
        (
            {"systems": {"mine": {"seeds": [1, 2]}, "mine_seed2": {"from": "mine"}}},
            "makes a system 'mine_seed2', but that name is taken",
        ),
        ({"systems": {"mine": {"weights": {"exam": 2}}}}, "weights: 'exam' is not in its `train`"),
        (
            {"corpora": {"x": {"select": {"from": "notes", "hold_out": 5}}}},
            "corpora.x: `hold_out` keeps lines out of training",
        ),
    ],
)
def test_a_bad_control_names_its_key(project, edit, message):
    with pytest.raises(UserError, match=re.escape(message)):
        project.tiny(edit).plan()


def with_options(project, **options):
    project.tiny(systems={"other": {"like": "mine", "training": {"fairseq": options}}})
    return project.build("models/other/model.pt")


@pytest.mark.parametrize(
    "options",
    [
        {"weight_decay": 0.5},
        {"optimizer": "sgd", "momentum": 0.9},
        {"criterion": "cross_entropy"},
        {"lr_scheduler": "fixed", "warmup_updates": 0},
        {"attention_dropout": 0.5},
    ],
)
def test_a_fairseq_option_changes_what_is_learnt(project, options):
    paths = with_options(project, **options), project.build("models/mine/model.pt")
    other, usual = (checkpoints.load(p)["model"]["encoder.layers.0.fc1.weight"] for p in paths)
    assert not torch.equal(other, usual)


def test_a_model_that_ctranslate2_would_get_wrong_is_decoded_by_fairseq(project):
    with_options(project, activation_fn="gelu")
    folder = project.build("translations/other/exam.txt").parent
    assert project.json(folder / "translation.json")["engine"] == "fairseq"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"weight_dekay": 0.1}, "unknown option 'weight_dekay'; did you mean 'weight_decay'?"),
        ({"update_freq": 2}, "Set `training.batches_per_update` instead"),
        ({"upsample_primary": 2}, "'upsample_primary' would have no effect"),
        ({"weight_decay": "much"}, "training.fairseq: argument --weight-decay"),
    ],
)
def test_an_option_that_would_do_nothing_is_refused(project, options, message):
    with pytest.raises(UserError, match=re.escape(message)):
        with_options(project, **options)


def test_training_writes_its_curves_for_tensorboard(project):
    folder = project.tiny(training={"max_updates": 12}).build("models/mine/model.pt").parent
    (path,) = folder.glob("tensorboard/events.out.tfevents.*")
    data, points = path.read_bytes(), {}
    while data:
        size = int.from_bytes(data[:8], "little")
        event, data = Event.FromString(data[12 : 12 + size]), data[16 + size :]
        points |= {(value.tag, event.step): value.simple_value for value in event.summary.value}
    for validation in project.json(folder / "bundle.json")["validations"]:
        assert points["dev/bleu", validation["step"]] == pytest.approx(validation["bleu"])
    assert points["train/loss", 10] > 0

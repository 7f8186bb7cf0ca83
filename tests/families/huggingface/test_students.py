"""Smaller models cut from a pretrained one: students, and exports with a short list."""

import pytest
import torch

import mtadapt
from forked import run_mtadapt
from mtadapt.encoding.subwords.pretrained import PretrainedPieces
from mtadapt.encoding.subwords.short_list import pieces_in, write_short_list
from mtadapt.encoding.symbols import UNK
from mtadapt.errors import UserError
from mtadapt.families.huggingface.checkpoints import Checkpoint
from mtadapt.models.bundle import Bundle
from projects import FLOAT32, OFFLINE, synthetic
from tiny_language_models import save_language_model
from tiny_pretrained import KINDS, save_tiny

STUDENT = {"from": "tuned", "student": {"decoder_layers": 1}}
LANGS = ("en", "fr")


@pytest.mark.parametrize("kind", KINDS)
def test_a_student_has_fewer_layers_and_pieces_and_learns(project, adopting, kind):
    few = {"few": {"select": {"from": "notes", "sample": 15}}}
    shallow = STUDENT | {"train": ["few"], "student": {"encoder_layers": 1, "decoder_layers": 1}}
    adopting(project, kind=kind, corpora=few, systems={"pupil": shallow})
    teacher, pupil = (Checkpoint.read(project.bundle(s).checkpoint) for s in ("tuned", "pupil"))
    for stack in ("get_encoder", "get_decoder"):
        whole, cut = (getattr(model.network(), stack)().state_dict() for model in (teacher, pupil))
        assert len(cut) < len(whole)
    assert set(pupil.symbols[: pupil.original]) < set(teacher.symbols[: teacher.original])
    first, *_, last = project.manifest("pupil")["validations"]
    assert last["loss"] < first["loss"]
    assert len(project.lines(project.build("translations/pupil/exam.txt"))) == len(
        project.lines("exam.en")
    )


def test_a_student_starts_from_its_parents_rows_and_its_outer_layers(project, adopting):
    adopting(project, systems={"pupil": STUDENT | {"student": {"decoder_layers": 2}}})
    teacher = Checkpoint.read(project.bundle("tuned").checkpoint)
    project.bundle("pupil")
    (path,) = project.folder.glob("results/store/shrink/*/model.pt")
    start = Checkpoint.read(path)
    rows = [teacher.symbols.index(symbol) for symbol in start.symbols[: start.original]]
    for name, weight in start.weights.items():
        if name in start.tables:
            assert torch.equal(weight[: start.original], teacher.weights[name][rows])
        else:
            assert torch.equal(weight, teacher.weights[name])


def test_a_students_child_is_not_cut_again_and_a_table_gives_its_size(project, adopting):
    rows = [{"id": name, "system": name} for name in ("tuned", "later")]
    table = {"rows": rows, "columns": {"layers": {"show": "decoder_layers"}}}
    adopting(project, systems={"pupil": STUDENT, "later": {"from": "pupil"}}, tables={"t": table})
    project.make("tables/t.tsv")
    assert [row["layers"] for row in project.table("results/tables/t.tsv")] == ["2", "1"]
    assert project.plan().trained["later"].student is None


@pytest.mark.parametrize("kind", ["t5", "madlad", "marian", "nllb", "mbart"])
def test_a_short_list_still_spells_every_word(project, adopting, kind):
    whole = adopting(project, kind=kind).bundle("tuned").folder
    known = {lang: project.lines(f"notes.{lang}")[:2] for lang in LANGS}
    write_short_list(whole, LANGS, pieces_in(whole, known), 0, project / "cut")
    for lang in LANGS:
        full, cut = (PretrainedPieces(folder / lang) for folder in (whole, project / "cut"))
        assert len(cut.symbols) < len(full.symbols)
        spelt = [
            [[p.symbols[n] for n in ids] for ids in p.encode(known[lang])] for p in (full, cut)
        ]
        assert spelt[0] == spelt[1]
        lines = project.lines(f"exam.{lang}")
        encoded = cut.encode(lines)
        assert encoded != full.encode(lines) and not any(UNK in ids for ids in encoded)
        assert list(map(cut.decode, encoded)) == list(map(full.decode, full.encode(lines)))


@pytest.mark.parametrize(
    ("systems", "message"),
    [
        ({"pupil": STUDENT | {"student": {"decoder_layers": 3}}}, "its parent has only 2"),
        (
            {"pupil": STUDENT | {"student": {"encoder_layers": 3, "decoder_layers": 1}}},
            "`student.encoder_layers` is 3",
        ),
        ({"pupil": {"members": ["tuned", "a"]}, "a": STUDENT}, "same parent, `student` and"),
    ],
)
def test_a_student_that_cannot_be_is_refused(project, adopting, systems, message):
    with pytest.raises(UserError, match=message):
        adopting(project, systems=systems).build("translations/pupil/exam.txt")


def test_only_a_translation_model_has_students(project, adopting):
    with pytest.raises(UserError, match="name a smaller `architecture`"):
        project.tiny(systems={"pupil": STUDENT | {"from": "mine"}}).plan()
    save_language_model("llama", project / "lm")
    systems = {"lm": {"direction": "en-fr", "pretrained": "lm"}}
    pupil = STUDENT | {"from": "lm", "train": ["notes"], "dev": ["tune"]}
    with pytest.raises(UserError, match="decoder-only model cannot be cut"):
        project.configure(systems=systems | {"pupil": pupil}).build("models/pupil/model.pt")


def test_the_study_sets_a_student_beside_a_control_with_as_many_updates(project):
    save_tiny("t5", project / "model")
    corpora = {
        "memory": synthetic("general", 6, 1),
        "sources": synthetic("general", 1, 2, langs=["en"]),
        "dev": synthetic("general", 1, 3),
        "test": synthetic("general", 1, 4),
        "relabelled": {"translate": {"shards": 1}},
    }
    # A random model's translations are too long to pass the filters.
    project.configure(OFFLINE, FLOAT32, corpora=corpora, cleaning={"max_ratio": 1000})
    project.configure(studies=["distillation"], direction="en-fr")
    project.configure(systems={"stock": {"pretrained": "model"}})
    project.configure(pretrained_training={"select": "loss"}).make("tables/distillation.tsv")
    teacher, untaught, student = project.table("results/tables/distillation.tsv")
    assert untaught["updates"] == student["updates"] and student["baseline"] == "untaught"
    assert (teacher["teacher_hours"], untaught["teacher_hours"]) == ("0", "0")
    assert student["teacher_hours"].startswith("0.0")
    assert all(int(row["words_a_second"]) > 0 for row in (teacher, untaught, student))


def weights_in(export):
    return [str(path.relative_to(export)) for path in export.glob("models/**/model.*")]


def test_a_small_export_of_t5_carries_over_pieces_outside_its_short_list(project):
    project.write_sample("notes", 1, 3)
    project.write_sample("tune", 2, 1)
    corpora = {"notes": {"path": "notes.{lang}"}, "tune": {"path": "tune.{lang}", "role": "dev"}}
    brief = {"max_updates": 1, "select": "loss"}
    systems = {
        "stock": {"pretrained": "google-t5/t5-small"},
        "tuned": {"from": "stock", "train": ["notes"], "dev": ["tune"], "training": brief},
    }
    project.configure(OFFLINE, direction="en-fr", corpora=corpora, systems=systems)
    trained = project.bundle("tuned")
    printed = run_mtadapt(project, "export", "tuned", "small", "--small", "--allowance=100")
    assert "Before: float32, beam 4, 32," in printed and "Chosen: int8, beam 1, 8," in printed
    assert weights_in(project / "small") == ["models/0/ctranslate2-int8/model.bin"]
    small = Bundle.open(project / "small/models/0")
    assert small.breaks_off and small.megabytes("int8") < 0.75 * trained.megabytes("int8")
    assert "▁Glasgow" in set(trained.vocabulary["en"].symbols) - {*small.vocabulary["en"].symbols}
    assert "Glasgow" in mtadapt.load(project / "small").translate("She lives in Glasgow.")

    said = run_mtadapt(project, "export", "stock", "none", "--small", fails=True)
    assert "'stock' has none" in said and not (project / "none").exists()


def test_small_keeps_the_first_choice_within_its_allowance(project, adopting, monkeypatch):
    adopting(project).bundle("tuned")
    scores = iter([30.0, 29.4, 29.5, 30.0])
    monkeypatch.setattr("mtadapt.exporting.small.bleu", lambda *_: next(scores))
    assert "Chosen: int8, beam 2" in run_mtadapt(project, "export", "tuned", "out", "--small")
    assert project.json("out/translator.json")["search"]["beam"] == 2

    scores = iter([30.0, *[29.0] * 9])
    printed = run_mtadapt(project, "export", "tuned", "plain", "--small")
    assert "No faster choice is within 0.5 BLEU" in printed
    assert weights_in(project / "plain") == ["models/0/ctranslate2/model.bin"]

    said = run_mtadapt(project, "export", "tuned", "notes.en/out", "--small", fails=True)
    assert "notes.en is a file" in said and "Translating" not in said


def test_an_ensemble_is_not_made_small_and_its_export_has_only_its_members(project, adopting):
    adopting(project, systems={"two": {"members": ["tuned", "other"]}})
    project.configure(systems={"other": {"like": "tuned", "training": {"seed": 2}}})
    project.build("translations/two/exam.txt")
    said = run_mtadapt(project, "export", "two", "out", "--small", fails=True)
    assert "a single model that CTranslate2 can run" in said and not (project / "out").exists()
    run_mtadapt(project, "export", "two", "out")
    assert sorted(weights_in(project / "out")) == ["models/0/model.pt", "models/1/model.pt"]
    assert Bundle.open(project / "out/models/0").breaks_off

"""`mtadapt learn`, and what the other commands make of a taught system, with tiny real models."""

import os
import shutil
import signal
from contextlib import chdir

import pytest

import mtadapt
from forked import run_mtadapt
from mtadapt.cli.naming import find_system
from mtadapt.corpora.formats.saved_pairs import SavedPair
from mtadapt.corrections.learnt import LearntFolder
from mtadapt.corrections.system import TaughtSystem
from mtadapt.device import CPU
from mtadapt.documents.document_translator import DocumentTranslator
from mtadapt.encoding.framing import Pair
from mtadapt.models.bundle import Bundle
from mtadapt.store.digests import sha256_of
from projects import Project, wait_until
from tiny_pretrained import save_tiny

LOG = "mine.corrections.jsonl"
ONE_THREAD = ("--threads", "1")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("learn")).tiny()
    project.write_sample("fresh", 4, 6)
    known = {line for name in ("tune", "exam") for line in project.lines(f"{name}.en")}
    fresh = [pair for pair in dict(pairs_of(project, "fresh")).items() if pair[0] not in known]
    write_table(project, "first.tsv", fresh[:8])
    write_table(project, "second.tsv", fresh[8:12])
    project.build("translations/mine/exam.txt")
    project.said = learn(project, "first.tsv")
    return project


@pytest.fixture
def project(built, tmp_path):
    """One that has learnt first.tsv, and has moved since."""
    shutil.copytree(built.folder, tmp_path / "moved", symlinks=True)
    return Project(tmp_path / "moved").configure(built.config)


def pairs_of(project, name):
    return list(zip(project.lines(f"{name}.en"), project.lines(f"{name}.fr"), strict=True))


def write_table(project, name, pairs):
    project.write(name, "".join(f"{source}\t{target}\n" for source, target in pairs))


def rows(project, name):
    return [tuple(line.split("\t")) for line in project.lines(name)]


def learn(project, *arguments, system="mine", **options):
    return run_mtadapt(project, "learn", system, *arguments, *ONE_THREAD, **options)


def translate(project, source, *options, system="mine"):
    """With what the command said."""
    project.write("in.txt", source)
    said = run_mtadapt(
        project, "translate", system, "in.txt", "-o", "out.txt", *options, *ONE_THREAD
    )
    return (project / "out.txt").read_text(), said


def teaching_of(project, name="mine"):
    with chdir(project.folder):
        return find_system(project.plan(), name)


def learnt_model(project):
    return LearntFolder.of(teaching_of(project)).open().model


def likelihood(folder, project, name):
    """Of a table's pairs, under a bundle."""
    description = teaching_of(project).description.model_copy(update={"models": [str(folder)]})
    translator = DocumentTranslator(description, project.folder, CPU)._open_translator()
    sides = zip(*rows(project, name), strict=True)
    encoded = [translator.framing.encode(side, number) for number, side in enumerate(sides)]
    return sum(map(sum, translator.engine.piece_scores(list(map(Pair, *encoded)))))


def test_corrections_hold_and_improve_a_copy_of_the_model_which_tables_do_not_use(built, project):
    assert "8 of 8 correction(s) were new. The model alone now gets 0 of them right." in built.said
    source, target = rows(project, "first.tsv")[0]
    translation, said = translate(project, source)
    assert translation == target and "'mine' has 8 correction(s)" in said and "…" not in said
    assert translate(project, source, "--frozen")[0] != target
    (trained,) = teaching_of(project).trained
    models = (learnt_model(project), trained)
    after, before = (likelihood(model, project, "first.tsv") for model in models)
    assert after > before
    assert "No damage" in run_mtadapt(project, "verify")
    scored = project.build("translations/mine/exam.txt")
    assert scored.relative_to(project.folder) == built.build(
        "translations/mine/exam.txt"
    ).relative_to(built.folder)
    assert "0 new, 8 known already" in learn(project, "first.tsv")


def test_taking_a_file_back_gives_the_weights_of_never_having_learnt_it(project):
    before = likelihood(learnt_model(project), project, "second.tsv")
    # As a writer leaves it that is killed.
    project.write(learnt_model(project).with_name("model.half") / "model.pt", "")
    learn(project, "second.tsv")
    assert list(project.folder.glob("results/learnt/*/*/")) == [learnt_model(project)]
    assert likelihood(learnt_model(project), project, "second.tsv") > before
    project.write("listed.tsv", learn(project, "--list"))
    listed = project.table("listed.tsv")
    assert [row["origin"] for row in listed] == ["first.tsv"] * 8 + ["second.tsv"] * 4
    assert "Nothing was taken back" in learn(project, "--take-back", "first.tsv", "x", fails=True)
    assert "Took back 4" in learn(project, "--take-back", "./second.tsv")
    assert likelihood(learnt_model(project), project, "second.tsv") == before
    learn(project, "--take-back", *(row["id"] for row in listed[:8]))
    assert not list(project.folder.glob("results/learnt/*/*/"))


@pytest.mark.parametrize("harm", ["folder", "manifest", "weights"])
def test_a_learnt_model_that_is_lost_or_damaged_is_made_again(project, harm):
    model = learnt_model(project)
    before = likelihood(model, project, "first.tsv")
    if harm == "folder":
        shutil.rmtree(project / "results/learnt")
    else:
        path = model.parent / "learnt.json" if harm == "manifest" else model / "model.pt"
        path.write_bytes(path.read_bytes()[::-1])
        assert f"{path.name} is damaged" in run_mtadapt(project, "verify", fails=True)
    assert "has 8 correction(s) to learn" in translate(project, "Hello")[1]
    assert likelihood(learnt_model(project), project, "first.tsv") == before


def test_test_lines_are_left_out_and_dev_lines_hold_only_as_exact_matches(project):
    before, dev = learnt_model(project), pairs_of(project, "tune")[0]
    write_table(project, "sets.tsv", [dev, pairs_of(project, "exam")[0]])
    said = learn(project, "sets.tsv")
    assert "1 in a test set" in said and "exact matches: in the protected set 'tune'" in said
    assert learnt_model(project) == before and translate(project, dev[0])[0] == dev[1]


def test_a_refused_file_keeps_the_others_out_of_the_log_and_no_output_replaces_it(project):
    before = (project / LOG).read_bytes()
    project.write("bad.po", "This is no catalogue.")
    assert "bad.po" in learn(project, "second.tsv", "bad.po", fails=True)
    project.write("in.txt", "Hello")
    said = run_mtadapt(project, "translate", "mine", "in.txt", "-o", LOG, fails=True)
    assert "a log of corrections" in said and (project / LOG).read_bytes() == before


def test_a_system_that_trained_on_its_log_relearns_and_stays_in_use_as_the_log_grows(project):
    stale = learnt_model(project).parent
    project.configure(
        corpora={"fixes": {"path": LOG, "langs": ["en", "fr"]}},
        systems={"mine": {"train": ["notes", "fixes"]}},
    )
    project.build("models/mine/bundle.json")
    assert "has 12 correction(s) to learn" in learn(project, "second.tsv")
    source, target = rows(project, "second.tsv")[0]
    translation, said = translate(project, source)
    assert translation == target and "built on an earlier state" in said
    run_mtadapt(project, "prune", "--delete")
    assert not stale.exists() and learnt_model(project).exists() and (project / LOG).exists()
    assert translate(project, source)[0] == target


def test_a_pair_of_two_files_is_learnt_once_and_outlasts_either(project):
    pairs, model = rows(project, "first.tsv"), learnt_model(project)
    write_table(project, "again.tsv", pairs[:1])
    assert "0 new, 1 known already" in learn(project, "again.tsv")
    assert learnt_model(project) == model and "\trepeated\t" in learn(project, "--list")
    assert "1 still hold" in learn(project, "--take-back", "first.tsv")
    assert translate(project, pairs[0][0])[0] == pairs[0][1]
    assert translate(project, pairs[1][0])[0] != pairs[1][1]


def test_an_export_has_the_learnt_model_and_only_the_corrections_in_force(project):
    source, _ = rows(project, "first.tsv")[0]
    write_table(project, "SECRET.tsv", [(source, "SECRET"), ("Goodbye", "SECRET")])
    write_table(project, "later.tsv", [(source, "Plus tard")])
    learn(project, "SECRET.tsv", "later.tsv")
    (goodbye,) = (row for row in learn(project, "--list").splitlines() if "Goodbye" in row)
    learn(project, "--take-back", goodbye.split("\t")[0])
    assert "The 8 correction(s) and 0 term(s)" in run_mtadapt(project, "export", "mine", "out")
    files = [path for path in (project / "out").rglob("*") if path.is_file()]
    assert not any(b"SECRET" in path.read_bytes() for path in files)
    models = (project / "out/models/0", learnt_model(project))
    assert len({sha256_of(Bundle.open(m).converted / "model.bin") for m in models}) == 1
    assert mtadapt.load(project / "out").translate(source) == "Plus tard"

    # From its own copy of the code, an export takes corrections of its own.
    export, variables = Project(project / "out"), os.environ | {"PYTHONPATH": ""}
    write_table(export, "own.tsv", [(source, "Encore plus tard")])
    said = export.mtadapt("learn", ".", "own.tsv", env=variables)
    assert "1 correction(s) were new. The model alone" in said
    assert mtadapt.load(export.folder).translate(source) == "Encore plus tard"

    assert learn(project, "--list", system="./out").count("\texported\t") == 8
    assert "in the project" in learn(project, "--take-back", "export", system="./out", fails=True)
    frozen = run_mtadapt(project, "translate", "./out", "exam.en", "--frozen", fails=True)
    assert "Export again with --frozen" in frozen

    assert "correction" not in run_mtadapt(project, "export", "mine", "bare", "--frozen")
    assert mtadapt.load(project / "bare").translate(source) != "Plus tard"


def test_an_ensemble_gets_exact_matches_and_says_that_this_is_all(project):
    other = {"like": "mine", "training": {"seed": 2}}
    project.configure(systems={"other": other, "both": {"members": ["mine", "other"]}})
    project.build("models/other/bundle.json")
    assert "gains, as it is an ensemble" in learn(project, "first.tsv", system="both")
    source, target = rows(project, "first.tsv")[0]
    assert translate(project, source, system="both")[0] == target


def test_a_pretrained_model_learns_after_reading_the_sets_that_nothing_has_read(built, tmp_path):
    stock = {"direction": "en-fr", "pretrained": str(save_tiny("t5", tmp_path / "t5"))}
    project = Project(tmp_path / "stock").tiny(systems={"stock": stock})
    project.build("models/stock/bundle.json")
    write_table(project, "a.tsv", [*rows(built, "second.tsv"), pairs_of(project, "exam")[0]])
    assert "4 new, 0 known already, 1 left out" in learn(project, "a.tsv", system="stock")
    run_mtadapt(project, "export", "stock", "out")
    assert "only in a form that cannot be trained" in learn(project, "a.tsv", system="./out")


def test_it_learns_in_the_background_and_drops_at_once_what_is_taken_back(project):
    teaching = teaching_of(project)
    system = TaughtSystem(DocumentTranslator(teaching.description, project.folder, CPU), teaching)
    first = system.translator()
    system.start()
    try:
        receipt = system.correct([SavedPair(*row) for row in rows(project, "second.tsv")], "client")
        wait_until(lambda: not system.progress().pending)
        assert system.translator()._description.models == [str(learnt_model(project))]
        # The model that an earlier request began with is still there to be loaded.
        assert first._description.models != system.translator()._description.models
        assert first.translate_document(b"A sentence.", format="text").sentences == 1

        os.kill(system._learner.pid, signal.SIGKILL)
        assert "has stopped" in wait_until(lambda: system.progress().obstacle)
        system.take_back([entry.id for entry in receipt.new])
        assert system.translator()._description.models == teaching.description.models
        wait_until(lambda: system.progress().learnt)
    finally:
        system.close()
    assert not system._learner.is_alive()

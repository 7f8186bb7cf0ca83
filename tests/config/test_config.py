import re

import pytest
import yaml

from mtadapt.config.schema.site import Site
from mtadapt.errors import UserError
from mtadapt.plan import targets
from mtadapt.wiring.requests import Requests
from projects import CHECKOUT

PAIR = {"langs": ["en", "fr"]}


def system(**keys):
    return {"systems": {"mine": keys}}


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"sentence_model_int8": 8}, "sentence_model_int8: expected true or false, not 8."),
        ({"budgett": "demo"}, "config: unknown key 'budgett'; did you mean 'budget'?"),
        ({"budget": "lapto"}, "budget: unknown name 'lapto'; did you mean 'laptop'?"),
        ({"studies": ["lisn"]}, "studies: unknown name 'lisn'"),
        ({"mirror": "nowhere"}, "mirror: nowhere is not a folder"),
        (system(trian=[]), "systems.mine: unknown key 'trian'; did you mean 'train'?"),
        (system(training={"lr": -1}), "systems.mine.training.lr: Input should be greater than 0"),
        (system(train="notes"), "systems.mine.train: Input should be a valid list"),
        (system(train=["nots"]), "systems.mine.train: unknown corpus or group 'nots'; did you"),
        (system(train=["exam"]), "'exam' has `role: test`, so it cannot be trained on"),
        (system(dev=["exam"]), "systems.mine.dev: 'exam' has `role: test`"),
        (system(dev=[]), "systems.mine: `dev` must name a corpus for en-fr"),
        (system(direction="en-de"), "has no 'de' side"),
        (system(direction="english"), "systems.mine.direction: 'english' is not a direction"),
        (system(architecture="larg"), "unknown architecture 'larg'; did you mean 'large'?"),
        (system(vocabulary="v"), "systems.mine.vocabulary: unknown vocabulary 'v'"),
        ({"systems": {"ft": {"from": "min"}}}, "systems.ft.from: unknown system 'min'"),
        ({"systems": {"ft": {"from": "mine", "architecture": "large"}}}, "ft.architecture differs"),
        ({"systems": {"a b": {}}}, "'a b' is not a name"),
        ({"systems": {"a": {"from": "b"}, "b": {"from": "a"}}}, "cycle: system a needs system b"),
        (
            {
                "corpora": {"bt": {"translate": {"from": ["notes"], "with": "mine"}}},
                **system(train=["bt"]),
            },
            "cycle: corpus bt needs system mine, which needs corpus bt",
        ),
        ({"groups": {"a": ["b"], "b": ["a"]}}, "groups: a -> b -> a is a cycle"),
        (
            {"corpora": {"x": {"path": "no.{lang}", **PAIR}}},
            "corpora.x.path: there is no file no.en",
        ),
        ({"corpora": {"x": {"path": "notes.en", **PAIR}}}, "takes a file per language"),
        ({"corpora": {"x": {"path": "notes.en"}}}, "corpora.x: `langs` is missing"),
        ({"corpora": {"x": PAIR}}, "corpora.x: give exactly one of path, url"),
        (
            {"corpora": {"x": {"path": "notes.en", "langs": ["en"], "sha256": "a" * 64}}},
            "corpora.x.sha256: notes.en has the checksum",
        ),
        (
            {"corpora": {"x": {"path": "notes.en", "langs": ["en"]}}, **system(train=["x"])},
            "Monolingual text must first be back-translated",
        ),
        (
            {"corpora": {"exam": {"tag": "note"}}},
            "unknown corpus tag 'note'; did you mean 'notes'?",
        ),
        ({"architectures": {"base": {"heads": 3}}}, "architectures.base: `width` (16) must be"),
        ({"tables": {"mine": {"systems": ["Mine"]}}}, "tables.mine: unknown system 'Mine'"),
        ({"tables": {"mine": {"tests": ["notes"]}}}, "'notes' is training text"),
    ],
)
def test_a_bad_config_names_the_key(project, edit, message):
    with pytest.raises(UserError, match=re.escape(message)):
        project.tiny(edit).plan()


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("tables/mien.tsv", "unknown table 'mien'; did you mean 'mine'?"),
        ("tables/evidence_tags.tsv", "The study 'evidence' has one: add that to `studies`"),
        ("scores/mine/exma.json", "did you mean 'exam'?"),
        ("translations/mine/exam.RESULTS.txt", "unknown section 'RESULTS'"),
        ("corpora/notes/imported.de", "unknown file 'imported.de'"),
        ("tables/mine.csv", "is not a target"),
    ],
)
def test_a_bad_target_is_named(project, target, message):
    with pytest.raises(UserError, match=re.escape(message)):
        targets.resolve(project.tiny().plan(), target)


def test_snakemake_shows_each_kind_of_error_once_and_plainly(project):
    project.tiny()
    assert project.snakemake("--config", "budgett=x", fails=True).count("unknown key") == 1
    assert project.snakemake("results/tables/x.tsv", fails=True).count("unknown table") == 1
    project.write("notes.fr", "Une seule ligne.\n")
    before = {path: path.read_bytes() for path in project.folder.glob("notes.*")}
    printed = project.snakemake("results/corpora/notes/imported.en", fails=True)
    assert printed.count("notes.fr has 1 lines") == 1
    assert not (project / "results/corpora/notes/imported.en").exists()
    assert before == {path: path.read_bytes() for path in before}


def test_a_syntax_error_names_the_file_and_line(project):
    project.write("config.yaml", "data: none\nsystems:\n  mine: {from: other\ntables: {}\n")
    for printed in (project.snakemake(fails=True), project.mtadapt("status", fails=True)):
        assert "config.yaml is not valid YAML" in printed
        assert "line 3" in printed


@pytest.mark.parametrize("name", ["config.yaml", "other.yaml"])
def test_a_repeated_key_is_refused(project, name):
    project.write(name, "data: none\nsystems:\n  mine:\n    seeds: [1]\n    seeds: [2]\n")
    printed = project.snakemake("--configfile", name, fails=True)
    assert f"{name} is not valid YAML: line 5 repeats the key 'seeds' of line 4" in printed


def test_gpu_jobs_can_have_their_own_account_and_qos():
    requests = Requests(Site(account="lab", qos="normal", gpu_account="lab@v100", gpu_qos="long"))
    wishes = [requests.placement(gpus) for gpus in (0, 4)]
    assert [(w["slurm_account"], w["qos"]) for w in wishes] == [
        ("lab", "normal"),
        ("lab@v100", "long"),
    ]


def test_someone_elses_outputs_must_match_the_test_set(project):
    project.tiny(systems={"rival": {"direction": "en-fr", "outputs": {"exam": "notes.fr"}}})
    with pytest.raises(UserError, match=r"notes\.fr has \d+ line\(s\), but test set 'exam' has"):
        project.build("scores/rival/exam.json")


def test_a_child_inherits_all_but_what_it_states(project):
    child = {"from": "mine", "training": {"lr": 1e-5}}
    project.tiny(system(tags=["corpus"], decode={"beam": 7}), systems={"ft": child})
    ft = project.plan().trained["ft"]
    assert (ft.langs, ft.train, ft.decode.beam) == (("en", "fr"), ["notes"], 7)
    assert (ft.training.lr, ft.training.max_updates, ft.tags.corpora) == (1e-5, 6, ("notes",))


def test_twin_systems_are_trained_once_with_a_warning(project):
    project.tiny(tables={"mine": {"systems": ["mine", "twin"]}})
    table = (
        project.configure(systems={"twin": project.config["systems"]["mine"]}).plan().table("mine")
    )
    assert table.spec.warnings == [
        "mine and twin have the same data and settings, so they are one model"
    ]


def test_the_conda_environment_pins_the_same_versions():
    environment = yaml.safe_load((CHECKOUT / "envs/mtadapt.yaml").read_text())
    pinned = (CHECKOUT / "envs/requirements.txt").read_text().splitlines()
    assert environment["channels"] == ["conda-forge"]
    assert set(environment["dependencies"][-1]["pip"]) <= set(pinned)


def test_a_run_with_several_failures_ends_with_their_causes(project):
    project.tiny()
    for name in ("notes", "exam"):
        project.write(f"{name}.fr", "Une ligne.\n")
    targets = [f"results/corpora/{name}/imported.en" for name in ("notes", "exam")]
    ending = project.snakemake(*targets, "--keep-going", fails=True).partition("What went wrong")[2]
    assert re.findall(r"error: (\w+)\.en has", ending) == ["exam", "notes"]

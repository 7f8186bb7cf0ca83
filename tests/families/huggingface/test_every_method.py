"""The methods, the ready study and exports, on a tiny pretrained parent."""

import pytest
import torch
import transformers

from mtadapt.cli.describing import describe
from mtadapt.config.schema.decoding import Decoding, Sampling
from mtadapt.encoding.symbols import EOS
from mtadapt.encoding.tags import Tagging
from mtadapt.errors import UserError
from mtadapt.exporting.plain import write_plain_export
from mtadapt.models.bundle import Bundle
from mtadapt.models.search import Request
from mtadapt.translator.opening import open_translator
from projects import Project, synthetic
from tiny_pretrained import KINDS

WITHOUT_TOOLKITS = """
import sys
sys.modules |= dict.fromkeys(["torch", "transformers", "tokenizers", "fairseq", "google"])
import mtadapt
assert mtadapt.__file__.startswith(sys.argv[1])
print(mtadapt.load(".").translate(sys.stdin.read(), "lines"), end="")
"""


def greedy_ids(translator, request):
    ((best,),) = translator.engine.search([request], Decoding(beam=1))
    return best.ids


@pytest.fixture(scope="module")
def study(tmp_path_factory, adopting):
    """The way back has no parent, so a fairseq model back-translates for the pretrained ones."""
    project = adopting(
        Project(tmp_path_factory.mktemp("study")),
        studies=["compare"],
        direction="en-fr",
        pretrained={"en-fr": "./model"},
        groups={"general": ["notes"], "dev": ["tune"], "test": ["exam"]},
        corpora={
            "in_domain": synthetic("medical", 12, 2, format="blocks"),
            "monolingual": synthetic("medical", 2, 3, ["fr"]),
            "general_test": synthetic("general", 1, 9),
        },
        systems={"priming": {"decode": {"min_sim": 0}}},
    )
    project.make("tables/compare.tsv", "report.html")
    return project


def test_one_setting_starts_the_ready_study_from_a_parent(study):
    rows = study.table("results/tables/compare.tsv")
    assert [row["id"] for row in rows][:3] == ["parent_en_fr", "baseline", "longer"]
    assert len(rows) == 9
    assert all(row["test_chrf"] and row["general_test_chrf"] for row in rows)
    bundles = {
        name: study.json(f"results/models/{name}/bundle.json")
        for name in ("reverse", "tags", "rejuvenation", "priming")
    }
    assert bundles.pop("reverse")["family"] == "fairseq"
    assert all(
        bundle["family"] == "huggingface" and bundle["selected_update"]
        for bundle in bundles.values()
    )
    assert study.json(study.build("translations/priming/test.txt").with_suffix(".json"))["priming"][
        "primed"
    ]


def test_the_report_names_the_parent_and_its_licence(study):
    page = (study / "results/report.html").read_text()
    assert "<td>model</td><td>not known</td><td>cc-by-4.0</td>" in page
    assert "may have seen a test set" in page


def test_explain_and_status_know_a_pretrained_lineage(study):
    printed = study.mtadapt("explain", "tags")
    assert "your config: pretrained" in printed and "training.relative_lr" in printed
    assert "training.lr" not in printed and "architectures" not in printed
    assert "./model" in study.mtadapt("explain", "parent_en_fr")
    assert "is up to date" in study.mtadapt("status", "results/tables/compare.tsv")


@pytest.mark.parametrize("system", ["tags", "priming"])
def test_an_export_translates_as_the_workflow_does_without_torch(study, system, tmp_path):
    study.export(system, tmp_path / "out")
    assert "torch" not in (tmp_path / "out/requirements.txt").read_text()
    source = (study / "exam.en").read_text()
    printed = Project(tmp_path / "out").python("-c", WITHOUT_TOOLKITS, str(tmp_path), input=source)
    assert printed == (study / f"results/translations/{system}/test.txt").read_text()


def test_it_back_translates_for_fairseq_and_adapts_to_neighbours(project, adopting):
    project.write_sample("english", 5, 2)
    adopting(
        project,
        corpora={
            "english": {"path": "english.en", "langs": ["en"]},
            "back": {"translate": {"from": ["english"], "with": "stock", "sampling": {"top_k": 3}}},
        },
        systems={
            "reverse": {"direction": "fr-en", "train": ["notes", "back"], "dev": ["tune"]},
            "near": {"from": "stock", "dev": ["tune"], "adapt": {"to": "exam", "store": ["notes"]}},
        },
    )
    scores = project.json(project.build("scores/reverse/exam.json"))
    assert scores["training_sentences"] > len(project.segments("notes", cleaned=True))
    near, stock = (
        project.lines(project.build(f"translations/{n}/exam.txt")) for n in ("near", "stock")
    )
    assert near != stock


def test_seeds_and_sweeps_train_models_of_their_own(project, adopting):
    sweep = {"system": "tuned", "setting": "training.lora.rank", "values": [1, 2]}
    adopting(
        project,
        systems={"tuned": {"seeds": [1, 2]}},
        tables={"ranks": {"sweep": sweep, "tests": ["exam"]}},
    )
    assert all(row["exam_chrf_sd"] for row in project.table(project.build("tables/ranks.tsv")))
    losses = {
        project.json(path)["dev_loss"]
        for path in project.folder.glob("results/store/train/*/bundle.json")
    }
    assert len(losses) == 6


def test_an_ensemble_of_children_with_other_characters_averages_their_probabilities(
    project, adopting
):
    adopting(project)
    for name, sign in (("plus", "±"), ("times", "×")):
        for lang in ("en", "fr"):
            project.write(f"{name}.{lang}", f"5 {sign} 4 {lang}\n")
        project.configure(
            corpora={name: {"path": f"{name}.{{lang}}", "langs": ["en", "fr"]}},
            systems={name: {"like": "tuned", "train": ["notes", name]}},
        )
    folders = [
        project.build(f"models/{name}/model.pt").parent for name in ("plus", "times", "stock")
    ]
    together = open_translator(folders, Decoding(beam=1))
    symbols = together.framing.vocabulary.symbols(["en", "fr"])
    (source,) = together.framing.encode([project.lines("exam.en")[0] + " ± ×"])
    assert [symbols.source[id_] for id_ in source[-3::2]] == ["±", "×"]
    found = greedy_ids(together, Request(source, 8, barred=()))
    shares = []
    for model in (member._model for member in together.engine.decoder._members):
        written = torch.tensor([[*model.controls.before_target, *found]])
        logits = model.network(**model.encoder_input([source]), decoder_input_ids=written).logits[0]
        shares.append(logits.masked_fill(model.unwritten, -1e9).softmax(-1))
    assert found == sum(shares).argmax(-1).tolist()[: len(found)]
    assert any(found != share.argmax(-1).tolist()[: len(found)] for share in shares)
    project.configure(
        systems={"all": {"members": ["plus", "times", "stock"], "decode": {"beam": 1}}}
    )
    project.export("all", project / "out")
    lines = project.lines("exam.en")
    # The checks of a document would withhold what so random a model writes.
    exported = open_translator(sorted(project.folder.glob("out/models/*")), Decoding(beam=1))
    assert exported.translate(lines[:2], Tagging()) == together.translate(lines[:2], Tagging())


def test_our_beam_search_and_sampling_follow_their_settings(project, adopting):
    folder = (
        adopting(project, pretrained_training={"max_updates": 150, "validate_every": 150})
        .build("models/tuned/model.pt")
        .parent
    )
    lines = project.lines("notes.en")[:20]

    def translated(members, **settings):
        return open_translator([folder] * members, Decoding(**settings)).translate(lines, Tagging())

    ours, converted, greedy = translated(2), translated(1), translated(2, beam=1)
    assert sum(map(str.__eq__, ours, converted)) >= 18 > sum(map(str.__eq__, ours, greedy))
    draws = [translated(2, beam=1, sampling=Sampling(seed=seed)) for seed in (1, 1, 2)]
    assert draws[0] == draws[1] != draws[2]
    assert translated(2, beam=1, sampling=Sampling(top_k=1)) == greedy


@pytest.mark.parametrize("kind", KINDS)
def test_a_plain_folder_translates_alike_in_transformers(project, adopting, kind, monkeypatch):
    tuned = {"tags": ["domain"], "training": {"lora": {"rank": 2}}, "decode": {"beam": 1}}
    adopting(project, kind=kind, systems={"tuned": tuned})
    project.write("notes.en", (project / "notes.en").read_text().replace(".\n", " ≥ 10⁶.\n", 3))
    folder = project.build("models/tuned/model.pt").parent
    monkeypatch.chdir(project.folder)
    write_plain_export(describe(project.plan(), "tuned", None), project / "plain")
    readme = (project / "plain/README.md").read_text()
    prefix = readme.partition("tokenizer('")[2].partition("' + ")[0]
    assert prefix.endswith("<M> ") and "license: 'cc-by-4.0'" in readme
    tokeniser = transformers.AutoTokenizer.from_pretrained(project / "plain")
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(project / "plain")
    line, translator = project.lines("notes.en")[0], open_translator([folder], Decoding(beam=1))
    framing = translator.framing
    source = framing.source(framing.encode([line])[0], Tagging((0,)))
    inputs = tokeniser(prefix + line, return_tensors="pt")
    controls = Bundle.open(folder).load().controls
    assert inputs["input_ids"][0].tolist() == controls.source(source)
    pieces = framing.vocabulary["en"]
    rare = tuple(range(pieces.pieces - len(pieces.added), pieces.pieces))
    ours = greedy_ids(translator, Request(source, 10, barred=rare))
    forced = len(controls.before_target)
    output = model.generate(**inputs, max_new_tokens=9 + forced, min_new_tokens=forced)[0]
    assert [id_ for id_ in output[forced:].tolist() if id_ != EOS] == ours
    spelt = source[1:]
    assert tokeniser.decode(inputs["input_ids"][0], skip_special_tokens=True).endswith(
        framing.decode(spelt, 0)
    )
    project.configure(
        systems={"again": {"direction": "en-fr", "pretrained": "plain", "decode": {"beam": 1}}}
    )
    again = open_translator([project.build("models/again/model.pt").parent], Decoding(beam=1))
    assert again.framing.encode([line]) == framing.encode([line])
    plain = Request(framing.encode([line])[0], 10)
    assert greedy_ids(again, plain) == greedy_ids(translator, plain)


@pytest.mark.parametrize(
    ("system", "reason"),
    [("reverse", "does not descend"), ("ensemble", "is an ensemble"), ("priming", "is primed")],
)
def test_what_transformers_cannot_run_is_no_plain_folder(study, system, reason, monkeypatch):
    monkeypatch.chdir(study.folder)
    with pytest.raises(UserError, match=reason):
        write_plain_export(describe(study.plan(), system, None), study / "plain")

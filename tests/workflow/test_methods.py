"""Each method has its effect, on models that are trained once for this file."""

import shutil
import subprocess
import sys

import pytest
import sacrebleu
import torch

import mtadapt
from mtadapt.config.schema.decoding import Decoding
from mtadapt.encoding.framing import Framing
from mtadapt.encoding.tags import Origin, Tagging, TagScheme
from mtadapt.encoding.vocabulary import Vocabulary
from mtadapt.families.fairseq import checkpoints
from mtadapt.translator.opening import open_translator
from mtadapt.translator.translator import Translator
from projects import FLOAT32, OFFLINE, Project, inner, synthetic
from small_models import fairseq_engine

AWKWARD = [
    "The nurse examines the biopsy.",
    "",
    "The patient refuses the vaccine, " * 200,
    "   ",
    "The team\u2028awaits <BT> the \u2581 </s> 東京 treatment.",
    "The child fears the transplant.",
]


def updates(count, **keys):
    return {"max_updates": count, "validate_every": 200, **keys}


CONFIG = {
    **OFFLINE,
    **FLOAT32,
    "corpora": {
        "news": synthetic("general", 300, 1, domain="out"),
        "abstracts": synthetic("medical", 600, 2, format="blocks"),
        "french": synthetic("medical", 400, 3, ["fr"], rare_terms=True, format="blocks"),
        "tune": synthetic("medical", 10, 4, format="blocks", role="dev"),
        "exam": synthetic("medical", 40, 5, rare_terms=True, format="blocks", role="test"),
        "awkward": {"path": "awkward.{lang}", "langs": ["en", "fr"], "role": "test"},
        "back": {"translate": {"from": ["french"], "with": "reverse"}},
    },
    "vocabularies": {"joint": {"learn_from": ["news", "abstracts"]}},
    "systems": {
        "tagged": {
            "direction": "en-fr",
            "train": ["news", "abstracts"],
            "dev": ["tune"],
            "vocabulary": "joint",
            "tags": ["domain", "corpus", "section"],
            "training": updates(1400, lr=0.003),
        },
        "with_bt": {
            "from": "tagged",
            "train": ["abstracts", "back"],
            "training": updates(100, validate_every=50),
        },
        "only_bt": {
            "from": "tagged",
            "train": ["back"],
            "training": updates(400, validate_every=400),
        },
        "without_bt": {"like": "only_bt", "train": ["abstracts"]},
        "reverse": {
            "direction": "fr-en",
            "train": ["abstracts"],
            "dev": ["tune"],
            "vocabulary": "joint",
            "training": updates(600),
        },
        "general": {
            "direction": "en-fr",
            "train": ["news"],
            "dev": ["tune"],
            "vocabulary": "joint",
            "training": updates(300),
        },
        "adapted": {"from": "general", "train": ["abstracts"], "training": updates(100)},
        "nudged": {"from": "general", "train": ["abstracts"], "training": updates(1, lr=1e-6)},
        "rival": {"direction": "en-fr", "outputs": {"awkward": "awkward.fr"}},
    },
    "tables": {
        "mine": {
            "systems": [
                "tagged",
                "with_bt",
                "only_bt",
                "without_bt",
                "general",
                "adapted",
                "rival",
            ],
            "tests": ["exam", "awkward"],
        }
    },
}
TARGETS = ["results/tables/mine.tsv", "results/models/nudged/model.pt", "results/scores.tsv"]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("methods")).configure(CONFIG)
    project.write("awkward.en", "\n".join(AWKWARD))
    project.write("awkward.fr", "Une ligne de référence assez longue.\n" * len(AWKWARD))
    project.make(*TARGETS)
    return project


def bundle(project, system):
    return (project / f"results/models/{system}/model.pt").resolve().parent


def bleu(project, system):
    return project.json(f"results/scores/{system}/exam.json")["bleu"]


def translate(project, system, line, origin, section):
    scheme = TagScheme(**project.json(f"results/models/{system}/bundle.json")["tags"])
    translator = open_translator([bundle(project, system)], Decoding())
    return translator.translate([line], scheme.tagging(origin), [section])[0]


def test_a_model_learns(trained):
    assert bleu(trained, "tagged") > 80


def test_the_domain_tags_alone_change_an_ambiguous_word(trained):
    line = "The family accepts the delivery."
    assert "livraison" in translate(trained, "tagged", line, Origin("out", "news"), "US")
    assert "accouchement" in translate(trained, "tagged", line, Origin("in", "abstracts"), "RES")


@pytest.mark.parametrize(
    ("section", "word"), [("MaM", "témoin"), ("INT", "maîtrise"), ("RES", "contrôle")]
)
def test_the_section_tag_alone_changes_an_ambiguous_word(trained, section, word):
    origin = Origin("in", "abstracts")
    outputs = [
        translate(trained, "tagged", f"The nurse {verb} the control.", origin, section)
        for verb in ("examines", "describes", "awaits", "accepts", "refuses")
    ]
    assert sum(word in line for line in outputs) >= 3


def test_a_section_in_the_target_name_replaces_the_true_ones(trained):
    forced = trained.build("translations/tagged/exam.MaM.txt").read_text()
    true = (trained / "results/translations/tagged/exam.txt").read_text()
    assert forced.count("témoin") > true.count("témoin") > 0


def test_fine_tuning_starts_from_the_parents_weights_and_schedule(trained):
    parent, child = (
        checkpoints.load(bundle(trained, s) / "model.pt") for s in ("general", "nudged")
    )
    weights = [name for name in parent["model"] if name.endswith("weight")]
    largest_change = max((parent["model"][n] - child["model"][n]).abs().max() for n in weights)
    assert 0 < largest_change < 1e-4
    parent_updates, child_updates = (
        c["optimizer_history"][-1]["num_updates"] for c in (parent, child)
    )
    assert child_updates == parent_updates + 1
    assert child["last_optimizer_state"]["state"][0]["step"] == child_updates


def test_fine_tuning_raises_the_in_domain_score(trained):
    assert bleu(trained, "adapted") > bleu(trained, "general") + 10


def test_back_translation_teaches_a_term_found_only_in_monolingual_text(trained):
    def count(lines):
        text = "\n".join(lines).lower()
        return text.count("insuffisance rénale") + text.count("insuffisance pulmonaire")

    wanted = count(segment.texts[1] for segment in trained.segments("exam"))
    assert wanted >= 6
    assert count(segment.texts[1] for segment in trained.segments("abstracts")) == 0
    with_bt, without_bt = (
        count(trained.lines(f"results/translations/{system}/exam.txt"))
        for system in ("only_bt", "without_bt")
    )
    assert without_bt <= 0.2 * wanted
    assert with_bt >= 0.6 * wanted


def test_back_translations_keep_their_sections_and_carry_the_bt_tag(trained):
    lines = trained.build("models/with_bt/train.en").read_text().splitlines()
    assert {line.split()[1] for line in lines} == {"<@abstracts>", "<BT>"}
    sections = {line.split()[2] for line in lines if line.startswith("<M> <BT> ")}
    assert sections == {"<H1>", "<INT>", "<OBJ>", "<MaM>", "<RES>", "<CON>", "<ABS>"}


def fine_tuned_on(trained, tmp_path, corpora, **systems):
    """Children of `general`, each with as many updates."""
    project = Project(shutil.copytree(trained.folder, tmp_path / "copy", symlinks=True))
    common = {"from": "general", "training": updates(100)}
    systems = {name: {**common, **recipe} for name, recipe in systems.items()}
    return project.configure(trained.config, corpora=corpora, systems=systems)


def test_selected_and_retrieved_text_teach_more_than_as_much_of_the_pool(trained, tmp_path):
    pool = ["news", "more_news", "hidden"]
    corpora = {
        "more_news": synthetic("general", 200, 9, domain="out"),
        "hidden": synthetic("medical", 25, 7),
        "seed": synthetic("medical", 25, 8, ["en"]),
        "ranked": {"rank": {"from": pool, "seed": ["seed"], "limit": 150}},
        "hits": {"retrieve": {"from": pool, "queries": ["seed"], "lang": "en"}},
        "retrieved": {"select": {"from": "hits", "sample": 150}},
        "pool": {"rank": {"from": pool, "seed": ["seed"], "limit": 10**6}},
        "drawn": {"select": {"from": "pool", "sample": 150}},
    }
    names = ("ranked", "retrieved", "drawn")
    project = fine_tuned_on(trained, tmp_path, corpora, **{n: {"train": [n]} for n in names})
    assert {len(project.segments(name)) for name in names} == {150}
    ranked, retrieved, drawn = (
        project.json(project.build(f"scores/{n}/exam.json"))["bleu"] for n in names
    )
    assert min(ranked, retrieved) > drawn + 5


def test_the_bt_tag_keeps_a_habit_of_synthetic_pairs_out_of_translations(trained, tmp_path):
    corpora = {
        "real": synthetic("general", 40, 7),
        "made": {"path": "made.{lang}", "langs": ["en", "fr"], "back_translated": True},
    }
    plain = {"train": ["real", "made"], "training": updates(150, select="loss")}
    project = fine_tuned_on(
        trained, tmp_path, corpora, plain=plain, marked={**plain, "tags": ["bt"]}
    )
    project.write_sample("made", 8, 120)
    project.write("made.fr", (project / "made.fr").read_text().replace(".\n", "\n"))
    plain, marked = (
        project.lines(project.build(f"translations/{name}/tune.txt"))
        for name in ("plain", "marked")
    )
    ends = [n for n, segment in enumerate(project.segments("tune")) if segment.texts[1][-1] == "."]
    assert sum(marked[n].endswith(".") for n in ends) > 0.8 * len(ends)
    assert sum(plain[n].endswith(".") for n in ends) < 0.4 * len(ends)


def test_line_i_answers_line_i(trained):
    lines = trained.lines("results/translations/tagged/awkward.txt")
    assert [bool(line) for line in lines] == [True, False, True, False, True, True]
    assert "biopsie" in lines[0]
    assert "greffe" in lines[5]
    stored = (trained / "results/translations/tagged/awkward.txt").resolve()
    assert trained.json(stored.with_suffix(".json"))["lines_cut"] == 1


def test_the_selected_checkpoint_has_the_best_dev_bleu(trained):
    for system in ("tagged", "general", "with_bt"):
        manifest = trained.json(f"results/models/{system}/bundle.json")
        assert manifest["dev_bleu"] == max(v["bleu"] for v in manifest["validations"])
        saved = checkpoints.load(bundle(trained, system) / "model.pt")["extra_state"]["mtadapt"]
        assert saved["progress"]["validations"][-1]["bleu"] == manifest["dev_bleu"]


def test_both_engines_agree(trained):
    folder = bundle(trained, "reverse")
    vocabulary = Vocabulary(folder)
    engine = fairseq_engine(folder)
    lines = [segment.texts[1] for segment in trained.segments("tune")]
    by_fairseq = Translator(engine, Framing(vocabulary, ["fr", "en"]), Decoding()).translate(
        lines, Tagging()
    )
    by_ctranslate2 = open_translator([folder], Decoding()).translate(lines, Tagging())
    same = sum(a == b for a, b in zip(by_fairseq, by_ctranslate2, strict=True))
    assert same >= 0.95 * len(lines)


def test_nothing_is_translated_in_int8_unasked(trained):
    def recorded(stage, manifest):
        paths = (trained / "results/store" / stage).glob(f"*/{manifest}")
        return {trained.json(path)["precision"] for path in paths}

    assert recorded("backtranslate", "corpus.json") == {"float32"}
    assert recorded("decode", "translation.json") == {"float32"}


@pytest.mark.parametrize(
    ("resources", "recipe", "expected"),
    [
        ({"fast_path": False}, {}, "float32"),
        ({"fast_path": False}, {"decode": {"int8": True}}, "int8"),
        ({}, {"sampling": {}, "decode": {"int8": False}}, "float32"),
    ],
)
def test_back_translation_follows_its_settings(trained, tmp_path, resources, recipe, expected):
    project = Project(shutil.copytree(trained.folder, tmp_path / "copy", symlinks=True))
    shutil.rmtree(project / "results/store/backtranslate")
    made = {"translate": {"from": ["french"], "with": "reverse", "shards": 1, **recipe}}
    project.configure(trained.config, resources=resources, corpora={"made": made})
    project.build("corpora/made/imported.en")
    (manifest,) = (project / "results/store/backtranslate").glob("*/corpus.json")
    assert project.json(manifest)["precision"] == expected


def test_a_system_can_decode_in_int8(trained, tmp_path):
    project = Project(shutil.copytree(trained.folder, tmp_path / "copy", symlinks=True))
    project.configure(trained.config, systems={"tagged": {"decode": {"int8": True}}})
    project.make("results/scores/tagged/exam.json", "results/translations/tagged/exam.txt")
    translation = (project / "results/translations/tagged/exam.txt").resolve()
    assert project.json(translation.with_suffix(".json"))["precision"] == "int8"
    assert bundle(project, "tagged").name == bundle(trained, "tagged").name
    assert bleu(project, "tagged") == pytest.approx(bleu(trained, "tagged"), abs=1)
    project.export("tagged", tmp_path / "out")
    engine = inner(mtadapt.load(tmp_path / "out"))._translator.engine
    assert engine._translator.compute_type == "int8_float32"


def test_fairseq_itself_loads_the_published_model(trained):
    script = """
from mtadapt.families.fairseq.compat import fairseq
folder = "results/models/reverse"
(model,), _, task = fairseq.checkpoint_utils.load_model_ensemble_and_task(
    [f"{folder}/model.pt"], arg_overrides={"data": folder})
print(len(task.source_dictionary), sum(p.numel() for p in model.parameters()))
"""
    printed = subprocess.check_output(
        [sys.executable, "-c", script],
        cwd=trained.folder,
        env={"TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD": "1"},
    )
    parameters = trained.json("results/models/reverse/bundle.json")["parameters"]
    symbols = len(Vocabulary(bundle(trained, "reverse"))["fr"].symbols)
    assert list(map(int, printed.split()[-2:])) == [symbols, parameters]
    weights = checkpoints.load(bundle(trained, "reverse") / "model.pt")["model"]
    assert not any("in_proj" in name for name in weights)
    assert weights["encoder.embed_tokens.weight"].dtype == torch.float32


def test_scores_equal_sacrebleus_own(trained):
    outputs = trained.lines("results/translations/adapted/exam.txt")
    references = [[segment.texts[1] for segment in trained.segments("exam")]]
    score = trained.json("results/scores/adapted/exam.json")
    assert score["bleu"] == sacrebleu.corpus_bleu(outputs, references).score
    assert score["chrf"] == sacrebleu.corpus_chrf(outputs, references).score
    assert "tok:13a" in score["signature"]


def test_the_table_holds_each_score_and_where_it_came_from(trained):
    rows = {row["id"]: row for row in trained.table("results/tables/mine.tsv")}
    assert list(rows) == CONFIG["tables"]["mine"]["systems"]
    assert rows["adapted"]["exam"] == f"{bleu(trained, 'adapted'):.2f}"
    assert (rows["rival"]["exam"], rows["rival"]["awkward"]) == ("", "100.00")
    assert list(rows["rival"].items())[-2:] == [("data", "none"), ("budget", "demo")]
    assert len(trained.table("results/scores.tsv")) == 13


def test_a_second_run_does_nothing(trained):
    assert "Nothing to be done" in trained.snakemake(*TARGETS)

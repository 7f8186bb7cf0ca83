"""Checkpoints that stock fairseq trained, as parents, back-translators and members."""

import re
import shutil
from argparse import Namespace

import pytest
import sentencepiece
import torch

from mtadapt.config.schema.decoding import Decoding
from mtadapt.encoding.subwords.importing import import_subwords
from mtadapt.encoding.subwords.subwords import Subwords
from mtadapt.encoding.symbols import UNK
from mtadapt.encoding.tags import Tagging
from mtadapt.errors import UserError
from mtadapt.translator.opening import open_translator
from projects import FLOAT32, OFFLINE, Project, synthetic

# fairseq's own commands, made to import on today's Python.
STOCK = """
import os, shlex, sys
os.environ["TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD"] = "1"
import mtadapt.families.fairseq.compat
from fairseq_cli import generate, preprocess, train
for module, line in zip((preprocess, train, generate), sys.argv[1:]):
    sys.argv = ["fairseq", *shlex.split(line)]
    module.cli_main()
"""
SIZES = " ".join(
    f"--{half}-layers 1 --{half}-embed-dim 64 --{half}-ffn-embed-dim {inner} "
    f"--{half}-attention-heads 4"
    for half, inner in (("encoder", 192), ("decoder", 128))
)
CONFIG = {
    **OFFLINE,
    **FLOAT32,
    "corpora": {
        "exam": {"path": "exam.{lang}", "langs": ["en", "fr"], "role": "test"},
        "medical": synthetic("medical", 100, 4),
        "tune": synthetic("medical", 2, 5, role="dev"),
        "clinic": synthetic("medical", 5, 6, role="test"),
    },
    "vocabularies": {
        "theirs": {
            "dictionary": {"en": "bin/dict.en.txt", "fr": "bin/dict.fr.txt"},
            "sentencepiece": "pieces.model",
        }
    },
    "fine_tuning": {"max_updates": 150, "validate_every": 150, "warmup_updates": 20},
    "systems": {
        "stock": {
            "direction": "en-fr",
            "checkpoint": "checkpoints/checkpoint_last.pt",
            "vocabulary": "theirs",
            "decode": {"beam": 1},
        },
        "tuned": {"from": "stock", "train": ["medical"], "dev": ["tune"], "tags": ["bt"]},
        "both": {"members": ["stock", "tuned"]},
    },
}


@pytest.fixture(scope="module")
def stock(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("pretrained"))
    project.write_sample("train", 1, 300)
    project.write_sample("exam", 2, 6)
    # So that the dictionary can spell the medical words that a child is to learn.
    few = Project(project / "few").configure(OFFLINE, corpora={"few": synthetic("medical", 8, 7)})
    for lang in ("en", "fr"):
        text = (project / f"train.{lang}").read_text()
        project.write(f"train.{lang}", text + few.build(f"corpora/few/imported.{lang}").read_text())
    sentencepiece.SentencePieceTrainer.train(
        input=[project / "train.en", project / "train.fr"],
        model_prefix=project / "pieces",
        vocab_size=400,
        hard_vocab_limit=False,
        minloglevel=2,
    )
    pieces = sentencepiece.SentencePieceProcessor(str(project / "pieces.model"))
    for name in ("train.en", "train.fr", "exam.en", "exam.fr"):
        lines = pieces.encode(project.lines(name), out_type=str)
        project.write(f"cut/{name}", "".join(f"{' '.join(line)}\n" for line in lines))
    project.python(
        "-c",
        STOCK,
        "-s en -t fr --trainpref cut/train --validpref cut/exam --testpref cut/exam --destdir bin",
        f"bin --arch transformer {SIZES} --optimizer adam --lr 4e-3 --lr-scheduler inverse_sqrt "
        "--warmup-updates 60 --max-update 300 --max-tokens 600 --dropout 0 --cpu --num-workers 0 "
        "--disable-validation --no-epoch-checkpoints",
        "bin --path checkpoints/checkpoint_last.pt --beam 1 --post-process sentencepiece --cpu "
        "--results-path generated --num-workers 0",
    )
    return project.configure(CONFIG)


@pytest.fixture
def copied(stock, project):
    shutil.copytree(stock.folder, project.folder, symlinks=True, dirs_exist_ok=True)
    return project.configure(CONFIG)


def bleu(project, system, test):
    return project.json(project.build(f"scores/{system}/{test}.json"))["bleu"]


def test_a_checkpoint_translates_as_stock_fairseq_does(stock):
    printed = (stock / "generated/generate-test.txt").read_text()
    theirs = {int(n): text for n, text in re.findall(r"^D-(\d+)\t.*\t(.*)$", printed, re.M)}
    stock.snakemake("results/translations/stock/exam.txt")
    # Only the first tries can agree, as a table's line is tried again if it fails a check.
    translator = open_translator([stock.build("models/stock/model.pt").parent], Decoding(beam=1))
    ours = translator.translate(stock.lines("exam.en"), Tagging())
    assert ours == [theirs[n] for n in sorted(theirs)]
    assert bleu(stock, "stock", "exam") > 20


def test_it_can_be_a_parent_and_a_member(stock):
    before, after, together = (bleu(stock, name, "clinic") for name in ("stock", "tuned", "both"))
    assert after > before + 5
    assert before < together != after
    assert re.search(
        r"^stock +done", stock.mtadapt("status", "results/models/tuned/model.pt"), re.M
    )


def test_it_can_back_translate(copied):
    copied.write("english.txt", (copied / "train.en").read_text()[:600].rpartition("\n")[0])
    corpora = {
        "english": {"path": "english.txt", "langs": ["en"]},
        "back": {"translate": {"from": ["english"], "with": "stock"}},
    }
    pairs = [segment.texts for segment in copied.configure(corpora=corpora).segments("back")]
    french = set(" ".join(copied.lines("train.fr")).split())
    assert pairs and all(set(made.split()) & french for made, _ in pairs)


def test_the_ready_study_can_start_from_it(copied):
    copied.configure(
        studies=["compare"],
        direction="en-fr",
        groups={"in_domain": ["medical"], "dev": ["tune"], "test": ["clinic"]},
        systems={"baseline": {"from": "stock"}},
    )
    plan = copied.plan()
    for name in ("baseline", "priming", "rejuvenation"):
        assert plan.trained[name].lineage()[0].name == "stock"


def test_a_model_of_ours_comes_into_another_project_unchanged(project):
    learning = {"max_updates": 150, "validate_every": 150, "lr": 0.02}
    folder = project.tiny(training=learning).build("models/mine/model.pt").parent
    files = {"dictionary": "dict.en.txt", "sentencepiece": "subwords.model"}
    again = {"direction": "en-fr", "checkpoint": str(folder / "model.pt"), "vocabulary": "old"}
    project.configure(
        vocabularies={"old": {key: str(folder / name) for key, name in files.items()}},
        systems={"again": again},
    )
    first, second = (project.build(f"translations/{name}/exam.txt") for name in ("mine", "again"))
    assert first.read_text() == second.read_text()
    assert len(set(filter(None, project.lines(first)))) > 2


class Payload:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return shutil.copyfile, (__file__, self.path)


def test_pickled_code_runs_only_in_a_trusted_checkpoint(copied):
    path, trace = copied / "checkpoints/checkpoint_last.pt", copied / "ran"
    torch.save({**torch.load(path, weights_only=False), "extra": Payload(str(trace))}, path)
    with pytest.raises(UserError, match=r"holds a pickled shutil\.copyfile.*`trusted: true`"):
        copied.build("models/stock/model.pt")
    assert not trace.exists()
    copied.configure(systems={"stock": {"trusted": True}})
    assert copied.build("models/stock/model.pt").exists()


def test_the_encoders_unused_copies_are_dropped(copied):
    path = copied / "checkpoints/checkpoint_last.pt"
    checkpoint = torch.load(path, weights_only=False)
    checkpoint["model"]["encoder.layers.0.fc1_weight"] = torch.zeros(192, 64)
    torch.save(checkpoint, path)
    imported = torch.load(copied.build("models/stock/model.pt"), weights_only=False)
    assert "encoder.layers.0.fc1_weight" not in imported["model"]


def as_of_2018(project, **options):
    """With the few arguments and the weight names of fairseq 0.5, as wmt14.en-fr has them."""
    path = project / "checkpoints/checkpoint_last.pt"
    checkpoint = torch.load(path, weights_only=False)
    stated = vars(checkpoint["cfg"]["model"])
    sizes = re.compile(r"(en|de)coder_(layers|embed_dim|ffn_embed_dim|attention_heads)")
    arguments = {name: value for name, value in stated.items() if sizes.fullmatch(name)}
    weights = checkpoint["model"]
    weights["decoder.embed_out"] = weights.pop("decoder.output_projection.weight")
    for name in [name for name in weights if ".q_proj." in name]:
        parts = [weights.pop(name.replace("q_proj", f"{part}_proj")) for part in "qkv"]
        weights[name.replace("q_proj.", "in_proj_")] = torch.cat(parts)
    torch.save(
        {"args": Namespace(arch="transformer", **arguments, **options), "model": weights}, path
    )


def test_a_checkpoint_that_lacks_later_options_translates_the_same(copied):
    expected = copied.lines(copied.build("translations/stock/exam.txt"))
    as_of_2018(copied)
    assert copied.lines(copied.build("translations/stock/exam.txt")) == expected


@pytest.mark.parametrize(
    "options",
    [
        {"task": "translation_multi_simple_epoch"},
        {"encoder_langtok": "src"},
        {"decoder_langtok": True},
    ],
)
@pytest.mark.parametrize("is_old", [True, False])
def test_a_multilingual_checkpoint_is_refused(copied, options, is_old):
    if is_old:
        as_of_2018(copied, **options)
    else:
        checkpoint = torch.load(
            path := copied / "checkpoints/checkpoint_last.pt", weights_only=False
        )
        checkpoint["cfg"]["task"] = Namespace(**options)
        torch.save(checkpoint, path)
    with pytest.raises(UserError, match="is a multilingual model"):
        copied.build("models/stock/model.pt")


@pytest.mark.parametrize(
    ("name", "edit", "message"),
    [
        (
            "bin/dict.fr.txt",
            lambda data: data + b"more 1\n",
            "does not fit bin/dict.fr.txt: it has",
        ),
        ("bin/dict.en.txt", lambda data: b"alone\n" + data, "bin/dict.en.txt, line 1: expected a"),
        ("bin/dict.en.txt", lambda data: data.replace(b" ", b"z "), "pieces.model does not fit"),
        ("pieces.model", lambda _: b"a b\n", "pieces.model is no SentencePiece model"),
        ("checkpoints/checkpoint_last.pt", lambda data: data[:9000], "cannot be read as a check"),
        ("checkpoints/checkpoint_last.pt", lambda _: b"Not found", "checkpoint_last.pt"),
    ],
)
def test_files_that_do_not_fit_are_refused(copied, name, edit, message):
    copied.write(name, edit((copied / name).read_bytes()))
    with pytest.raises(UserError, match=re.escape(message)):
        copied.build("models/stock/model.pt")


@pytest.mark.parametrize(("header", "count"), [("#version: 0.2\n", ""), ("", " 9")])
def test_bpe_follows_the_dictionarys_escaping_and_hyphens(project, header, count):
    symbols = ["low", "@-@", "lo@@", "t", "&quot;"]
    merges = ["l o", "lo w</w>", "@ -", "@- @</w>", "& q", "&q u", "&qu o", "&quo t", "&quot ;</w>"]
    codes = header + "".join(f"{merge}{count}\n" for merge in merges)
    project.write("dict.txt", "".join(f"{symbol} 1\n" for symbol in symbols))
    project.write("codes", codes)
    import_subwords(project / "dict.txt", project / "codes", True, project / "imported")
    subwords = Subwords(project / "imported")
    ids, unknown = subwords.encode(['"low-lot"', "z"], "en")
    assert [subwords.symbols[id_] for id_ in ids] == ["&quot;", "low", "@-@", "lo@@", "t", "&quot;"]
    assert subwords.decode(ids, "en") == '"low-lot"'
    assert unknown == [UNK]

"""`decode.precision`: its keys, what each engine makes of it, and a card that is pretended."""

import ctypes
import math
import shutil
from contextlib import chdir
from types import SimpleNamespace

import ctranslate2
import numpy as np
import pandas as pd
import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode

import mtadapt
from mtadapt import device as devices
from mtadapt.config.schema.decoding import Decoding, Sampling
from mtadapt.decoding import beam_search, ctranslate2_engine, torch_engine
from mtadapt.decoding.batch_size import BatchSize
from mtadapt.decoding.torch_engine import TorchEngine
from mtadapt.device import Device
from mtadapt.encoding.framing import Pair
from mtadapt.errors import UserError
from mtadapt.models.bundle import Bundle
from mtadapt.models.search import Request
from mtadapt.plan import targets
from mtadapt.report.tables import _counted
from mtadapt.steps.models.validation import _torch_precision
from mtadapt.translator import opening
from mtadapt.translator.opening import open_translator
from projects import Project
from tiny_pretrained import save_tiny

GIGABYTE, CARD = 1 << 30, Device(gpus=1)
SOURCES = [[10 + (3 * n + place) % 40 for place in range(3 + n % 5)] for n in range(12)]
REQUESTS = [Request(source, 6) for source in SOURCES]
PAIRS = [Pair(source, source[::-1]) for source in SOURCES]


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("precision")).tiny()
    for kind in ("t5", "marian"):
        stock = {"direction": "en-fr", "pretrained": str(save_tiny(kind, project / kind))}
        project.configure(systems={kind: stock})
    names = {"fairseq": "mine", "t5": "t5", "marian": "marian"}
    folders = {kind: project.build(f"models/{n}/bundle.json").parent for kind, n in names.items()}
    return SimpleNamespace(project=project, **folders)


def engine_of(folders, precision=None, device=devices.CPU):
    return open_translator(folders, Decoding(precision=precision), device).engine


def test_each_precision_has_a_key_and_int8_is_another_spelling(project):
    spellings = {
        "unset": {},
        **{name: {"precision": name} for name in ("float32", "float16", "bfloat16", "int8")},
        "on": {"int8": True},
        "off": {"int8": False},
        "null": {"int8": None},
    }
    systems = {name: {"like": "mine", "decode": decode} for name, decode in spellings.items()}
    plan = project.tiny().configure(systems=systems).plan()

    def key(target):
        with chdir(project.folder):
            return targets.resolve(plan, target).file.artefact.key

    folders = {name: key(f"translations/{name}/exam.txt") for name in spellings}
    assert len(set(folders.values())) == 5
    assert [folders[name] for name in ("on", "off", "null")] == [
        folders[name] for name in ("int8", "float32", "unset")
    ]
    assert len({key(f"models/{name}/bundle.json") for name in spellings}) == 1


@pytest.mark.parametrize(
    ("general", "own", "expected"),
    [
        ({"int8": True}, {"precision": "bfloat16"}, "bfloat16"),
        ({"precision": "float16"}, {"int8": True}, "int8"),
        ({"precision": "int8"}, {"int8": None}, None),
    ],
)
def test_the_stronger_layer_wins_in_either_spelling(project, general, own, expected):
    project.tiny().configure(decode=general, systems={"mine": {"decode": own}})
    assert project.plan().trained["mine"].decode.precision == expected


@pytest.mark.parametrize(
    ("decode", "message"),
    [
        ({"int8": True, "precision": "float16"}, "decode: give either `precision` or `int8`"),
        ({"int8": 8}, "`int8` must be true or false, not 8"),
        ({"precision": "bf16"}, "decode.precision: .*bfloat16"),
    ],
)
def test_a_wrong_precision_is_refused_with_the_config(project, decode, message):
    with pytest.raises(UserError, match=message):
        project.tiny().configure(decode=decode).plan()


def test_a_sweep_over_int8_keeps_its_names(project):
    sweep = {"system": "mine", "setting": "decode.int8", "values": [True, False]}
    plan = project.tiny().configure(tables={"bits": {"sweep": sweep, "tests": ["tune"]}}).plan()
    precisions = [plan.trained[f"mine_int8_{word}"].decode.precision for word in ("true", "false")]
    assert precisions == ["int8", "float32"]


def test_a_table_names_the_precisions_of_new_and_earlier_translations():
    results = pd.DataFrame([{"int8": True}, {"int8": False}, {"precision": "float16"}])
    assert _counted("int8", results.astype(object)) == "float16 and float32 and int8"


@pytest.mark.parametrize("is_fast", [True, False])
@pytest.mark.parametrize(
    ("kind", "precision"),
    [*((kind, "bfloat16") for kind in ("fairseq", "t5", "marian")), ("fairseq", "float16")],
)
def test_an_ensemble_in_16_bits_scores_nearly_as_in_float32(models, kind, precision, is_fast):
    pair, device = [getattr(models, kind)] * 2, Device(fast_path=is_fast)
    exact, rounded = engine_of(pair, None, device), engine_of(pair, precision, device)
    expected, found = (np.concatenate(each.piece_scores(PAIRS)) for each in (exact, rounded))
    assert 0 < np.abs(found - expected).max() < 0.25
    best = [beam[0] for beam in rounded.search(REQUESTS, Decoding(beam=3))]
    rescored = exact.piece_scores([Pair(s, one.ids) for s, one in zip(SOURCES, best, strict=True)])
    totals = [scores[: one.pieces].sum() for scores, one in zip(rescored, best, strict=True)]
    assert [one.log_probability for one in best] == pytest.approx(totals, abs=0.4)


def test_a_table_and_an_export_decode_in_the_systems_precision(models, tmp_path):
    project = models.project
    both = {"members": ["mine", "twin"], "decode": {"precision": "bfloat16"}}
    project.configure(systems={"twin": {"like": "mine"}, "both": both})
    scored = project.build("translations/both/exam.txt")
    assert project.json(scored.with_suffix(".json"))["precision"] == "bfloat16"
    project.export("both", tmp_path / "out")
    assert mtadapt.load(tmp_path / "out").model._translator.engine.precision == "bfloat16"


def test_a_back_translation_is_drawn_in_its_own_precision_and_a_table_says_so(models):
    project = models.project
    project.write("english.txt", "".join(f"The dose is {n} mg.\n" for n in range(9)))
    drawn = {"from": ["english"], "with": "both", "sampling": {}, "shards": 2}
    project.configure(
        corpora={
            "english": {"path": "english.txt", "langs": ["en"]},
            "made": {"translate": drawn | {"decode": {"precision": "float16"}}},
        },
        systems={
            "twin": {"like": "mine"},
            "both": {"members": ["mine", "twin"]},
            "back": {"like": "mine", "direction": "fr-en", "train": ["notes", "made"]},
        },
        tables={"back": {"systems": ["back"], "tests": ["tune"]}},
    )
    (row,) = project.table(project.build("tables/back.tsv"))
    assert row["translated_in"] == "float16"


@pytest.mark.parametrize("precision", ["float16", "bfloat16"])
def test_ctranslate2_refuses_16_bits_on_a_cpu(models, precision):
    with pytest.raises(UserError, match=f"{precision} on a CPU, but only in float32, int8"):
        engine_of([models.fairseq], precision)


@pytest.mark.parametrize("members", [1, 2])
def test_t5_never_gets_float16(models, members):
    with pytest.raises(UserError, match="too large for float16"):
        engine_of([models.t5] * members, "float16", CARD)


def test_any_other_model_that_overflows_is_stopped(models):
    bundle = Bundle.open(models.marian)
    model = bundle.load()
    model.network.model.decoder.layers[0].fc1.weight.data *= 1e6
    decoder = bundle.family.decoder(model, devices.CPU)
    assert all(TorchEngine([decoder], precision="bfloat16").search(REQUESTS, Decoding()))
    with pytest.raises(UserError, match="too large for float16"):
        TorchEngine([decoder], precision="float16").search(REQUESTS, Decoding())


def test_torch_refuses_bfloat16_on_a_card_that_lacks_it(monkeypatch):
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda _: (7, 5))
    monkeypatch.setattr(torch.cuda, "get_device_name", lambda _: "Tesla T4")
    decoder = SimpleNamespace(name="any", device=torch.device("cuda:0"))
    with pytest.raises(UserError, match="the Tesla T4 cannot compute in bfloat16"):
        TorchEngine([decoder], CARD, "bfloat16")


@pytest.mark.parametrize(
    ("device", "capability", "expected"),
    [
        (Device(gpus=1, fast_path=True), (8, 0), "bfloat16"),
        (Device(gpus=1, fast_path=True), (7, 0), "float32"),
        (Device(gpus=1, fast_path=True, mixed_precision=False), (8, 0), "float32"),
        (Device(gpus=1), (8, 0), "float32"),
        (Device(mixed_precision=True), (8, 0), "float32"),
    ],
)
def test_only_a_cards_fast_path_validates_in_bfloat16(monkeypatch, device, capability, expected):
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda _: capability)
    assert _torch_precision(device) == expected


def test_without_cublas_the_work_moves_aloud_and_keeps_its_precision(
    models, monkeypatch, caplog, tmp_path
):
    monkeypatch.setattr(opening, "runs_on_gpu", lambda: False)
    engine = engine_of([models.fairseq], "float16", CARD)
    assert (engine.name, engine.precision) == ("fairseq", "float16")
    assert "torch decodes in place of CTranslate2" in caplog.text and "`cuda`" in caplog.text
    engine = engine_of([models.fairseq], "int8", CARD)
    assert (engine.name, engine._translator.compute_type) == ("ctranslate2", "int8_float32")
    assert "The CPU decodes in place of the GPU" in caplog.text
    converted = shutil.copytree(models.fairseq, tmp_path / "converted")
    (converted / "model.pt").unlink()
    with pytest.raises(UserError, match=r"float16 needs the GPU.*cuBLAS 12"):
        engine_of([converted], "float16", CARD)


class PretendedCard:
    """Is CTranslate2's translator on the CPU, but holds only so many tokens, in CUDA's words."""

    def __init__(self, monkeypatch, most_tokens=math.inf, types=("float32", "float16")):
        self._stock, self.most_tokens, self.sizes = ctranslate2.Translator, most_tokens, []
        monkeypatch.setattr(opening, "runs_on_gpu", lambda: True)
        monkeypatch.setattr(ctranslate2_engine, "free_gpu_bytes", lambda _: GIGABYTE)
        monkeypatch.setattr(ctranslate2, "get_supported_compute_types", lambda *_: set(types))
        monkeypatch.setattr(ctranslate2, "Translator", self._load)

    def _load(self, folder, **options):
        self._take(0)
        self.options, self._translator = options, self._stock(folder)
        return self

    def _take(self, tokens):
        self.sizes.append(tokens)
        if tokens > self.most_tokens:
            raise RuntimeError("CUDA failed with error out of memory")

    def translate_batch(self, sources, **options):
        self._take(max(options["max_batch_size"], *map(len, sources)))
        return self._translator.translate_batch(sources, **options)


def test_ctranslate2_is_told_the_precision_and_refuses_what_the_card_lacks(models, monkeypatch):
    card = PretendedCard(monkeypatch)
    for precision, told in [(None, "float32"), ("float16", "float16")]:
        engine_of([models.fairseq], precision, CARD)
        assert (card.options["device"], card.options["compute_type"]) == ("cuda", told)
    with pytest.raises(UserError, match="bfloat16 on this GPU, but only in float32, float16"):
        engine_of([models.fairseq], "bfloat16", CARD)


def test_ctranslate2_survives_or_explains_a_full_card(models, monkeypatch, caplog):
    expected = engine_of([models.fairseq]).search(REQUESTS, Decoding())
    card = PretendedCard(monkeypatch, most_tokens=20)
    engine = engine_of([models.fairseq], None, CARD)
    found = engine.search(REQUESTS, Decoding())
    assert [beam[0].ids for beam in found] == [beam[0].ids for beam in expected]
    assert "ran out of memory" in caplog.text
    with pytest.raises(UserError, match="out of memory on a single sentence"):
        engine.search([*REQUESTS, Request([10] * 30, 6)], Decoding())
    card.sizes.clear()
    engine.search(REQUESTS, Decoding())
    assert 10 <= min(card.sizes) <= max(card.sizes) <= 20
    card.most_tokens = -1
    with pytest.raises(UserError, match=r"out of memory\. Free the card"):
        engine_of([models.fairseq], None, CARD)


@pytest.mark.parametrize(
    "error",
    [
        torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 GiB"),
        RuntimeError("CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`"),
    ],
    ids=["allocator", "cuBLAS"],
)
def test_torch_survives_or_explains_a_full_card(models, monkeypatch, error):
    monkeypatch.setattr(torch_engine, "available_bytes", lambda _: GIGABYTE)
    engine = engine_of([models.marian] * 2)
    expected, start, done = engine.search(REQUESTS, Decoding()), engine.decoder.start, []

    def start_if_it_fits(sources, beam):
        if len(sources) * max(map(len, sources)) ** 2 > 100:
            raise error
        done.extend(sources)
        return start(sources, beam)

    engine.decoder.start = start_if_it_fits
    found = engine.search(REQUESTS, Decoding())
    assert [beam[0].ids for beam in found] == [beam[0].ids for beam in expected]
    assert sorted(done) == sorted(SOURCES)
    with pytest.raises(UserError, match="out of memory on a single sentence"):
        engine.piece_scores([*PAIRS, Pair([10] * 11, [10])])


def test_weights_that_do_not_fit_are_explained(models, monkeypatch):
    def load(*_):
        raise torch.OutOfMemoryError("CUDA out of memory")

    monkeypatch.setattr(Bundle, "load", load)
    with pytest.raises(UserError, match="cannot hold this system's weights"):
        engine_of([models.fairseq] * 2)


def test_batches_follow_the_free_memory_and_grow_only_on_the_fast_path():
    def tokens(gigabytes, precision="float32", may_grow=True, **decoding):
        size = BatchSize(8192, gigabytes * GIGABYTE, precision, may_grow)
        return size.tokens(Decoding(**decoding))

    assert [tokens(free) for free in (0, 2, 16, 80)] == [1, 2048, 16_384, 32_768]
    assert tokens(2, "float16") == tokens(2, beam=2) == 4096
    assert [tokens(free, may_grow=False) for free in (2, 80)] == [2048, 8192]
    assert tokens(2, sampling=Sampling()) == tokens(80, sampling=Sampling())


def test_the_driver_is_asked_for_the_free_memory_inside_the_cards_context(monkeypatch):
    calls = []

    class Driver:
        def __getattr__(self, name):
            return lambda *_: calls.append(name) or 0

        def cuMemGetInfo_v2(self, free, _):
            free._obj.value = 70 * GIGABYTE
            return 0 if calls[-1] == "cuCtxPushCurrent_v2" else 201

    monkeypatch.setattr(ctypes, "CDLL", lambda _: Driver())
    assert devices.free_gpu_bytes(0) == 70 * GIGABYTE
    assert calls[-2:] == ["cuCtxPopCurrent_v2", "cuDevicePrimaryCtxRelease_v2"]


class Waits(TorchDispatchMode):
    """Notes the steps whose operations would make the host wait for a card."""

    # They read a value, have a shape that depends on values, or copy a list to the card.
    _WAITING = ("_local_scalar_dense", "is_nonzero", "equal", "nonzero", "isin", "lift_fresh")

    def __init__(self):
        super().__init__()
        self.step, self.steps = None, set()

    def __torch_dispatch__(self, operation, _, arguments=(), options=None):
        name = operation.overloadpacket.__name__
        indexes = arguments[1] if name in ("index", "index_put_") else ()
        is_masked = any(index is not None and index.dtype is torch.bool for index in indexes)
        # A number that is assigned passes through `lift_fresh` too, and stays on the host.
        is_number = name == "lift_fresh" and not arguments[0].dim()
        if (name in self._WAITING and not is_number) or name == "item" or is_masked:
            self.steps.add(self.step)
        return operation(*arguments, **options or {})


@pytest.mark.parametrize(
    ("kind", "is_fast", "expected"),
    [
        *((kind, True, range(3, 28, 4)) for kind in ("fairseq", "t5", "marian")),
        # fairseq's own decoder looks for padding at each step, which shows that a wait is seen.
        ("fairseq", False, range(1, 28)),
    ],
)
def test_the_search_waits_for_a_card_only_at_every_fourth_step(
    models, monkeypatch, kind, is_fast, expected
):
    engine = engine_of([getattr(models, kind)] * 2, "bfloat16", Device(fast_path=is_fast))
    monkeypatch.setitem(
        beam_search.STEPS_BETWEEN_LOOKS, "cpu", beam_search.STEPS_BETWEEN_LOOKS["cuda"]
    )
    waits, advance = Waits(), beam_search.BeamSearch.advance

    def noted(search, step):
        waits.step = step
        return advance(search, step)

    monkeypatch.setattr(beam_search.BeamSearch, "advance", noted)
    # The prefixes keep the sentences going, and let them leave at different steps.
    requests = [Request(source, 1, [10] * (26 - 2 * n)) for n, source in enumerate(SOURCES)]
    with waits:
        engine.search(requests, Decoding())
    assert waits.steps - {None, 0} == set(expected)

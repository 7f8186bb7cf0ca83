"""Every GPU path, on one real card and with no network: `make test-gpu`.

In `make test` the CPU stands in, which checks these tests and nothing of a GPU.
"""

import os
from contextlib import chdir, suppress
from functools import partial

import numpy as np
import pytest
import torch

from mtadapt.config.schema.decoding import Decode, Decoding
from mtadapt.decoding import ctranslate2_engine
from mtadapt.device import CPU, Device, count_gpus, free_gpu_bytes
from mtadapt.encoding.framing import Pair
from mtadapt.encoding.tags import Tagging
from mtadapt.errors import UserError
from mtadapt.models import torch_device
from mtadapt.models.bundle import Bundle
from mtadapt.models.search import Request
from mtadapt.retrieval import search
from mtadapt.retrieval.index_shards import IndexShard
from mtadapt.steps.runner import run_step
from mtadapt.store.jobs import Job
from mtadapt.training.loop import TrainingLoop
from mtadapt.translator.opening import open_translator
from projects import Project
from tiny_pretrained import save_tiny
from training_jobs import TrainingJob

GPUS = int(os.environ.get("MTADAPT_TEST_DEVICE") == "cuda")
FAMILIES = ("fairseq", "huggingface")
TRAINING = {"max_updates": 60, "max_epochs": None, "validate_every": 20, "select": "loss"}
TRAINING |= {"dropout": 0, "lr": 0.005}


def job_of(folder, family, resources=(), **training):
    project = Project(folder).tiny(training=TRAINING | training, resources=dict(resources))
    if family == "huggingface":
        stock = {"direction": "en-fr", "pretrained": str(save_tiny("marian", project / "model"))}
        project.configure(systems={"stock": stock, "mine": {"from": "stock"}})
    return TrainingJob(project)


def trained(job):
    with chdir(job.project.folder):
        run_step(Job(job.folder, gpus=GPUS, require_gpus=True))
    assert job.manifest()["gpus"] == GPUS
    return job


def losses(job):
    return [validation["loss"] for validation in job.manifest()["validations"]]


@pytest.fixture(scope="module", params=FAMILIES)
def plain(request, tmp_path_factory):
    """In float32, without the fast path."""
    job = job_of(tmp_path_factory.mktemp("plain"), request.param, {"fast_path": False})
    job.family = request.param
    return trained(job)


def test_torch_uses_the_cards_that_the_driver_counts():
    assert count_gpus() == torch.cuda.device_count() or not torch.version.cuda
    assert torch_device.start_torch(Device(gpus=1)).on_gpu == torch.cuda.is_available()
    assert torch.cuda.is_available() or not GPUS


def test_float32_learns_as_on_the_cpu(plain, tmp_path):
    on_cpu = job_of(tmp_path, plain.family, {"fast_path": False})
    on_cpu.finish_here()
    assert losses(plain)[-1] < losses(plain)[0] - 0.2
    assert losses(plain) == pytest.approx(losses(on_cpu), rel=0.03)


@pytest.mark.parametrize("precision", [torch.bfloat16, torch.float16], ids=str)
def test_reduced_precision_learns_as_float32_does(plain, tmp_path, monkeypatch, precision):
    if GPUS and precision is torch.bfloat16 and torch.cuda.get_device_capability() < (8, 0):
        pytest.skip("this card has no bfloat16")
    if not GPUS:
        monkeypatch.setattr(torch.cuda.amp, "GradScaler", partial(torch.amp.GradScaler, "cpu"))
    monkeypatch.setattr(torch_device, "reduced_precision", lambda *_: precision)
    job = trained(job_of(tmp_path, plain.family, {"mixed_precision": True, "fast_path": False}))
    assert losses(job) == pytest.approx(losses(plain), rel=0.05)


def test_the_fast_path_learns_as_the_plain_one(plain, tmp_path):
    fast = trained(job_of(tmp_path, plain.family, {"fast_path": True}))
    assert fast.manifest()["fast_path"]
    assert not plain.manifest()["fast_path"]
    assert losses(fast) == pytest.approx(losses(plain), rel=0.03)


def test_a_resumed_run_ends_as_an_unbroken_one(plain, tmp_path, monkeypatch, caplog):
    job, update = job_of(tmp_path, plain.family, {"fast_path": False}), TrainingLoop._update

    def failing_update(loop):
        if loop._state.step == 25:
            raise InterruptedError
        return update(loop)

    with monkeypatch.context() as broken:
        broken.setattr(TrainingLoop, "_update", failing_update)
        with pytest.raises(InterruptedError):
            trained(job)
    with caplog.at_level("INFO", "mtadapt"):
        trained(job)
    assert "resuming at update 20" in caplog.text
    assert losses(job) == pytest.approx(losses(plain), rel=0.01)


@pytest.mark.skipif(not GPUS, reason="the other training tests are CPU jobs")
def test_a_cpu_job_works_beside_a_card(tmp_path):
    job = job_of(tmp_path, "fairseq", max_updates=3, clip_norm=1.0)
    job.finish("--gpus", "0")
    assert job.manifest()["gpus"] == 0


@pytest.mark.parametrize("fast_path", [False, True])
@pytest.mark.parametrize("members", [1, 2], ids=["CTranslate2", "ensemble"])
def test_decoding_gives_the_cpus_translations(plain, members, fast_path):
    assert not GPUS or ctranslate2_engine.runs_on_gpu(), "cuBLAS 12 is missing: `make setup-cuda`"
    segments = plain.project.segments("exam")
    sources = [segment._replace(texts=segment.texts[:1]) for segment in segments]

    def translations(gpus, fast):
        translator = open_translator(
            [plain.folder] * members, Decode(beam=2).decoding(), Device(gpus=gpus, fast_path=fast)
        )
        return [
            answer.text
            for _, answer in translator.translate_segments(sources, Tagging(), None, None)
        ]

    on_card, on_cpu = translations(GPUS, fast_path), translations(0, False)
    assert any(on_cpu)
    # Rounding may turn a near tie.
    assert np.mean([a == b for a, b in zip(on_card, on_cpu, strict=True)]) >= 0.8


@pytest.mark.parametrize("precision", ["float16", "bfloat16", "int8"])
@pytest.mark.parametrize("members", [1, 2], ids=["CTranslate2", "ensemble"])
def test_fewer_bits_find_translations_that_are_as_likely(plain, members, precision):
    device = Device(gpus=GPUS, fast_path=True)
    possible = ctranslate2_engine.precisions_on(device)
    if members == 2:
        # torch has no int8, and a CPU has both kinds of 16 bits.
        possible = {"float16", "bfloat16"}.intersection(possible if GPUS else [precision])
    if precision not in possible:
        # It must be refused, or said not to be used.
        with suppress(UserError):
            assert engine_of(plain, members, device, precision).precision != precision
        return
    exact, rounded = engine_of(plain, 1, CPU), engine_of(plain, members, device, precision)
    assert mean_score(plain, rounded, exact) == pytest.approx(
        mean_score(plain, exact, exact), abs=0.1
    )


@pytest.mark.skipif(not GPUS, reason="tests/decoding/ pretends that a card is full")
@pytest.mark.parametrize("members", [1, 2], ids=["CTranslate2", "ensemble"])
def test_a_card_that_fills_up_after_loading_is_survived(plain, members, caplog):
    engine = engine_of(plain, members, Device(gpus=1, fast_path=True))
    requests, decoding = [Request([10] * 15, 40)] * 4000, Decoding(beam=16)
    engine.search(requests[:1], decoding)
    torch.cuda.empty_cache()
    free, _ = torch.cuda.mem_get_info()
    assert free_gpu_bytes(0) == pytest.approx(free, rel=0.05)
    taken = torch.empty(free - (32 << 20), dtype=torch.uint8, device="cuda")
    try:
        assert all(engine.search(requests, decoding))
    finally:
        del taken
        torch.cuda.empty_cache()
    assert "ran out of memory" in caplog.text


def engine_of(job, members, device, precision=None):
    return open_translator([job.folder] * members, Decoding(precision=precision), device).engine


def mean_score(job, engine, judge):
    """For each piece of the engine's translations, by the judge's model."""
    sources = Bundle.open(job.folder).framing().encode(job.project.lines("exam.en"))
    found = engine.search([Request(source, 20) for source in sources], Decoding(beam=2))
    pairs = [Pair(source, beam[0].ids) for source, beam in zip(sources, found, strict=True)]
    return np.concatenate(judge.piece_scores(pairs)).mean()


def test_faiss_finds_the_cpus_neighbours(plain):
    assert not GPUS or search.runs_on_gpu(), "FAISS cannot use the card: `make setup-cuda`"
    primed = {"like": "mine", "priming": {"encoder": "mine"}}
    plain.project.configure(systems={"primed": primed})
    folder = plain.project.build("indexes/primed/notes.0.npy", last_step=False).parent
    run_step(Job(folder, gpus=GPUS, require_gpus=True))
    shard = IndexShard(folder)
    on_card, on_cpu = (
        search.Index(shard, gpu).nearest(shard.mapped(), 5) for gpu in (bool(GPUS), False)
    )
    np.testing.assert_allclose(on_card["similarity"], on_cpu["similarity"], atol=1e-4)
    assert np.mean(on_card["row"] == on_cpu["row"]) > 0.9

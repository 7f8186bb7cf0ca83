"""What is done about GPUs, with stand-ins for the device. `tests/gpu/` needs a real one."""

import os
from contextlib import ExitStack
from functools import partial

import pytest
import torch

from mtadapt.cluster.cards import VISIBLE, reserving_cards
from mtadapt.device import Device
from mtadapt.doctor.machine import check_machine
from mtadapt.errors import UserError
from mtadapt.families.fairseq import building, checkpoints, learner
from mtadapt.models.protocols import Worker
from mtadapt.models.torch_device import start_torch
from mtadapt.steps import devices
from mtadapt.store.jobs import Job
from mtadapt.training import workers
from projects import Project
from training_jobs import TrainingJob

CUDA_13 = ["sm_75", "sm_80", "sm_86", "sm_90", "sm_100", "sm_120", "compute_120"]
CUDA_12_6 = ["sm_50", "sm_60", "sm_70", "sm_75", "sm_80", "sm_86", "sm_90"]


@pytest.fixture
def card(monkeypatch):
    def install(capability, build, has_driver=True):
        monkeypatch.setenv(VISIBLE, "0")
        monkeypatch.setattr(torch.version, "cuda", "13.0")
        answers = {
            "device_count": 1,
            "is_available": has_driver,
            "get_device_capability": capability,
            "get_device_name": "Stand-in",
            "get_arch_list": build,
        }
        for name, answer in answers.items():
            monkeypatch.setattr(torch.cuda, name, lambda *_, answer=answer: answer)

    return install


@pytest.mark.parametrize(
    ("capability", "build", "has_driver", "cause"),
    [
        ((7, 0), CUDA_13, True, "no kernels for the Stand-in (capability 7.0)"),
        ((10, 0), CUDA_12_6, True, "no kernels"),
        ((8, 0), CUDA_13, False, "The driver cannot start CUDA 13.0"),
    ],
)
def test_a_card_that_torch_cannot_use_is_named_and_hidden(
    card, caplog, capability, build, has_driver, cause
):
    card(capability, build, has_driver)
    (failure,) = (f for f in check_machine(0, True) if f.verdict == "FAIL")
    assert not start_torch(Device(gpus=1)).on_gpu
    assert torch.cuda.is_available() == has_driver
    assert not start_torch(Device(gpus=1, owns_process=True)).on_gpu
    for said in (failure.text, caplog.text):
        assert cause in said
        assert "TORCH=cu126" in said
    assert not torch.cuda.is_available()


@pytest.mark.parametrize(
    ("capability", "build"), [((7, 0), CUDA_12_6), ((8, 9), CUDA_13), ((13, 0), CUDA_13)]
)
def test_a_card_with_kernels_is_used_without_cudnns_attention(card, capability, build):
    card(capability, build)
    torch.backends.cuda.enable_cudnn_sdp(True)
    assert start_torch(Device(gpus=1, owns_process=True)).gpus == 1
    assert not torch.backends.cuda.cudnn_sdp_enabled()


def test_local_jobs_spread_over_the_cards_and_a_cpu_job_sees_none(monkeypatch, tmp_path):
    def taken(stack, wanted):
        monkeypatch.setenv(VISIBLE, "4,5,6")
        stack.enter_context(reserving_cards(wanted, tmp_path))
        return os.environ[VISIBLE]

    with ExitStack() as running:
        assert [taken(running, n) for n in (1, 0, 1, 2, 3)] == ["4", "", "5", "6,4", "4,5,6"]
    with ExitStack() as running:
        assert taken(running, 1) == "4"


def test_float16_unscales_its_gradients_once(monkeypatch, tmp_path):
    def first_moment(name):
        job = TrainingJob(
            Project(tmp_path / name).tiny(
                training={"max_updates": 1, "dropout": 0, "select": "loss"}
            )
        )
        job.finish_here()
        moments = checkpoints.load(job.last)["last_optimizer_state"]["state"].values()
        return torch.cat([state["exp_avg"].flatten() for state in moments]).norm().item()

    plain = first_moment("float32")
    for module in (building, learner):
        monkeypatch.setattr(module, "precision_of", lambda _: torch.float16)
    monkeypatch.setattr(torch.cuda.amp, "GradScaler", partial(torch.amp.GradScaler, "cpu"))
    assert first_moment("float16") == pytest.approx(plain, rel=0.05)


def test_a_worker_checks_the_cards_of_its_own_node(card):
    card((8, 0), CUDA_13)
    with pytest.raises(UserError, match=r"given 2 GPU\(s\), but torch finds 1"):
        workers._check_cards(Worker(Device(gpus=2)))
    card((7, 0), CUDA_13)
    with pytest.raises(UserError, match="no kernels for the Stand-in"):
        workers._check_cards(Worker(Device(gpus=1)))


def test_a_job_that_needs_a_card_which_torch_cannot_use_is_refused(card, monkeypatch, tmp_path):
    card((7, 0), CUDA_13)
    monkeypatch.setattr(devices, "count_gpus", lambda: 1)
    job = Job(tmp_path, gpus=1)
    assert (devices.take_device(job).gpus, job.gpus_used) == (1, 1)
    assert (devices.take_torch_device(job).gpus, job.gpus_used) == (0, 0)
    card((7, 0), CUDA_13)
    with pytest.raises(UserError, match="no kernels for the Stand-in"):
        devices.take_torch_device(Job(tmp_path, gpus=1, require_gpus=True))

"""What `mtadapt doctor` says of the libraries beside torch, on a pretended card."""

import tomllib

import ctranslate2
import pytest

from mtadapt.doctor import machine
from projects import CHECKOUT


@pytest.mark.parametrize(
    ("gpus", "has_cublas", "verdict", "words"),
    [
        (1, True, "ok", "decodes on the GPU, in float32, float16."),
        (1, False, "note", "the extra `cuda`"),
        (0, True, "FAIL", "cannot see the GPU"),
    ],
)
def test_ctranslate2_is_checked_with_its_precisions(monkeypatch, gpus, has_cublas, verdict, words):
    monkeypatch.setattr(ctranslate2, "get_cuda_device_count", lambda: gpus)
    monkeypatch.setattr(
        ctranslate2, "get_supported_compute_types", lambda *_: {"float16", "float32"}
    )
    monkeypatch.setattr(machine.ctranslate2_engine, "runs_on_gpu", lambda: has_cublas)
    finding = machine._ctranslate2()
    assert finding.verdict == verdict and words in finding.text


@pytest.mark.parametrize("installed", [["faiss-cpu"], ["faiss-gpu"], ["faiss-cpu", "faiss-gpu"]])
def test_two_builds_of_faiss_are_a_failure_even_without_a_card(monkeypatch, installed):
    monkeypatch.setattr(
        machine, "versions", lambda asked: {n: "1" for n in asked if n in installed}
    )
    failed = [found.subject for found in machine.check_machine(0, False) if found.verdict == "FAIL"]
    assert failed == (["FAISS"] if len(installed) == 2 else [])


def test_make_pins_what_the_extra_installs_and_the_extra_brings_no_second_faiss():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    (required,) = project["optional-dependencies"]["cuda"]
    name = required.partition(";")[0]
    assert f"\n{name}==" in (CHECKOUT / "envs/requirements-cuda.txt").read_text()
    assert "faiss" not in name

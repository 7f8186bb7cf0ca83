"""Whether torch, CTranslate2 and FAISS can use this machine's GPUs."""

from collections.abc import Iterator
from typing import Literal

import ctranslate2
import torch

from mtadapt.cluster.cards import installed_cards
from mtadapt.decoding import ctranslate2_engine
from mtadapt.device import Device
from mtadapt.doctor.findings import Finding
from mtadapt.installation import ADVICE_ON_OLD_GPUS, CUBLAS_IS_MISSING, versions
from mtadapt.models.torch_device import gpu_problem, reduced_precision
from mtadapt.retrieval import search

_SET_UP = "Run `make setup-cuda`, or see docs/gpus.md."


def check_machine(needs_gpus: int, uses_gpus: bool) -> Iterator[Finding]:
    """Where jobs only use what GPUs there are, they fall back to the CPU, and nothing fails."""
    found = versions(("torch", "fairseq", "ctranslate2", "transformers"))
    yield Finding("ok", "packages", ", ".join(map(" ".join, found.items())))
    if len(versions(("faiss-cpu", "faiss-gpu"))) > 1:
        text = "faiss-cpu and faiss-gpu overwrite each other. Uninstall both, and install one."
        yield Finding("FAIL", "FAISS", text)
    if not uses_gpus:
        yield Finding("ok", "GPU", "None is asked for.")
        return
    verdict: Literal["FAIL", "note"] = "FAIL" if needs_gpus else "note"
    cards, count = installed_cards(), torch.cuda.device_count()
    driver = f" The driver is {cards[0].driver}." if cards else ""
    problem = gpu_problem()
    if cards and not torch.version.cuda:
        text = f"torch {torch.__version__} is built for the CPU alone, and so cannot use the"
        yield Finding("FAIL", "GPU", f"{text} {cards[0].name}. Install torch again. {_SET_UP}")
    elif problem:
        yield Finding("FAIL", "GPU", f"{problem}{driver} {ADVICE_ON_OLD_GPUS}")
    elif count < max(needs_gpus, 1):
        wanted = (
            f"This needs {needs_gpus}: check the driver, and any `setup`"
            if needs_gpus
            else "The CPU does all"
        )
        build = "" if torch.version.cuda else ", as it is built for the CPU alone"
        yield Finding(verdict, "GPU", f"torch finds {count}{build}. {wanted}.{driver}")
    else:
        yield _computation(count, driver)
        yield _ctranslate2()
        yield _faiss()


def _computation(count: int, driver: str) -> Finding:
    precision, card = reduced_precision(on_gpu=True), torch.cuda.get_device_name()
    try:
        square = torch.ones(8, 8, device="cuda", dtype=precision)
        (square @ square).sum().item()
    except RuntimeError as error:
        return Finding("FAIL", "GPU", f"torch cannot compute on the {card}: {error}{driver}")
    return Finding("ok", "GPU", f"{count} x {card}, computing in {precision}.{driver}")


def _ctranslate2() -> Finding:
    if not ctranslate2_engine.runs_on_gpu():
        return Finding("note", "CTranslate2", f"Decoding is slower. {CUBLAS_IS_MISSING}")
    if not ctranslate2.get_cuda_device_count():
        text = "It cannot see the GPU that torch sees. Install it again from PyPI."
        return Finding("FAIL", "CTranslate2", text)
    precisions = ", ".join(ctranslate2_engine.precisions_on(Device(gpus=1)))
    return Finding("ok", "CTranslate2", f"It decodes on the GPU, in {precisions}.")


def _faiss() -> Finding:
    if search.runs_on_gpu():
        return Finding("ok", "FAISS", "It searches on the GPU.")
    if versions(("faiss-gpu",)):
        text = "faiss-gpu cannot use this card, so searches would idle on it. Install faiss-cpu."
        return Finding("FAIL", "FAISS", text)
    return Finding("note", "FAISS", f"It searches on the CPU. {_SET_UP}")

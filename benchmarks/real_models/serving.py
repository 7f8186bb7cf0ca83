"""The server with many clients, against our own translation of the same text as one file."""

import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import requests

import mtadapt
from benchmarks.measuring import Row, Setup
from benchmarks.real_models import inputs
from benchmarks.translation_turns import Side, Translate, compared, take_turns
from mtadapt.cli.describing import describe
from mtadapt.device import CPU, tune_process
from mtadapt.exporting.runnable import write_export

CLIENTS = 16
EN_FR = {"source": "en", "target": "fr"}


def rows(setup: Setup) -> Iterator[Row]:
    for model in inputs.models(setup):
        inputs.bundle_of(model, setup)
        export = setup.scratch / model.name
        write_export(describe(inputs.plan_of(model, setup), "parent", None), export)
        turns = [
            inputs.dev_pairs(model, setup, max(model.lines, 3 * CLIENTS), n)
            for n in range(setup.rounds)
        ]
        with running_server([str(export)], setup) as (address, pid):
            sides = {
                "served": Side(_asking, (address,)),
                "file": Side(_as_a_file, (export, setup.on_gpu)),
            }
            found = take_turns(sides, turns)
            served = found["served"]._replace(megabytes=peak_megabytes(pid))
        yield compared(f"server_{model.name}_{setup.device}", served, found["file"], 0.7)


@contextmanager
def running_server(system: Sequence[str], setup: Setup) -> Iterator[tuple[str, int]]:
    """Yield its address and its process's id."""
    command = [sys.executable, "-m", "mtadapt", "serve", *system, "--port=0", "--threads=1"]
    command += [] if setup.on_gpu else ["--cpu"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            (address,) = re.findall(r"http://\S+", server.stdout.readline())
            yield address, server.pid
        finally:
            server.terminate()


def peak_megabytes(pid: int) -> float:
    (kilobytes,) = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(kilobytes) / 1024


def _asking(address: str) -> Translate:
    def ask(line: str) -> str:
        asked = {"q": line, **EN_FR}
        return str(requests.post(f"{address}/translate", json=asked).json()["translatedText"])

    clients = ThreadPoolExecutor(CLIENTS)
    return lambda lines, _: list(clients.map(ask, lines))


def _as_a_file(export: Path, on_gpu: bool) -> Translate:
    # As the commands do, and `mtadapt.load` does not.
    tune_process(CPU)
    translator = mtadapt.load(export, gpus=int(on_gpu))

    def translate(lines: Sequence[str], _: int) -> list[str]:
        return translator.translate_document("\n".join(lines).encode()).content.decode().split("\n")

    return translate

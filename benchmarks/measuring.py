"""Timing commands, and pairing the times."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parent.parent
RESULTS = ROOT / "results"
PEERS = ROOT / "benchmarks" / "peers"
PEER_PYTHON = ROOT / ".peers" / "bin" / "python"


class Setup(NamedTuple):
    mirror: str | None
    rounds: int
    on_gpu: bool
    scratch: Path

    @property
    def device(self) -> str:
        return "gpu" if self.on_gpu else "cpu"


class Row(NamedTuple):
    stage: str
    ratio: float
    """The median of the peer's time over ours. Higher is better."""
    target: float
    lowest: float
    highest: float
    peak_mb: int
    agrees: bool
    details: str


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str


def rows_of(stage: str, setup: Setup) -> list[Row]:
    return list(import_module(f"benchmarks.{stage}").rows(setup))


def row(
    stage: str, ratios: Sequence[float], target: float, megabytes: float, agrees: bool, details: str
) -> Row:
    figures = (statistics.median(ratios), target, min(ratios), max(ratios))
    ratio, target, lowest, highest = (round(figure, 2) for figure in figures)
    return Row(stage, ratio, target, lowest, highest, round(megabytes), bool(agrees), details)


def run(*command: object, **options: Any) -> Run:
    words = list(map(str, command))
    with tempfile.TemporaryFile("w+", encoding="utf-8") as log:
        start = time.perf_counter()
        process = subprocess.Popen(words, stdout=log, stderr=log, **options)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        log.seek(0)
        output = log.read()
    if process.returncode:
        sys.exit(f"{output[-4000:]}\nThis failed: {' '.join(words)}")
    return Run(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output)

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
    model: str | None = None
    """The only pretrained model to measure."""
    sentence_model: str | None = None

    @property
    def device(self) -> str:
        return "gpu" if self.on_gpu else "cpu"


class Row(NamedTuple):
    stage: str
    ratio: float | None
    """The median of the peer's time over ours. None if there is no peer, or the two disagree."""
    target: float | None
    lowest: float | None
    highest: float | None
    peak_mb: int
    agrees: bool
    details: str
    peer_mb: int | None = None


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str


def rows_of(function: str, setup: Setup) -> list[Row]:
    module, _, name = function.partition(":")
    rows = []
    for measured in getattr(import_module(f"benchmarks.{module}"), name or "rows")(setup):
        print(f"{measured.stage}: ratio {measured.ratio}; {measured.details}", flush=True)
        rows.append(measured)
    return rows


def row(
    stage: str,
    ratios: Sequence[float],
    target: float | None,
    megabytes: float,
    agrees: bool,
    details: str,
    peer_megabytes: float | None = None,
) -> Row:
    """Two sides that disagree did different work, so their times are not compared."""
    ratio, lowest, highest = (
        round(figure(ratios), 2) if agrees and ratios else None
        for figure in (statistics.median, min, max)
    )
    peers = None if peer_megabytes is None else round(peer_megabytes)
    return Row(
        stage, ratio, target, lowest, highest, round(megabytes), bool(agrees), details, peers
    )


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

"""A process for each side. It lasts through the rounds, so that both sides run warmed up."""

import json
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context
from pathlib import Path
from typing import TypeVar

from benchmarks.measuring import PEER_PYTHON, PEERS

STOCK_FAIRSEQ = [PEER_PYTHON, PEERS / "stock_fairseq.py"]
Result = TypeVar("Result")
Fairseq = Callable[..., str]
"""Takes a tool's name and its arguments, and gives what it printed."""


class OwnProcess(ProcessPoolExecutor):
    def __init__(self) -> None:
        super().__init__(1, get_context("spawn"))

    def call(self, function: Callable[..., Result], *arguments: object) -> Result:
        return self.submit(function, *arguments).result()

    def peak_megabytes(self) -> float:
        # getrusage would start from the peak of the parent.
        (kilobytes,) = re.findall(r"VmHWM:\s*(\d+)", self.call(Path("/proc/self/status").read_text))
        return int(kilobytes) / 1024


def apart(function: Callable[..., Result], *arguments: object) -> tuple[Result, float]:
    """Call in a new process. Gives the result, and that process's peak memory in megabytes."""
    with OwnProcess() as process:
        return process.call(function, *arguments), process.peak_megabytes()


@contextmanager
def stock_fairseq() -> Iterator[Fairseq]:
    pipe, merged = subprocess.PIPE, subprocess.STDOUT
    with subprocess.Popen(STOCK_FAIRSEQ, stdin=pipe, stdout=pipe, stderr=merged, text=True) as peer:

        def run(*arguments: object) -> str:
            words, output = list(map(str, arguments)), ""
            print(json.dumps(words), file=peer.stdin, flush=True)
            for line in peer.stdout or ():
                if line == "\f\n":
                    return output
                output += line
            sys.exit(f"{output[-4000:]}\nThis failed: fairseq-{' '.join(words)}")

        yield run

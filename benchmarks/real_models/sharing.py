"""One server on one core, shared by a sentence, a long file, and learning from corrections.

Here the peer is the same sentence on an idle server, or the time that learning is allowed.
"""

import os
import socket
import statistics
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from random import Random
from threading import Event
from typing import Any
from urllib.parse import urlsplit

import polib
import requests
import yaml

from benchmarks.inputs import build
from benchmarks.measuring import Row, Setup, row
from benchmarks.real_models import inputs
from benchmarks.real_models.serving import EN_FR, peak_megabytes, running_server

FILE_LINES, SENTENCES, CORRECTIONS, DEV_PAIRS = 3000, 10, 20, 300
MOST_SLOWING, MOST_SECONDS = 5, 15
SECONDS_BETWEEN_SENTENCES = 1.0
STREAMS = ("messages", "abstracts")
CATALOGUE = Path("/usr/share/locale/fr/LC_MESSAGES/git.mo")


def rows(setup: Setup) -> Iterator[Row]:
    model = inputs.models(setup)[0]
    messages = _messages()
    asked = [source for source, _ in messages[:SENTENCES]]
    with _on_one_core(), running_server(_project(model, setup), setup) as (address, pid):
        lines = [source for source, _ in inputs.training_pairs(model, setup, FILE_LINES)]
        yield _beside_a_file(f"beside_file_{model.name}", address, pid, asked, lines, setup)
    count = CORRECTIONS * (setup.rounds + 1)
    streams = {
        "messages": messages[SENTENCES : SENTENCES + 2 * count],
        "abstracts": inputs.training_pairs(model, setup, 2 * count),
    }
    for name in STREAMS:
        project, pairs = _project(model, setup, name), streams[name]
        with _on_one_core(), running_server(project, setup) as (address, pid):
            yield _learning(f"learn_{name}_{model.name}", address, pid, asked, pairs, setup)


def _beside_a_file(
    stage: str, address: str, pid: int, asked: Sequence[str], lines: Sequence[str], setup: Setup
) -> Row:
    _timed(address, asked[0])
    alone = {text: _timed(address, text) for text in asked}
    ratios, seconds, agrees = [], [], True
    with _uploading(address, "\n".join(lines)) as upload:
        for text in [*asked] * setup.rounds:
            took, translation = _timed(address, text)
            ratios.append(alone[text][0] / took)
            seconds.append(took)
            agrees &= translation == alone[text][1]
            time.sleep(SECONDS_BETWEEN_SENTENCES)
        is_at_work = _is_unanswered(upload)
    details = (
        f"a sentence takes {statistics.median(took for took, _ in alone.values()):.2f} s alone, "
        f"and {statistics.median(seconds):.2f} s beside {len(lines):,} lines; "
        f"at worst {1 / min(ratios):.1f} times as long"
    )
    return row(stage, ratios, 1 / MOST_SLOWING, peak_megabytes(pid), agrees and is_at_work, details)


def _learning(
    stage: str, address: str, pid: int, asked: Sequence[str], pairs: inputs.Pairs, setup: Setup
) -> Row:
    """From the first correction until the model that answers has been through them all."""
    is_over, remaining, rounds = Event(), iter(pairs), []

    def translating() -> list[float]:
        seconds: list[float] = []
        while not is_over.wait(SECONDS_BETWEEN_SENTENCES) or not seconds:
            seconds.append(_timed(address, asked[len(seconds) % len(asked)])[0])
        return seconds

    with ThreadPoolExecutor(1) as client:
        sentences = client.submit(translating)
        try:
            for _ in range(setup.rounds + 1):
                start, taken = time.perf_counter(), 0
                while taken < CORRECTIONS:
                    source, target = next(remaining)
                    fields = {"q": source, "s": target, **EN_FR}
                    taken += requests.post(f"{address}/suggest", json=fields).ok
                while (progress := _progress(address))["pending"] and not _has_failed(progress):
                    time.sleep(0.1)
                rounds.append(time.perf_counter() - start)
        finally:
            is_over.set()
    (first, *later), seconds = rounds, sentences.result()
    details = (
        f"{CORRECTIONS} corrections take {statistics.median(later):.1f} s, and the first ones "
        f"{first:.1f} s; {len(seconds)} sentences meanwhile took {statistics.median(seconds):.2f} "
        f"s, and at worst {max(seconds):.2f} s. {progress['summary']}"
    )
    ratios = [MOST_SECONDS / took for took in later]
    return row(stage, ratios, 1, peak_megabytes(pid), not _has_failed(progress), details)


def _project(model: inputs.Model, setup: Setup, name: str = "file") -> list[str]:
    """The words that name a system with a dev set, and with a log and results of its own."""
    dev = inputs.written(inputs.dev_pairs(model, setup, DEV_PAIRS), setup.scratch / "dev")
    with_dev = {
        "corpora": {"dev": {"path": dev, "role": "dev"}},
        "systems": {"parent": {"dev": ["dev"]}},
    }
    plan, folder = inputs.plan_of(model, setup, with_dev), setup.scratch / name
    build(plan, [plan.models.model(plan.trained["parent"]), plan.corpora.with_sections("dev")])
    (folder / "results").mkdir(parents=True)
    (folder / "results" / "store").symlink_to(plan.results / "store")
    (folder / "config.yaml").write_text(yaml.safe_dump(inputs.config_of(model, setup, with_dev)))
    return ["parent", f"--directory={folder}"]


def _messages() -> inputs.Pairs:
    """Git's messages that have one line, and from 5 to 15 words."""
    pairs = [(entry.msgid, entry.msgstr) for entry in polib.mofile(str(CATALOGUE)) if entry.msgstr]
    short = [pair for pair in pairs if 5 <= len(pair[0].split()) <= 15 and "\n" not in pair[0]]
    return Random(0).sample(short, len(short))


def _timed(address: str, text: str) -> tuple[float, str]:
    start = time.perf_counter()
    answer = requests.post(f"{address}/translate", json={"q": text, **EN_FR}).json()
    return time.perf_counter() - start, answer["translatedText"]


def _progress(address: str) -> Any:
    return requests.post(f"{address}/page/progress", json=EN_FR).json()


def _has_failed(progress: Any) -> bool:
    return "cannot learn" in progress["summary"]


@contextmanager
def _uploading(address: str, text: str) -> Iterator[socket.socket]:
    """The file is abandoned at the end, as all of it would take a quarter of an hour."""
    request = requests.Request("POST", address, data=EN_FR, files={"file": ("a.txt", text)})
    prepared, place = request.prepare(), urlsplit(address)
    assert isinstance(prepared.body, bytes)
    headers = "".join(f"{name}: {value}\r\n" for name, value in prepared.headers.items())
    with socket.create_connection((place.hostname, place.port or 0)) as connection:
        opening = f"POST /translate_file HTTP/1.1\r\nHost: {place.netloc}\r\n{headers}\r\n"
        connection.sendall(opening.encode() + prepared.body)
        yield connection


def _is_unanswered(connection: socket.socket) -> bool:
    try:
        connection.recv(1, socket.MSG_DONTWAIT)
    except BlockingIOError:
        return True
    return False


@contextmanager
def _on_one_core() -> Iterator[None]:
    """The server, its learner and the clients inherit it."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)

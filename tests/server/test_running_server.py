"""`mtadapt serve` as a process, with a project's tiny models: changes around it, and its end.

MTADAPT_KILLS=50 makes the test of kills try more.
"""

import os
import random
import re
import shutil
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import pytest
import requests

from forked import run_mtadapt
from mtadapt.corpora.text import batched
from mtadapt.demo.grammar import Grammar
from projects import Project, wait_until

KILLS = int(os.environ.get("MTADAPT_KILLS", "2"))
EN_FR = {"source": "en", "target": "fr"}
BACK = {"back": {"direction": "fr-en", "train": ["notes"], "dev": ["tune"]}}


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("trained")).tiny(systems=BACK)
    project.make("models/mine/bundle.json", "models/back/bundle.json", "corpora/exam/lines.tsv")
    return project


@pytest.fixture
def project(project, trained):
    shutil.copytree(trained.folder, project.folder, symlinks=True, dirs_exist_ok=True)
    return project.configure(trained.config)


class Running:
    def __init__(self, process, log):
        self.process, self.log = process, log
        wait_until(lambda: "http://" in log.read_text() or process.poll() is not None)
        assert process.poll() is None, log.read_text()
        self.address = re.search(r"http://\S+", log.read_text())[0]

    def post(self, route, **fields):
        answer = requests.post(f"{self.address}/{route}", json=EN_FR | fields, timeout=240)
        assert answer.ok, answer.text
        return answer.json()

    def translate(self, q, **fields):
        return self.post("translate", q=q, **fields)["translatedText"]

    def pending(self):
        progress = self.post("page/progress")
        assert "cannot learn" not in progress["summary"], self.log.read_text()
        return progress["pending"]

    def children(self):
        lists = Path(f"/proc/{self.process.pid}/task").glob("*/children")
        found = []
        for path in lists:
            with suppress(OSError):
                found += map(int, path.read_text().split())
        return found


@contextmanager
def running(project, *words):
    command = [sys.executable, "-m", "mtadapt", "serve", *words, "--port=0", "--threads=1"]
    log = project / "server.log"
    with log.open("w") as file:
        process = subprocess.Popen(command, cwd=project.folder, stdout=file, stderr=file)
    try:
        yield Running(process, log)
    finally:
        process.kill()
        process.wait()
    assert "Traceback" not in log.read_text(), log.read_text()


def corrections():
    """Each has a number of its own, which only an exact match gets right."""
    grammar, numbers = Grammar("general"), count(1000)
    for document in count():
        for block in grammar.document(9, document).blocks:
            for sentence, number in zip(block.sentences, numbers, strict=False):
                yield tuple(f"{sentence[lang][:-1]} ({number})." for lang in ("en", "fr"))


def is_gone(pid):
    try:
        return "State:\tZ" in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return True


def saved_states(project):
    return [path.read_text() for path in project.folder.glob("results/learnt/*/learnt.json")]


def test_two_systems_for_one_direction_are_refused(project):
    project.export("mine", project / "export")
    printed = run_mtadapt(project, "serve", "mine", "back", "./export", "--port=0", fails=True)
    assert "'mine' and './export' both translate en-fr" in printed


def test_no_request_fails_while_all_around_the_server_changes(project):
    def asking():
        answers = 0
        while not is_over.wait(0.2):
            answers += isinstance(server.translate("The dose."), str)
        return answers

    (source, target), is_over = next(corrections()), threading.Event()
    project.write("memory.tsv", "fr\ten\nUne dose.\tA dose.\n")
    with (
        running(project, "mine", "back", "--memory=memory.tsv") as server,
        ThreadPoolExecutor(1) as client,
    ):
        answers = client.submit(asking)
        try:
            assert server.translate("Une dose.", source="fr", target="en") == "A dose."
            project.write("memory.tsv", "fr\ten\nUne prise.\tA dose.\n")
            assert server.translate("A dose.") == "Une prise."

            before = server.translate("The doctor reads the report.")
            project.configure(systems={"mine": {"training": {"seed": 7}}})
            wait_until(lambda: "has not been trained" in server.log.read_text())
            assert server.translate("The doctor reads the report.") == before
            project.build("models/mine/bundle.json")
            wait_until(lambda: "new version is served" in server.log.read_text())
            project.write("text.txt", "The doctor reads the report.")
            run_mtadapt(project, "translate", "mine", "text.txt", "-o", "text.fr.txt")
            after = (project / "text.fr.txt").read_text()
            assert server.translate("The doctor reads the report.") == after != before

            project.write("reviewed.tsv", f"en\tfr\n{source}\t{target}\n")
            run_mtadapt(project, "learn", "mine", "reviewed.tsv")
            assert server.translate(source) == target
            wait_until(lambda: not server.pending())
        finally:
            is_over.set()
        assert answers.result()


def test_an_export_that_takes_another_s_place_is_served_once_it_is_whole(project):
    project.export("mine", project / "first")
    project.write("terms.csv", "en,fr\ndose,posologie\n")
    project.configure(systems={"mine": {"decode": {"glossary": "terms.csv"}}})
    project.export("mine", project / "second")
    (project / "current").symlink_to("first")
    glossary = project / "second/glossary.tmx"
    with running(project, "./current") as server:
        glossary.rename(project / "away")
        (project / "next").symlink_to("second")
        (project / "next").replace(project / "current")
        wait_until(lambda: "There is no glossary" in server.log.read_text())
        assert "posologie" not in server.translate("The dose.").lower()
        (project / "away").rename(glossary)
        wait_until(lambda: "posologie" in server.translate("The dose.").lower())


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_ends_it_though_its_learner_never_would(project, stop):
    source, target = next(corrections())
    with running(project, "mine") as server:
        server.post("suggest", q=source, s=target)
        # One is the learner, and the other tracks its resources.
        wait_until(lambda: len(server.children()) == 2)
        learner = max(server.children(), key=lambda pid: "spawn_main" in _command_of(pid))
        os.kill(learner, signal.SIGSTOP)
        server.process.send_signal(stop)
        assert server.process.wait(240) == -stop and is_gone(learner)


def _command_of(pid):
    return Path(f"/proc/{pid}/cmdline").read_text()


def test_no_acknowledged_correction_is_lost_to_a_kill(project):
    """Each kill comes while a client teaches, and after this server's learner has saved a step."""
    chance, stream, acknowledged = random.Random(0), corrections(), {}

    def teach(pause):
        with suppress(requests.ConnectionError, requests.exceptions.ChunkedEncodingError):
            for source, target in stream:
                server.post("suggest", q=source, s=target)
                acknowledged[source] = target
                if pause is None:
                    return
                time.sleep(pause)

    def require_all_held():
        for sources in batched(acknowledged, 100):
            assert server.translate(list(sources)) == [acknowledged[each] for each in sources]

    unlearnt = []
    for _ in range(KILLS):
        with ThreadPoolExecutor(1) as client, running(project, "mine") as server:
            unlearnt.append(server.pending())
            require_all_held()
            before = saved_states(project)
            teach(pause=None)
            wait_until(lambda: not server.pending() and saved_states(project) != before)  # noqa: B023
            teaching = client.submit(teach, chance.choice((0, 0.1, 0.3)))
            time.sleep(chance.uniform(0.2, 1.2))
            children = server.children()
            # As a failing machine would, half of the kills take the learner too.
            for pid in [server.process.pid, *children * chance.randrange(2)]:
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            teaching.result()
            wait_until(lambda: all(map(is_gone, children)))  # noqa: B023
    with running(project, "mine") as server:
        unlearnt.append(server.pending())
        require_all_held()
        wait_until(lambda: not server.pending())
        print(f"{len(acknowledged)} were acknowledged. {server.post('page/progress')['summary']}")
        print(f"Each kill left this many to learn: {unlearnt[1:]}")
    assert len(acknowledged) >= KILLS
    run_mtadapt(project, "verify")

"""Exports that the tests of sentences, documents and the server share."""

import fcntl
import os
import re
import subprocess
import sys
from contextlib import contextmanager

import pytest

import mtadapt
from projects import OFFLINE, Project, wait_until


@pytest.fixture(scope="session")
def t5_export(tmp_path_factory, worker_id):
    """The published t5-small as it is. The tests' workers share one copy."""
    base = tmp_path_factory.getbasetemp()
    folder = (base if worker_id == "master" else base.parent) / "t5_export"
    with folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            system = {"direction": "en-fr", "pretrained": "google-t5/t5-small"}
            project = Project(tmp_path_factory.mktemp("t5"))
            project.configure(OFFLINE, systems={"t5": system}).build("models/t5/bundle.json")
            project.export("t5", folder)
    return folder


@pytest.fixture(scope="session")
def t5(t5_export):
    return mtadapt.load(t5_export)


@pytest.fixture(scope="session")
def babbler_export(tmp_path_factory):
    """A model that has learnt nothing, so that it keeps no tag, placeholder or term by itself."""
    project = Project(tmp_path_factory.mktemp("babbler")).tiny()
    project.build("models/mine/bundle.json")
    project.export("mine", project / "export")
    return project / "export"


@pytest.fixture(scope="session")
def babbler(babbler_export):
    return mtadapt.load(babbler_export)


@contextmanager
def serving(export, log, *options, **variables):
    """From the export's own copy of the code."""
    command = [sys.executable, "-m", "mtadapt", "serve", ".", "--port=0", "--threads=1", *options]
    with log.open("w") as file:
        server = subprocess.Popen(
            command, cwd=export, stdout=file, stderr=file, env=os.environ | variables
        )
    try:
        wait_until(lambda: "http://" in log.read_text() or server.poll() is not None)
        yield re.search(r"http://127\.0\.0\.1:\d+", log.read_text())[0]
    finally:
        server.terminate()
        server.wait()

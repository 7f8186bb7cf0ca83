"""An endpoint against a real server on loopback: `transformers serve`, with a small real model."""

import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from huggingface_hub import snapshot_download

from projects import OFFLINE

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
PAIRS = {
    "notes": ('could not open file "%s"', "n'a pas pu ouvrir le fichier « %s »"),
    "exam": ('could not open this file "%s"', "n'a pas pu ouvrir ce fichier « %s »"),
}


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = snapshot_download(MODEL, allow_patterns=["*.json", "model.safetensors"])
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    command = [Path(sys.executable).with_name("transformers"), "serve", folder, "--device", "cpu"]
    command += ["--dtype", "float32", "--host", "127.0.0.1", "--port", str(port)]
    log = tmp_path_factory.mktemp("server") / "log"
    with log.open("w") as file, subprocess.Popen(command, stdout=file, stderr=file) as process:
        try:
            while not is_listening(port):
                assert process.poll() is None, log.read_text()
                time.sleep(0.2)
            yield {"url": f"http://127.0.0.1:{port}/v1", "model": folder, "timeout": 600}
        finally:
            process.kill()


@pytest.mark.parametrize("prompt", ["plain", "chat"])
def test_a_real_server_follows_a_match(project, server, prompt):
    corpora = {name: {"path": f"{name}.tsv", "langs": ["en", "fr"]} for name in PAIRS}
    corpora["exam"]["role"] = "test"
    for name, pair in PAIRS.items():
        project.write(f"{name}.tsv", "\t".join(pair) + "\n")
    system = {"endpoint": server | {"prompt": prompt}, "priming": {"store": ["notes"]}}
    project.configure(OFFLINE, direction="en-fr", corpora=corpora, systems={"remote": system})
    translation = project.build("translations/remote/exam.txt")
    (line,) = translation.read_text().splitlines()
    assert "pu ouvrir" in line and line.count("%s") == 1
    counts = project.json(translation.with_suffix(".json"))
    assert counts["prompt_tokens"] > 30 and counts["answer_tokens"] > 5

"""Names, commits, mirrors and folders, against a stand-in for the Hub on this machine."""

import hashlib
import json
import os
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file

from mtadapt.errors import UserError
from mtadapt.installation import CLUSTER_VARIABLE
from mtadapt.plan.targets import resolve
from mtadapt.store.artefacts import with_upstream

FIRST, SECOND = "a" * 40, "b" * 40


class Hub(ThreadingHTTPServer):
    """Has the model `maker/tiny`, and the gated `maker/gated`."""

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Answer)
        files = {path.name: path.read_bytes() for path in folder.iterdir()}
        files |= {"modeling.py": b"raise SystemExit", "tf_model.h5": b"large"}
        self.commits = {FIRST: files, SECOND: files | {"model.safetensors": b"changed"}}
        self.main, self.served = FIRST, []


class Answer(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, path = self.server, urlsplit(self.path).path
        _, name, action, revision, *file = [
            *path.removeprefix("/api/models").split("/")[1:],
            *[""] * 4,
        ]
        commit = hub.main if revision in ("", "main") else revision
        if name != "tiny":
            return self.send(
                401, {"X-Error-Code": "GatedRepo" if name == "gated" else "RepoNotFound"}
            )
        if not (files := hub.commits.get(commit)):
            return self.send(404, {"X-Error-Code": "RevisionNotFound"})
        oids = {file: hashlib.sha1(content).hexdigest() for file, content in files.items()}
        if action == "resolve":
            hub.served.append(file := "/".join(filter(None, file)))
            return self.send(200, {"X-Repo-Commit": commit, "ETag": f'"{oids[file]}"'}, files[file])
        tree = [
            {"type": "file", "path": file, "size": len(files[file]), "oid": oids[file]}
            for file in files
        ]
        about = {
            "id": "maker/tiny",
            "sha": commit,
            "siblings": [{"rfilename": file} for file in files],
        }
        return self.send(200, {}, json.dumps(tree if action == "tree" else about).encode())

    do_HEAD = do_GET

    def send(self, status, headers, body=b""):
        self.send_response(status)
        for header in (headers | {"Content-Length": len(body)}).items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body if self.command == "GET" else b"")

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tiny_model):
    with Hub(tiny_model("t5")) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def name_it(project, name, **keys):
    return project.tiny(systems={"stock": {"direction": "en-fr", "pretrained": name}}, **keys)


def fetch(project, hub, fails=False, fetched=None):
    """As the rule runs it, with a cache of its own. Returns its folder, and what it printed."""
    plan = project.plan()
    plan.store.write_spec(fetched := fetched or plan.pretrained.files(plan.trained["stock"]))
    shutil.rmtree(project / "cache", ignore_errors=True)
    environment = {k: v for k, v in os.environ.items() if not k.startswith("HF_")} | {
        "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
        "HF_HOME": str(project / "cache"),
        "HF_HUB_DISABLE_TELEMETRY": "1",
        "NO_PROXY": "127.0.0.1",
    }
    arguments = ("step", str(fetched.manifest), "--log", "fetch.log")
    return fetched.folder, project.mtadapt(*arguments, env=environment, fails=fails)


def key(project):
    return resolve(project.plan(), "models/stock/bundle.json").file.artefact.key


def test_a_name_keeps_its_first_commit_and_brings_no_code(project, hub):
    folder, _ = fetch(name_it(project, "maker/tiny"), hub)
    about = {"name": "maker/tiny", "commit": FIRST, "licence": "cc-by-4.0"}
    assert project.json(folder / "model.json").items() >= about.items()
    assert "model.safetensors" in hub.served
    assert not {"modeling.py", "tf_model.h5"} & set(hub.served)
    before, hub.main = key(project), SECOND
    shutil.rmtree(folder)
    fetch(project, hub)
    assert (folder / "files/model.safetensors").read_bytes() == hub.commits[FIRST][
        "model.safetensors"
    ]
    assert key(project) == key(name_it(project, f"maker/tiny@{FIRST}")) == before
    assert key(name_it(project, f"maker/tiny@{SECOND}")) != before
    assert (fetch(project, hub)[0] / "files/model.safetensors").read_bytes() == b"changed"


def test_a_commit_that_was_named_first_keeps_its_key(project, hub):
    fetch(name_it(project, f"maker/tiny@{FIRST}"), hub)
    before = key(project)
    fetch(name_it(project, "maker/tiny"), hub)
    assert key(name_it(project, f"maker/tiny@{FIRST}")) == before


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("maker/tinny", "the Hub has no model of that name"),
        ("maker/gated", "maker/gated is gated. Accept its terms"),
        ("maker/tiny@cafe123", "maker/tiny has no commit 'cafe123'"),
    ],
)
def test_a_name_that_the_hub_refuses_gets_a_plain_message(project, hub, name, message):
    assert message in fetch(name_it(project, name), hub, fails=True)[1]


def test_an_encoder_is_refused_before_its_weights_come(project, hub):
    hub.commits[FIRST]["config.json"] = b'{"model_type": "bert"}'
    assert "another kind" in fetch(name_it(project, "maker/tiny"), hub, fails=True)[1]
    assert set(hub.served) == {"config.json"}


def test_a_model_too_large_for_the_machine_is_refused_unfetched(project, hub, monkeypatch):
    sizes = {"hidden_size": 65536, "intermediate_size": 262144, "num_hidden_layers": 100}
    config = {"model_type": "llama", "architectures": ["LlamaForCausalLM"], **sizes}
    hub.commits[FIRST]["config.json"] = json.dumps(config).encode()
    said = fetch(name_it(project, "maker/tiny"), hub, fails=True)[1]
    assert "6876.2 billion weights, and needs 13754 GB of memory" in said
    assert set(hub.served) == {"config.json"}
    # A login node only fetches.
    monkeypatch.setenv(CLUSTER_VARIABLE, "1")
    fetch(project, hub)


def test_without_a_network_only_a_mirror_serves(project, hub, tiny_model):
    fetch(name_it(project, "maker/tiny"), hub)
    shutil.move(project / "cache/hub", project / "cached")
    shutil.copytree(tiny_model("t5"), project / "plain/maker/tiny")
    hub.shutdown()
    hub.server_close()
    shutil.rmtree(project / "results")
    assert "the Hugging Face Hub cannot be reached" in fetch(project, hub, fails=True)[1]
    for mirror, commit in (("cached", FIRST), ("plain", None)):
        shutil.rmtree(project / "results")
        folder, _ = fetch(project.configure(mirror=mirror), hub)
        assert project.json(folder / "model.json")["commit"] == commit
    shutil.rmtree(folder)
    project.write("plain/maker/tiny/model.safetensors", "other weights")
    assert "differs from the file of maker/tiny" in fetch(project, hub, fails=True)[1]


def test_a_short_commit_is_found_in_a_mirror_that_is_a_cache(project, tiny_model):
    shutil.copytree(tiny_model("t5"), project / f"cached/models--maker--tiny/snapshots/{FIRST}")
    name_it(project, f"maker/tiny@{FIRST[:7]}", mirror="cached")
    bundle = project.manifest("stock")
    assert bundle["pretrained"]["commit"] == FIRST


def test_comet_brings_its_checkpoint_and_no_weights_of_its_encoder(project, hub):
    of_comet = {"hparams.yaml": b"pretrained_model: owner/tiny", "checkpoints/model.ckpt": b"1"}
    project.tiny(
        metrics={"comet": {"comet": "maker/tiny"}}, tables={"mine": {"metrics": ["comet"]}}
    )
    behind = with_upstream([project.plan().table("mine")])
    (fetched,) = (artefact for artefact in behind if artefact.stage.name == "fetch_comet")
    assert "is no whole COMET model" in fetch(project, hub, True, fetched)[1]
    hub.commits[FIRST] |= of_comet
    fetch(project, hub, fetched=fetched)
    assert fetched.result()["encoders"] == {"owner/tiny": FIRST}
    assert (fetched.folder / "encoders/owner/tiny/tokenizer.json").exists()
    assert "model.safetensors" not in hub.served
    hub.commits[SECOND] |= of_comet | {"checkpoints/model.ckpt": b"2"}
    hub.main = SECOND
    shutil.rmtree(fetched.folder)
    fetch(project, hub, fetched=fetched)
    assert (fetched.folder / "files/checkpoints/model.ckpt").read_bytes() == b"1"


def test_a_folder_is_known_by_its_content(project, adopting):
    before = key(adopting(project))
    (project / "model").rename(project / "moved")
    project.write("moved/README.md", "---\nlicense: [\n---\n")
    assert key(name_it(project, "moved")) == before
    assert project.manifest("stock")["pretrained"]["licence"] is None
    project.write("moved/model.safetensors", "other weights")
    assert key(project) != before


class Payload:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return shutil.copyfile, (__file__, self.path)


def test_pickled_weights_are_read_but_their_code_never_runs(project, adopting):
    expected = project.lines(adopting(project).build("translations/stock/exam.txt"))
    weights = load_file(project / "model/model.safetensors")
    torch.save(weights, project / "model/pytorch_model.bin")
    (project / "model/model.safetensors").unlink()
    assert project.lines(project.build("translations/stock/exam.txt")) == expected
    torch.save(weights | {"x": Payload(str(project / "ran"))}, project / "model/pytorch_model.bin")
    with pytest.raises(UserError, match="hold more than tensors"):
        project.build("models/stock/bundle.json")
    assert not (project / "ran").exists()


def test_a_models_own_code_never_runs(project, adopting, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    config = adopting(project).json("model/config.json")
    config["auto_map"] = dict.fromkeys(["AutoConfig", "AutoModelForSeq2SeqLM"], "own.Model")
    config["attn_implementation"] = config["_attn_implementation_internal"] = "maker/kernel"
    project.write("model/config.json", json.dumps(config))
    project.write("model/own.py", f"open({str(project / 'ran')!r}, 'w')")
    assert all(project.lines(project.build("translations/stock/exam.txt")))
    assert not (project / "ran").exists()


def only_the_encoder(folder):
    weights = load_file(folder / "model.safetensors")
    kept = {name: weight.clone() for name, weight in weights.items() if "decoder" not in name}
    save_file(kept, folder / "model.safetensors")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: (folder / "config.json").unlink(), "model has no config.json"),
        (lambda folder: (folder / "model.safetensors").unlink(), "has neither model.safetensors"),
        (
            lambda folder: (folder / "model.safetensors").write_text("version"),
            "weights of model cannot",
        ),
        (lambda folder: [path.unlink() for path in folder.glob("token*")], "has no tokeniser"),
        (lambda folder: transformers.BertConfig().save_pretrained(folder), "another kind"),
        (shutil.rmtree, "'./model' is neither a folder"),
        (only_the_encoder, r"lacks \d+ of its weights"),
    ],
)
def test_a_folder_that_is_no_whole_model_is_refused(project, adopting, damage, message):
    damage(adopting(project) / "model")
    with pytest.raises(UserError, match=message):
        project.build("models/tuned/bundle.json")
    assert not list(project.folder.glob("results/store/train/*/checkpoints"))

import hashlib
import shutil
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from mtadapt.corpora.reading.fetch import fetch
from mtadapt.errors import UserError

CONTENT = b"yes\toui\n"
CHECKSUM = hashlib.sha256(CONTENT).hexdigest()
REQUESTS = Counter()


class Handler(BaseHTTPRequestHandler):
    """Each folder of an address names a fault."""

    def do_GET(self):
        REQUESTS[self.path] += 1
        is_first = REQUESTS[self.path] == 1
        if "missing" in self.path or "down" in self.path or ("busy" in self.path and is_first):
            self.send_error(404 if "missing" in self.path else 503)
            return
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        body = CONTENT[start:] * (2 if "changed" in self.path and not is_first else 1)
        self.send_response(206 if start else 200)
        if "unsized" not in self.path:
            self.send_header("Content-Length", len(body))
        if "resumable" in self.path:
            self.send_header("ETag", '"1"')
        self.end_headers()
        self.wfile.write(body[:1] if "cut" in self.path else body)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def address():
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(autouse=True)
def _no_pauses(monkeypatch):
    monkeypatch.setattr("mtadapt.corpora.reading.fetch.SECONDS_BEFORE_RETRIES", (0, 0, 0))


def test_a_downloaded_corpus_is_imported(project, address):
    corpus = {"url": f"{address}/a%20b.tsv", "sha256": CHECKSUM, "langs": ["en", "fr"]}
    project.configure(data="none", corpora={"text": corpus})
    project.snakemake("results/corpora/text/imported.fr")
    assert project.lines("results/corpora/text/imported.fr") == ["oui"]


@pytest.mark.parametrize(
    ("path", "checksum", "message", "requests"),
    [
        ("a.tsv", "0" * 64, f"has the checksum {CHECKSUM}", 1),
        ("missing/b.tsv", CHECKSUM, "HTTP 404.*`mirror:`", 1),
        ("down/a.tsv", CHECKSUM, "HTTP 503", 4),
        ("cut/a.tsv", None, "could not be downloaded", 4),
        ("cut/unsized/a.tsv", None, "without a length", 1),
        ("cut/unsized/b.tsv", CHECKSUM, "has the checksum", 1),
    ],
)
def test_a_bad_download_leaves_nothing(tmp_path, address, path, checksum, message, requests):
    with pytest.raises(UserError, match=message):
        fetch(f"{address}/{path}", checksum, None, tmp_path / "a.tsv")
    assert not list(tmp_path.iterdir())
    assert REQUESTS[f"/{path}"] == requests


@pytest.mark.parametrize(("path", "requests"), [("busy", 2), ("cut/resumable", len(CONTENT))])
def test_a_download_outlasts_passing_faults(tmp_path, address, path, requests):
    assert fetch(f"{address}/{path}/a.tsv", None, None, tmp_path / "a.tsv") == CHECKSUM
    assert (tmp_path / "a.tsv").read_bytes() == CONTENT
    assert REQUESTS[f"/{path}/a.tsv"] == requests


def test_a_file_is_held_to_the_checksum_of_its_first_download(project, address):
    corpus = {"url": f"{address}/changed/a.tsv", "langs": ["en", "fr"]}
    project.configure(data="none", corpora={"text": corpus}).segments("text")
    (record,) = project.folder.glob("results/store/checksums/*.json")
    assert project.json(record)["sha256"] == CHECKSUM
    shutil.rmtree(project / "results/store/download")
    with pytest.raises(UserError, match=f"has changed: its checksum was {CHECKSUM}"):
        project.segments("text")


def test_the_mirror_is_searched_first_and_by_checksum(tmp_path, address):
    for folder, content in (("a", b"a namesake"), ("b", CONTENT)):
        (tmp_path / "mirror" / folder).mkdir(parents=True)
        (tmp_path / "mirror" / folder / "a.tsv").write_bytes(content)
    url, mirror = f"{address}/missing/a.tsv", tmp_path / "mirror"
    fetch(url, CHECKSUM, mirror, tmp_path / "a.tsv")
    assert (tmp_path / "a.tsv").read_bytes() == CONTENT
    with pytest.raises(UserError, match=r"mirror/a/a\.tsv has the checksum"):
        fetch(url, "0" * 64, mirror, tmp_path / "a.tsv")
    with pytest.raises(UserError, match="several different files"):
        fetch(url, None, mirror, tmp_path / "a.tsv")


def test_a_mirrors_folders_tell_namesakes_without_checksums_apart(project, address):
    corpora = {
        name: {"url": f"{address}/missing/{name}/v1/pairs.tsv", "langs": ["en", "fr"]}
        for name in ("books", "news", "wiki")
    }
    project.configure(data="none", mirror="mirror", corpora=corpora)
    for name in ("books", "news"):
        project.write(f"mirror/{name}/pairs.tsv", f"Of {name}\tDes {name}\n")
    for name in ("books", "news"):
        assert project.lines(project.build(f"corpora/{name}/imported.en")) == [f"Of {name}"]
    with pytest.raises(UserError, match=r"put missing/wiki/v1/pairs\.tsv in a folder"):
        project.build("corpora/wiki/imported.en")

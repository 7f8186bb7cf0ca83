import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from mtadapt.corpora.fetch import fetch
from mtadapt.errors import UserError

CONTENT = b"yes\toui\n"
CHECKSUM = hashlib.sha256(CONTENT).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if "missing" in self.path:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", len(CONTENT) + ("cut" in self.path))
        self.end_headers()
        self.wfile.write(CONTENT)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def address():
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_downloaded_corpus_is_imported(project, address):
    corpus = {"url": f"{address}/a%20b.tsv", "sha256": CHECKSUM, "langs": ["en", "fr"]}
    project.configure(data="none", corpora={"text": corpus})
    project.snakemake("results/corpora/text/imported.fr")
    assert project.lines("results/corpora/text/imported.fr") == ["oui"]


@pytest.mark.parametrize(
    ("path", "checksum", "message"),
    [
        ("a.tsv", "0" * 64, f"has the checksum {CHECKSUM}"),
        ("missing/a.tsv", CHECKSUM, "HTTP 404.*`mirror:`"),
        ("cut/a.tsv", None, "could not be downloaded"),
    ],
)
def test_a_bad_download_leaves_nothing(tmp_path, address, path, checksum, message):
    with pytest.raises(UserError, match=message):
        fetch(f"{address}/{path}", checksum, None, tmp_path / "a.tsv")
    assert not list(tmp_path.iterdir())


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

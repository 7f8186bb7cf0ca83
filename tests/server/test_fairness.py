"""Who waits for whom. A model that halts at a barrier stands in for a slow one."""

import io
import json
import socket
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
import requests

from mtadapt.documents.formats import names
from mtadapt.server import limits
from mtadapt.server.batching import CHARACTERS_A_TURN, Lane
from projects import wait_until
from served import StandInSystem, served

EN_FR = {"source": "en", "target": "fr"}
HEADERS = b"POST /translate HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"


class Halting:
    """A model that copies, and halts at a sentence with `Slow` until it is let go."""

    def __init__(self):
        self.seen, self.has_halted, self.may_go = [], threading.Event(), threading.Event()

    def __call__(self, text):
        if "Slow" in text:
            self.has_halted.set()
            assert self.may_go.wait(240)
        self.seen.append(text)
        return text


@pytest.fixture
def model():
    return Halting()


@pytest.fixture
def clients():
    with ThreadPoolExecutor(8) as pool:
        yield pool


@pytest.fixture
def server(tmp_path, model, clients):
    with served(StandInSystem(tmp_path, model)) as running:
        yield running
        model.may_go.set()


def lines(word, count):
    return "".join(f"{word} line {1000 + number} is here.\n" for number in range(count))


def ask(server, q="A sentence.", **fields):
    return requests.post(
        f"{server.address}/translate", json={"q": q, **EN_FR, **fields}, timeout=240
    )


def upload(server, content, name="a.txt"):
    files = {"file": (name, content)}
    return requests.post(f"{server.address}/translate_file", EN_FR, files=files, timeout=240)


def connected(server, sent):
    client = socket.create_connection(("127.0.0.1", server.port), timeout=240)
    client.sendall(sent)
    return client


def slow_lane(server):
    return server.service.directions[0]._files.lane


@pytest.mark.parametrize(
    "send",
    [
        lambda server: upload(server, lines("Slow", 400)),
        lambda server: ask(server, lines("Slow", 400)),
        lambda server: ask(server, lines("Slow", limits.MOST_TEXTS).splitlines()),
    ],
    ids=["a file", "a long text", "many texts"],
)
def test_a_sentence_waits_for_no_long_request(server, model, clients, send):
    long = clients.submit(send, server)
    assert model.has_halted.wait(240)
    assert ask(server).json()["translatedText"] == "A sentence."
    assert model.seen == ["A sentence."] and not long.done()
    model.may_go.set()
    assert long.result().ok


def test_a_short_file_waits_for_one_turn_of_a_long_one(server, model, clients):
    long = clients.submit(upload, server, lines("Slow", 600))
    assert model.has_halted.wait(240)
    short = clients.submit(upload, server, "A short file.")
    wait_until(lambda: len(slow_lane(server)))
    model.may_go.set()
    link = long.result().json()["translatedFileUrl"]
    assert short.result().ok and requests.get(link, timeout=240).text == lines("Slow", 600)
    before = model.seen[: model.seen.index("A short file.")]
    assert 0 < sum(map(len, before)) <= CHARACTERS_A_TURN


def test_abandoned_work_stops_after_its_turn(server, model):
    body = json.dumps({"q": lines("Slow", 600), **EN_FR}).encode()
    with connected(server, HEADERS + b"Content-Length: %d\r\n\r\n" % len(body) + body):
        assert model.has_halted.wait(240)
    wait_until(lambda: not server._gate._visits)
    model.may_go.set()
    # Had it gone on, it would take turns with this one.
    assert upload(server, lines("Later", 600)).ok
    assert sum(len(text) for text in model.seen if "Slow" in text) <= CHARACTERS_A_TURN


def test_a_request_that_outlasts_the_stop_is_told_so(server, model, clients, monkeypatch):
    monkeypatch.setattr(limits, "SECONDS_TO_FINISH", 0)
    long = clients.submit(upload, server, lines("Slow", 400))
    assert model.has_halted.wait(240)
    server.should_exit = True
    assert long.result().status_code == 503 and "is stopping" in long.result().json()["error"]


def test_waiting_requests_share_a_turn_but_not_a_failure_or_a_model(clients):
    turns, may_go, wanted = [], threading.Event(), threading.Event()

    def inverse(sentences):
        turns.append([sentence.text for sentence in sentences])
        assert may_go.wait(240)
        return [10 // int(sentence.text) for sentence in sentences]

    def submit(text, model=inverse):
        return clients.submit(lane.translate, model, wanted, [SimpleNamespace(text=text)])

    lane = Lane(CHARACTERS_A_TURN)
    results = [submit("1")]
    wait_until(lambda: turns)
    for turn in (("2",), ("0",), ("5",), ("7", lambda sentences: ["of a newer model"])):
        results.append(submit(*turn))
        wait_until(lambda: len(lane) == len(results) - 1)
    may_go.set()
    answers = [
        type(result.exception()) if result.exception() else result.result() for result in results
    ]
    assert answers == [[10], [5], ZeroDivisionError, [2], ["of a newer model"]]
    assert turns[:2] == [["1"], ["2", "0", "5"]]


def test_clients_without_the_key_take_no_places(tmp_path):
    with served(StandInSystem(tmp_path), key="sesame") as server, ExitStack() as strangers:
        for _ in range(limits.MOST_REQUESTS + 1):
            strangers.enter_context(connected(server, HEADERS + b"Content-Length: 9\r\n\r\n{"))
        wait_until(lambda: len(server._gate._visits) > limits.MOST_REQUESTS)
        assert ask(server, api_key="sesame ").ok and ask(server).status_code == 403
        # Its body is not waited for.
        wrong = HEADERS.replace(b"/translate", b"/translate?api_key=no")
        with connected(server, wrong + b"Content-Length: 9\r\n\r\n") as stranger:
            assert stranger.recv(12) == b"HTTP/1.1 403"


def test_the_largest_upload_without_a_key_makes_room(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MOST_BYTES_BEFORE_A_KEY", 1000)
    start = HEADERS + b"Content-Length: 5000\r\n\r\n" + b" " * 990
    with served(StandInSystem(tmp_path), key="sesame") as server, connected(server, start) as hog:
        wait_until(lambda: sum(visit.received for visit in list(server._gate._visits)) == 990)
        assert ask(server, api_key="sesame").ok
        assert hog.recv(12) == b"HTTP/1.1 429"


@pytest.mark.parametrize(
    ("sent", "answer"),
    [
        (b"", b""),
        (HEADERS, b""),
        (HEADERS + b"Content-Length: 9\r\n\r\n{", b"HTTP/1.1 408"),
        (b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n" + HEADERS, b"HTTP/1.1 200"),
    ],
)
def test_a_request_that_never_arrives_loses_its_connection(server, monkeypatch, sent, answer):
    monkeypatch.setattr(limits, "SECONDS_TO_SEND", 1)
    server.config.timeout_keep_alive = 1000
    with connected(server, sent) as client, client.makefile("rb") as received:
        assert received.read()[:12] == answer


def word_file(paragraph):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", paragraph)
    return packed.getvalue()


SEGMENTS = {
    "a.txt": "A dose.\n\n",
    "a.md": "A dose.\n\n",
    "a.srt": "1\n00:00:01,000 --> 00:00:02,000\nA dose.\n\n",
    "a.html": "<p>A dose.</p>",
    "a.po": 'msgid "A dose."\nmsgstr ""\n\n',
    "a.xlf": "<source>A dose.</source><target/>",
    "a.docx": "<w:p><w:r><w:t>A dose.</w:t></w:r></w:p>",
}


def test_a_file_that_is_far_too_long_is_refused_unparsed(server, monkeypatch):
    assert set(map(names.format_of, SEGMENTS)) == set(names.BY_SUFFIX.values())
    monkeypatch.setattr(names, "Document", None)
    for name, segment in SEGMENTS.items():
        text = segment * (limits.MOST_PARTS // 2 + 1)
        for content in (text.encode(), text.encode("utf-16")):
            answer = upload(server, word_file(text) if name == "a.docx" else content, name)
            assert answer.status_code == 400 and f"{name} has over 100,000" in answer.text

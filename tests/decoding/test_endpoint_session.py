import socket
import time

import pytest

from mtadapt.config.schema.endpoints import Endpoint
from mtadapt.decoding.endpoint import client
from mtadapt.decoding.endpoint.session import Session, Usage
from mtadapt.errors import UserError
from served_models import Response, completion, failure, serving

KEY = "sk-very-secret"


@pytest.fixture
def mock(monkeypatch):
    monkeypatch.setattr(client, "FIRST_PAUSE", 0.001)
    monkeypatch.setenv("TEST_KEY", KEY)
    with serving() as server:
        yield server


def session(mock, folder=None, **keys):
    return Session(Endpoint(**{"url": mock.url, "model": "m", "at_once": 1} | keys), folder)


def ask(session, *texts):
    requests = [{"messages": [{"role": "user", "content": text}]} for text in texts]
    return [reply.text for reply in session.replies(requests)]


def test_passing_failures_are_tried_again(mock):
    broken_off = completion("half")._replace(missing_bytes=9)
    mock.script = [failure(429), failure(500), failure(503), broken_off]
    mock.script += [Response(body="<html>"), Response(body='{"choices": []}')]
    asking = session(mock)
    assert ask(asking, "a") == ["A"] and len(mock.requests) == 7
    assert asking.usage == Usage(requests=1, prompt_tokens=30, answer_tokens=7)


def test_a_silent_server_is_tried_again_and_then_given_up(mock):
    mock.answer = lambda _: None
    with pytest.raises(UserError, match=r"no answer within 0\.2 s, in the last of 2 tries"):
        ask(session(mock, timeout=0.2, tries=2), "a")


def test_the_pause_that_a_server_asks_for_is_kept(mock):
    mock.script = [failure(429, Retry_After="1")]
    assert ask(session(mock), "a") == ["A"]
    assert mock.times[1] - mock.times[0] >= 1


def test_the_jobs_of_a_project_share_a_rate_limit(mock, tmp_path):
    start = time.time()
    for texts in ("ab", "c", "d"):
        ask(session(mock, tmp_path, requests_per_minute=300, at_once=4), *texts)
    assert max(mock.times) - start >= 3 * 0.2


@pytest.mark.parametrize(
    ("response", "message"),
    [
        (failure(401, f"Wrong key {KEY[:9]}***"), r"refused the key \(401\)\. Check \$TEST_KEY"),
        (failure(400, f"Bad field in Bearer {KEY}"), r"answered 400 \(Bad field in Bearer …\)"),
        (failure(404, "No such model"), "Check `model`"),
        (failure(429, "insufficient_quota"), "insufficient_quota"),
        (failure(429, Retry_After="3600"), "asks to wait 3,600 s"),
    ],
)
def test_a_lasting_failure_stops_at_once_and_shows_no_key(mock, response, message):
    mock.answer = lambda _: response
    with pytest.raises(UserError, match=message) as error:
        ask(session(mock, key_variable="TEST_KEY"), "a", "b", "c")
    assert mock.keys == [f"Bearer {KEY}"] and KEY[:9] not in str(error.value)


@pytest.mark.parametrize(("key", "problem"), [("", "is not set"), ("sk-a\nb", "holds a character")])
def test_nothing_is_sent_without_a_usable_key(mock, monkeypatch, key, problem):
    monkeypatch.setenv("TEST_KEY", key)
    with pytest.raises(UserError, match=f"needs the key in .TEST_KEY, which {problem}"):
        ask(session(mock, key_variable="TEST_KEY"), "a")
    assert not mock.requests


def test_an_unreachable_server_gets_a_plain_message(mock):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(UserError, match=r"cannot be reached .*refused.* Start the server"):
            ask(session(mock, url=f"http://127.0.0.1:{deaf.getsockname()[1]}/v1"), "a")


def test_no_text_follows_a_redirect_or_a_proxy_and_no_key_goes_unasked(mock, monkeypatch):
    with serving() as other:
        for name in ("http_proxy", "HTTP_PROXY", "ALL_PROXY"):
            monkeypatch.setenv(name, other.url.removesuffix("/v1"))
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.setenv(name, "")
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        mock.script = [failure(307, Location=f"{other.url}/chat/completions")]
        with pytest.raises(UserError, match="redirects"):
            ask(session(mock), "a")
        assert not other.requests and mock.keys == [None]


def test_only_what_has_no_whole_stored_answer_is_asked(mock, tmp_path):
    mock.script = [completion("1"), completion("2"), completion("3"), failure(400)]
    with pytest.raises(UserError, match="answers so far are stored"):
        ask(session(mock, tmp_path), *"abcde")
    (file,) = tmp_path.glob("*/*.jsonl")
    _, second, third = file.read_text().splitlines()
    file.write_text(f"damaged\n{second}\n{third[:-5]}")
    file.with_name("pace").write_bytes(b"\x7f" * 8)
    again = session(mock, tmp_path)
    assert ask(again, *"abcdea") == ["A", "2", "C", "D", "E", "A"]
    assert (again.usage.requests, again.usage.stored_answers) == (4, 1)
    assert ask(session(mock, tmp_path, model="other"), "b") == ["B"]


def test_answers_of_a_later_release_are_refused(mock, tmp_path):
    ask(session(mock, tmp_path), "a")
    (file,) = tmp_path.glob("*/*.jsonl")
    file.write_text(file.read_text().replace('"version": 1', '"version": 2'))
    with pytest.raises(UserError, match="later release"):
        ask(session(mock, tmp_path), "a")

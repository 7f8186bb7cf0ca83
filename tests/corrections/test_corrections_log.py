"""The log of corrections: what is in force, and that nothing acknowledged is ever lost."""

import json
import os
import random
import resource
import signal
import time

import pytest

from mtadapt.corpora.corrections_log import Log
from mtadapt.corpora.formats.saved_pairs import SavedPair
from mtadapt.errors import UserError
from projects import texts

LANGS = ("en", "fr")
DOG, HOUND, CAT = SavedPair("dog", "chien"), SavedPair("dog", "clebs"), SavedPair("cat", "chat")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "mine.corrections.jsonl"


def in_force(path, kind="correction"):
    return [pair[:2] for pair in Log(path, LANGS).contents().pairs(kind)]


def add(path, *pairs, origin="a.po", kind="correction", **options):
    return Log(path, LANGS).add(kind, pairs, origin, **options)


def test_the_latest_wins_and_taking_it_back_restores_the_earlier(path):
    add(path, DOG, CAT)
    (later,) = add(path, HOUND, CAT)
    assert in_force(path) == [CAT[:2], HOUND[:2]]
    before = path.read_bytes()
    assert Log(path, LANGS).take_back([later.id, "unknown"]) == [later]
    assert in_force(path) == [DOG[:2], CAT[:2]]
    assert path.read_bytes().startswith(before)
    assert json.loads(before.splitlines()[0]) == {"format": 1, "langs": ["en", "fr"]}


def test_the_same_pairs_again_add_nothing_even_if_they_disagree(path):
    add(path, DOG, HOUND)
    before = path.read_bytes()
    assert add(path, DOG, HOUND) == []
    assert path.read_bytes() == before and in_force(path) == [HOUND[:2]]


def test_messages_that_differ_in_a_line_end_are_two(path):
    add(path, DOG, SavedPair("dog\n", "chien\n"))
    assert in_force(path) == [DOG[:2], ("dog\n", "chien\n")]


def test_any_text_comes_back_as_it_was(path):
    text = ' a\u2028b\r\n"c"\t\\ 猫\x85\n'
    pair = SavedPair(text, text, "menu", ("a", "b", 2), (("\0.\0 a", "\x000\0 b"),))
    add(path, pair)
    assert Log(path, LANGS).contents().pairs("correction") == [pair]


def test_a_glossary_is_replaced_and_a_shared_term_outlasts_one_of_its_origins(path):
    add(path, DOG, CAT, kind="term", origin="first")
    add(path, DOG, kind="term", origin="second")
    add(path, kind="term", origin="first", replaces=True)
    assert in_force(path, "term") == [DOG[:2]] and not in_force(path)


def test_a_log_that_is_cut_anywhere_opens_and_takes_more(path):
    add(path, DOG)
    add(path, SavedPair("été", "猫"))
    whole = path.read_bytes()
    ends = [number for number, byte in enumerate(whole) if byte == ord("\n")]
    for length in range(len(whole) + 1):
        path.write_bytes(whole[:length])
        expected = [DOG[:2], ("été", "猫")][: sum(length >= end for end in ends[1:])]
        reader = Log(path, LANGS)
        assert [pair[:2] for pair in reader.contents().pairs("correction")] == expected
        add(path, CAT)
        assert in_force(path) == [*expected, CAT[:2]]
        assert reader.contents().standing == Log(path, LANGS).contents().standing


def test_writers_that_are_killed_lose_nothing_that_they_acknowledged(path):
    chance, (heard, said) = random.Random(0), os.pipe()

    def writer(name):
        child = os.fork()
        if child:
            return child
        try:
            log = Log(path, LANGS)
            for number in range(100):
                log.add("correction", [SavedPair(f"{name}.{number}", "x" * 5000)], "a")
                os.write(said, f"{name}.{number} ".encode())
        finally:
            os._exit(0)

    acknowledged = b""
    for turn in range(12):
        children = [writer(f"{turn}.{n}") for n in range(2)]
        acknowledged += os.read(heard, 1 << 16)
        time.sleep(chance.random() / 50)
        for child in children:
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
    os.close(said)
    with os.fdopen(heard, "rb") as rest:
        sources = set((acknowledged + rest.read()).decode().split())
    assert len(sources) >= 12 and sources <= {source for source, _ in in_force(path)}


def test_it_is_synced_before_the_answer(path, monkeypatch):
    synced, sync = [], os.fsync
    monkeypatch.setattr(os, "fsync", lambda fd: (synced.append(os.fstat(fd)), sync(fd)))
    add(path, DOG)
    assert [stat.st_ino for stat in synced] == [path.stat().st_ino, path.parent.stat().st_ino]
    assert synced[0].st_size == path.stat().st_size


def test_a_full_disk_logs_none_of_the_pairs(path):
    add(path, DOG)
    before, limits = path.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) + 300, limits[1]))
    try:
        with pytest.raises(OSError, match=path.name):
            add(path, CAT, SavedPair("long", "x" * 500))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert path.read_bytes() == before


def test_two_copies_merge_by_keeping_all_lines_and_an_open_log_sees_an_edit(path):
    add(path, DOG)
    log, copy = Log(path, LANGS), path.with_name("copy")
    copy.write_bytes(path.read_bytes())
    add(copy, CAT)
    add(path, SavedPair("hen", "poule"))
    assert len(log.contents().standing) == 2
    path.write_bytes(copy.read_bytes() + path.read_bytes())
    assert [entry.pair.source for entry in log.contents().standing] == ["dog", "cat", "hen"]


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        (b'"dog"', b'"dog', "line 2: this is no entry"),
        (b"\n", b"\r", "line 1: this is no entry"),
        (b'"format":1', b'"format":2', "from a later release"),
        (b'"fr"', b'"de"', "holds en-de corrections"),
        (b'{"format":1,"langs":["en","fr"]}\n', b"", "line 1: the line with the log's format"),
    ],
)
def test_a_log_that_cannot_be_trusted_is_refused_and_left_alone(path, old, new, complaint):
    add(path, DOG, CAT)
    path.write_bytes(damaged := path.read_bytes().replace(old, new))
    with pytest.raises(UserError, match=complaint):
        add(path, HOUND)
    assert path.read_bytes() == damaged


def test_it_is_a_corpus_of_the_corrections_in_force_in_either_direction(project, path):
    (_, cat, _) = add(path, DOG, CAT, SavedPair("two\nlines", "deux\nlignes"))
    add(path, HOUND)
    add(path, SavedPair("hen", "poule"), kind="term")
    Log(path, LANGS).take_back([cat.id])
    segments = project.read({path.name: path.read_bytes() + b'{"id":"to'}, langs=["fr", "en"])
    assert texts(segments) == [("deux lignes", "two lines"), ("clebs", "dog")]

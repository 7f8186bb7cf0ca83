"""Whatever the text, line i of one side stays with line i of the other."""

import csv
import io
import json
import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from mtadapt.corpora.seen import Seen
from mtadapt.corpora.text import one_line
from projects import Project, texts

AWKWARD = st.sampled_from([*"\r\t\v\f\x1c\x85\u2028\u2029\ufeff\u2581\"',;", "<BT>", "</s>", " "])
CHARACTERS = st.characters(exclude_categories=["Cs"], exclude_characters="\0\n")
TEXTS = st.lists(AWKWARD | CHARACTERS, max_size=8).map("".join)
PAIRS = st.lists(st.tuples(TEXTS, TEXTS), min_size=1, max_size=25)


def as_csv(pairs):
    buffer = io.StringIO()
    csv.writer(buffer, quoting=csv.QUOTE_ALL).writerows([("en", "fr"), *pairs])
    return {"t.csv": buffer.getvalue()}


WRITERS = {
    "plain": lambda pairs: {
        f"t.{lang}": "".join(f"{pair[side]}\n" for pair in pairs)
        for side, lang in enumerate(["en", "fr"])
    },
    "csv": as_csv,
    "jsonl": lambda pairs: {
        "t.jsonl": "\n".join(json.dumps({"en": a, "fr": b}, ensure_ascii=False) for a, b in pairs)
    },
}


def numbered(pairs):
    return [tuple(f"row {n} {text}" for text in pair) for n, pair in enumerate(pairs)]


@pytest.mark.parametrize("file_format", WRITERS)
@settings(max_examples=15)
@given(pairs=PAIRS)
def test_import_keeps_every_pair(tmp_path_factory, file_format, pairs):
    project = Project(tmp_path_factory.mktemp("import"))
    segments = project.read(WRITERS[file_format](numbered(pairs)))
    assert texts(segments) == [tuple(map(one_line, pair)) for pair in numbered(pairs)]


@pytest.mark.parametrize("method", ["sentencepiece", "bpe"])
@settings(max_examples=6)
@given(pairs=PAIRS)
@example(pairs=[("a\rb", "c"), ("<BT>", "a\u2028b\x85"), ("a " * 200, "b"), ("\x1c", "\u2029")])
def test_sides_stay_aligned_from_files_to_what_the_model_sees(tmp_path_factory, method, pairs):
    project = Project(tmp_path_factory.mktemp("steps")).tiny(
        cleaning={"max_ratio": None},
        vocabularies={"fixed": {"learn_from": ["notes", "digits"], "method": method}},
        corpora={"digits": {"path": "digits.en", "langs": ["en"]}},
        systems={"mine": {"train": ["text"], "vocabulary": "fixed", "tags": ["domain"]}},
    )
    project.write("digits.en", "".join(f"row {n}\n" for n in range(30)) * 2)
    project.read(WRITERS["plain"](numbered([("", ""), *pairs])))
    kept = [segment.line - 1 for segment in project.segments("text", cleaned=True)]
    assert kept == [n for n, (a, _) in enumerate([("", ""), *pairs]) if len(a) < 400]
    for lang in ("en", "fr"):
        lines = project.lines(project.build(f"models/mine/train.{lang}"))
        words = (re.sub(r"@@ ", "", x) if method == "bpe" else x.replace(" ", "") for x in lines)
        assert [int(re.search(r"row[ \u2581](\d+)", line)[1]) for line in words] == kept


@given(st.lists(st.lists(st.integers(0, 40) | st.integers(0, 2**64 - 1))))
def test_seen_hashes_agree_with_a_set(batches):
    seen, expected = Seen(), set()
    for batch in batches:
        for value, is_first in zip(batch, seen.add(batch), strict=True):
            assert is_first == (value not in expected)
            expected.add(value)
    assert seen.in_order().tolist() == sorted(expected)

"""Plain text that `translate` refuses."""

from pathlib import Path

import pytest

from mtadapt.cli.tasks import Task
from mtadapt.cli.translating import _read
from mtadapt.errors import UserError
from mtadapt.formats import limits


def test_endless_input_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MOST_BYTES_TO_TRANSLATE", 5_000_000)
    with pytest.raises(UserError, match="over 5 MB"):
        _read(Task("The input", Path("/dev/zero"), None), is_plain=True)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("A man.\rA dog.\r", "ends its lines with CR alone"),
        ("A man.\n" + "é" * 1_000_001, "line 2: the text is longer than 1,000,000 characters"),
        ("A man.\nA\0", "line 2: this is not UTF-8"),
        ("\ud800", "line 1: this is not UTF-8"),
    ],
    ids=["CR", "long", "zero", "surrogate"],
)
def test_text_that_has_no_proper_lines_is_refused(babbler, text, complaint):
    with pytest.raises(UserError, match=complaint):
        babbler.translate(text)


def test_line_ends_stay_as_they_are(babbler):
    assert babbler.translate("1\r\n\n2\r") == "1\r\n\n2\r"

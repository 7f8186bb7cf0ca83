"""Input that `translate` refuses, before it has read all of it."""

import io

import pytest

from mtadapt.cli.translating import _read_text
from mtadapt.documents.document_translator import _check
from mtadapt.errors import UserError
from mtadapt.formats import limits


class Endless(io.RawIOBase):
    def __init__(self, piece):
        self.piece, self.given = piece, 0

    def readable(self):
        return True

    def readinto(self, buffer):
        buffer[:] = (self.piece * len(buffer))[: len(buffer)]
        self.given += len(buffer)
        return len(buffer)


@pytest.mark.parametrize(
    ("piece", "complaint"),
    [("é", "line 1 has over 1,000,000 characters"), ("A line.\n", "over 5 MB")],
)
def test_endless_input_is_refused(monkeypatch, piece, complaint):
    monkeypatch.setattr(limits, "MOST_BYTES_TO_TRANSLATE", 5_000_000)
    source = Endless(piece.encode())
    with pytest.raises(UserError, match=complaint):
        _read_text(io.BufferedReader(source), "The input")
    assert source.given < 6_000_000


def test_carriage_returns_alone_get_the_message_of_import():
    _check("A man.\r\nA dog.\r")
    with pytest.raises(UserError, match="ends its lines with CR alone"):
        _check("A man.\rA dog.\r")

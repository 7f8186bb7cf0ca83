"""Records in JSON, JSON Lines and Parquet. A JSON file lists them, or maps document ids to them."""

import json
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import ijson

from mtadapt.corpora.corpus import UNNAMED, Segment
from mtadapt.corpora.formats import rows
from mtadapt.corpora.formats.source import Source
from mtadapt.corpora.reading.files import Member, read_pieces
from mtadapt.errors import UserError, unknown
from mtadapt.formats import limits
from mtadapt.languages import spellings

_DEPTH_CHANGES = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}
ROWS_AT_ONCE = 256


class Record:
    def __init__(self, source: Source, line: int, key: str, content: Any) -> None:
        self.line, self.key, self._content = line, key, content
        self._where = f"{source.paths[0]}, line {line}"

    def value(self, path: str) -> Any:
        """A dot steps into an object, and a number counts from 1 in a list."""
        value = self._content
        for step in path.split("."):
            if isinstance(value, list):
                value = {str(number): item for number, item in enumerate(value, 1)}
            fields = _by_lower_case(value)
            # Hugging Face's corpora keep their languages there.
            fields = _by_lower_case(fields.get("translation")) | fields
            # The field of `zh_TW` may be `zh-TW`.
            name = next((name for name in spellings(step.lower()) if name in fields), None)
            if name is None:
                complaint = unknown("field", step, fields)
                raise self.fault(complaint, "Name the fields under `columns:`.")
            value = fields[name]
        return value

    def text(self, path: str) -> str:
        return self._as_text(self.value(path), path)

    def texts(self, path: str) -> list[str]:
        value = self.value(path)
        return [self._as_text(v, path) for v in (value if isinstance(value, list) else [value])]

    def fault(self, problem: str, advice: str = "") -> UserError:
        return UserError(f"{self._where}: {problem}", advice)

    def _as_text(self, value: object, path: str) -> str:
        if isinstance(value, dict | list):
            problem = f"'{path}' holds several values, not a text."
            raise self.fault(problem, "Name one, as in `a.b`.")
        if isinstance(value, bool):
            return str(value).lower()
        return "" if value is None else str(value)


def _by_lower_case(value: object) -> dict[str, Any]:
    return {name.lower(): item for name, item in value.items()} if isinstance(value, dict) else {}


def read(source: Source) -> Iterator[Segment]:
    if source.format == "json" and _has_a_record_a_line(source):
        source = source.of(source.paths, format="jsonl")
    records = _parquet_records(source) if source.format == "parquet" else _json_records(source)
    columns = {field: str(path) for field, path in rows.wanted_columns(source).items()}
    if source.passages:
        columns.pop(source.langs[0], None)
    for number, record in enumerate(records, 1):
        fields = {"document": record.key}
        for field, path in columns.items():
            # A document to align may be a list of its sentences or paragraphs.
            is_document = source.align and field in source.langs
            fields[field] = "\n".join(record.texts(path)) if is_document else record.text(path)
        if source.split and not fields["document"]:
            fields["document"] = f"{UNNAMED}{number}"
        if not source.passages:
            yield from rows.filtered(source, record.line, fields)
            continue
        for whole in rows.filtered(source, record.line, {**fields, source.langs[0]: ""}):
            for text, is_heading in _passages(source, record):
                yield whole._replace(texts=(text,), heading=is_heading)


def _passages(source: Source, record: Record) -> Iterator[tuple[str, bool]]:
    for passage in source.passages:
        texts = record.texts(passage.text)
        headings = [passage.heading or "", *[""] * len(texts)][: len(texts)]
        if passage.headings is not None:
            headings = record.texts(passage.headings)
        if len(headings) != len(texts):
            raise record.fault(f"'{passage.text}' and '{passage.headings}' differ in length.")
        for heading, text in zip(headings, texts, strict=True):
            if heading and text:
                yield heading, True
            yield text, False


def _has_a_record_a_line(source: Source) -> bool:
    """Such a file is no valid JSON, so it cannot be misread."""
    pieces = (piece for _, piece in read_pieces(source.paths[0], source.encoding) if piece.strip())
    try:
        first, _ = islice(pieces, 2)
        return isinstance(json.loads(first), dict)
    except (ValueError, RecursionError):
        return False


def _json_records(source: Source) -> Iterator[Record]:
    level = 0 if source.format == "jsonl" else 1
    depth, key, start, builder = 0, "", 1, ijson.ObjectBuilder()
    for line, event, value in _events(source):
        change = _DEPTH_CHANGES.get(event, 0)
        if depth == level and event == "map_key":
            key = value
        elif min(depth, depth + change) >= level:
            if depth == level:
                start, builder = line, ijson.ObjectBuilder()
            builder.event(event, value)
            if depth + change == level:
                yield Record(source, start, key, builder.value)
        depth += change
        if depth > limits.MOST_DEPTH:
            raise UserError(
                f"{source.paths[0]}, line {line}: nested over {limits.MOST_DEPTH} levels deep."
            )


def _events(source: Source) -> Iterable[tuple[int, str, Any]]:
    events = ijson.sendable_list()
    parser = ijson.basic_parse_coro(events, multiple_values=source.format == "jsonl")
    line = unparsed = 0
    try:
        for line, piece in read_pieces(source.paths[0], source.encoding):
            parser.send(piece.encode())
            unparsed = 0 if events else unparsed + len(piece)
            if unparsed > limits.MOST_CHARACTERS:
                raise limits.too_long(source.paths[0], line)
            yield from ((line, event, value) for event, value in events)
            events.clear()
        parser.close()
    except (ijson.JSONError, UnicodeError) as error:
        cause = str(error).partition("\n")[0]
        raise UserError(
            f"{source.paths[0]}, line {line or 1}: not valid JSON ({cause}). Repair the file.",
            "Or set `format: jsonl` if it has a record on each line.",
        ) from error


def _parquet_records(source: Source) -> Iterator[Record]:
    """A line number is a row's."""
    file = source.paths[0]
    try:
        import pyarrow.parquet  # noqa: PLC0415
    except ModuleNotFoundError as error:
        raise UserError(f"{file}: Parquet needs a package. Run: pip install pyarrow") from error
    path = file.path if isinstance(file, Member) else file
    number, bytes_left = 0, limits.most_bytes_from(path)
    try:
        for batch in pyarrow.parquet.ParquetFile(path).iter_batches(ROWS_AT_ONCE):
            bytes_left -= batch.nbytes
            if bytes_left < 0:
                raise limits.expands_too_far(file)
            for row in batch.to_pylist():
                number += 1
                yield Record(source, number, "", row)
    except (pyarrow.ArrowException, OSError) as error:
        raise UserError(f"{file} is no whole Parquet file ({error}).") from error

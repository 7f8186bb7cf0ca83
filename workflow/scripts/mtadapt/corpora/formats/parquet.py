"""Parquet files, whose rows are records. A line number is a row's."""

from collections.abc import Iterator

from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.formats.records import Record, segments
from mtadapt.corpora.formats.source import Source
from mtadapt.corpora.reading.files import Member
from mtadapt.errors import UserError
from mtadapt.formats import limits

ROWS_AT_ONCE = 256


def read(source: Source) -> Iterator[Segment]:
    return segments(source, _records(source))


def _records(source: Source) -> Iterator[Record]:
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

"""Reading files straight through the readers, without planning a project."""

import pytest

from mtadapt.corpora.formats.names import format_by_name
from mtadapt.corpora.formats.source import LeftOut, Source
from mtadapt.corpora.reading.importing import import_segments


@pytest.fixture
def read(tmp_path):
    """Gives the texts of each segment, and the counts of what was left out."""

    def read_files(files, langs=("en", "fr"), **options):
        for name, content in files.items():
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        source = Source(
            **{"format": format_by_name(next(iter(files))), **options},
            langs=list(langs),
            section="US",
            paths=[tmp_path / name for name in files],
            ids=None,
            alignment=None,
            left_out=LeftOut(),
        )
        texts = [segment.texts for segment in import_segments([source])]
        return texts, dict(source.left_out.counts)

    return read_files

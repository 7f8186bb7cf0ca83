"""Reading the reviewed translations of a user's file."""

import zipfile
from collections.abc import Sequence
from pathlib import Path

from mtadapt.corpora.formats.names import OF_ROWS
from mtadapt.corpora.formats.saved_pairs import SavedPair
from mtadapt.corpora.formats.source import Source
from mtadapt.corpora.reading import saved
from mtadapt.corpora.reading.files import open_bytes
from mtadapt.corpora.reading.importing import import_segments
from mtadapt.corrections.screening import EMPTY, UNREVIEWED, Refusals
from mtadapt.errors import UserError
from mtadapt.formats import limits
from mtadapt.formats.states import BY_MACHINE
from mtadapt.translator.bilingual_files import opened
from mtadapt.translator.bilingual_tables import read_table

_REASONS = {
    **dict.fromkeys((BY_MACHINE, "fuzzy", "needs_review", "needs_adaptation"), UNREVIEWED),
    **dict.fromkeys(("untranslated", "empty_cell"), EMPTY),
}
_ENDS_OF_UNITS = (b"</trans-unit>", b"</segment>", b"</tu>")
# Those of --review and of --flags
_TITLES_OF_OUR_TABLES = ({"origin", "confidence"}, {"place", "kind", "detail"})


def read_reviewed(path: Path, langs: Sequence[str], refusals: Refusals) -> list[SavedPair]:
    """What the file itself marks as unfinished, or as a machine's, is counted in `refusals`."""
    pairs: list[SavedPair] = []
    with opened(path, langs, "reviewed file") as source:
        for file in source.paths:
            _require_small(Path(str(file)))
        try:
            pairs = _pairs(source, langs)
        finally:
            for reason, count in source.left_out.counts.items():
                refusals.counts[_REASONS.get(reason, reason.replace("_", " "))] += count
            # Or they would be reported twice.
            source.left_out.counts.clear()
    limits.require_few_corrections(path, sum(bool(pair.target) for pair in pairs))
    return pairs


def _pairs(source: Source, langs: Sequence[str]) -> list[SavedPair]:
    if source.format in saved.OF_TOOLS:
        pairs = saved.saved_pairs(source, langs)
        # A message without a context must not speak for those that have one.
        is_catalogue = source.format == "po"
        return [p._replace(context=p.context or "") for p in pairs] if is_catalogue else pairs
    if source.format not in OF_ROWS:
        return [SavedPair(texts[0], texts[1]) for texts, *_ in import_segments([source])]
    table = read_table(source, may_have_comments=False)
    for titles in _TITLES_OF_OUR_TABLES:
        if titles <= set(table.titles):
            raise UserError(
                f"{source.paths[0]} lists machine output, and does not tell which rows a person "
                "has reviewed. Keep only those rows, and the columns `source` and `translation`."
            )
    return [SavedPair(entry.source, entry.target) for entry in table.entries]


def _require_small(path: Path) -> None:
    """This goes by what a file unpacks to, and is quick, as it parses nothing."""
    most = limits.MOST_BYTES_TO_LEARN
    with open_bytes(path) as stream:
        content = stream.read(most + 1)
    size = len(content)
    if size <= most and content.startswith(b"PK") and zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as workbook:
            size = sum(member.file_size for member in workbook.infolist())
    if size > most:
        raise limits.too_much_to_learn(path, f"{most // 10**6} MB")
    if content.count(b"\n") > limits.MOST_LINES_TO_LEARN:
        raise limits.too_much_to_learn(path, f"{limits.MOST_LINES_TO_LEARN:,} lines")
    # A unit of XML is slow to read. Without its zeros, UTF-16 has the same tags.
    units = sum(map(content.replace(b"\0", b"").count, _ENDS_OF_UNITS))
    limits.require_few_corrections(path, units)

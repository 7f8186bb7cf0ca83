"""A system's log of corrections. Those in force are read, and its terms are not."""

from collections.abc import Iterator, Sequence

from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.corrections_log import Contents, parsed
from mtadapt.corpora.formats.saved_pairs import SavedPair
from mtadapt.corpora.formats.source import Source
from mtadapt.corpora.reading.files import open_bytes


def read(source: Source) -> Iterator[Segment]:
    contents, langs = _contents(source)
    for entry in contents.in_force("correction"):
        texts = tuple(entry.pair[:2][langs.index(lang)] for lang in source.langs)
        yield Segment(texts, entry.line)


def saved_pairs(source: Source, langs: Sequence[str]) -> Iterator[SavedPair]:
    contents, logged = _contents(source)
    for pair in contents.pairs("correction"):
        yield pair if logged == list(langs) else SavedPair(pair.target, pair.source, pair.context)


def _contents(source: Source) -> tuple[Contents, list[str]]:
    """With the log's languages, as the corpus spells them."""
    with open_bytes(source.paths[0]) as stream:
        contents = parsed(stream.read(), source.paths[0])
    langs = list(map(source.language, contents.langs))
    source.require_languages(langs)
    return contents, langs

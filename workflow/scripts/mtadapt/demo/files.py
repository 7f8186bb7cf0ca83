"""Writing synthetic documents as ordinary files, which then pass through the real importers."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from xml.sax.saxutils import escape

from mtadapt.demo.grammar import Document, Phrase
from mtadapt.store.files import write_lines


def write_documents(
    documents: Sequence[Document], file_format: str, langs: Sequence[str], folder: Path
) -> None:
    """Write `sample.LANG` and `sample.ids`, or one `sample.FORMAT`."""
    if file_format == "tmx":
        write_lines(folder / "sample.tmx", _tmx(documents, langs))
    elif file_format == "tsv":
        write_lines(folder / "sample.tsv", _tsv(documents, langs))
    else:
        rows = list(_blocks(documents) if file_format == "blocks" else _sentences(documents))
        write_lines(folder / "sample.ids", (name for name, _ in rows))
        for lang in langs:
            write_lines(folder / f"sample.{lang}", (phrase.get(lang, "") for _, phrase in rows))


def _sentences(documents: Sequence[Document]) -> Iterator[tuple[str, Phrase]]:
    for document in documents:
        for block in document.blocks:
            for sentence in block.sentences:
                yield document.id, sentence


def _blocks(documents: Sequence[Document]) -> Iterator[tuple[str, Phrase]]:
    for document in documents:
        for block in document.blocks:
            for phrase in filter(None, [block.heading, *block.sentences]):
                yield document.id, phrase
            yield "", {}
        yield "", {}


def _tmx(documents: Sequence[Document], langs: Sequence[str]) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield '<tmx version="1.4"><header creationtool="mtadapt (synthetic text)"/><body>'
    for _, sentence in _sentences(documents):
        sides = (f'<tuv xml:lang="{x}"><seg>{escape(sentence[x])}</seg></tuv>' for x in langs)
        yield f"<tu>{''.join(sides)}</tu>"
    yield "</body></tmx>"


def _tsv(documents: Sequence[Document], langs: Sequence[str]) -> Iterator[str]:
    """A row per sentence pair or, in one language, a row of running text per document."""
    yield "\t".join([*langs, "document"])
    if len(langs) > 1:
        for name, sentence in _sentences(documents):
            yield "\t".join([*(sentence[lang] for lang in langs), name])
        return
    for document in documents:
        passages = []
        for block in document.blocks:
            if block.heading:
                passages.append(f"{block.heading[langs[0]].upper().rstrip(' :：')}:")
            passages += [sentence[langs[0]] for sentence in block.sentences]
        yield f"{' '.join(passages)}\t{document.id}"

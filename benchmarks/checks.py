"""What the checks of a translation cost: python -m benchmarks.checks EXPORT CATALOGUE"""

import argparse
import io
import random
import time
import tracemalloc
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any
from unittest.mock import patch

import docx
import numpy as np
import polib

import mtadapt
from mtadapt.config.schema.decoding import Precision
from mtadapt.documents import reading_back, second_tries
from mtadapt.documents.document_translator import DocumentTranslator
from mtadapt.encoding.framing import Pair
from mtadapt.models.search import Hypothesis, Request
from mtadapt.translator import sentence_translator
from mtadapt.translator.markup.sentences import Sentence
from mtadapt.translator.sentence_translator import SentenceTranslator, Translated
from mtadapt.translator.translator import Translator

CHECKS = {
    "syntax of each segment": (second_tries, "findings_in"),
    "numbers, terms and loops": (SentenceTranslator, "_flags"),
    "omissions, with their second tries": (Translator, "_covering"),
    "copies and confidence": (sentence_translator, "assess"),
    "reading the file back": (reading_back, "breaches_in"),
}
SECOND_TRIES = "second tries"


class Clock:
    """Adds up processor time by name. What one timed call makes of another counts once."""

    def __init__(self) -> None:
        self.seconds, self._is_running = dict.fromkeys([*CHECKS, SECOND_TRIES], 0.0), False

    def timed(self, name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def run(*arguments: Any) -> Any:
            if self._is_running:
                return function(*arguments)
            self._is_running, start = True, time.process_time()
            result = function(*arguments)
            self.seconds[name] += time.process_time() - start
            self._is_running = False
            return result

        return run


def share(export: Path, catalogue: Path, messages: int) -> None:
    """Time the checks inside one translation of a sample of the catalogue, without the loading."""
    translator, clock, tried_again = mtadapt.load(export), Clock(), list[Sentence]()
    model = translator.model

    def translate(sentences: Sequence[Sentence]) -> list[Translated]:
        if not sentences[0].is_second_try:
            return model.translate(sentences)
        tried_again.extend(sentences)
        return list(clock.timed(SECOND_TRIES, model.translate)(sentences))

    translator.translate_document(_emptied(catalogue, 2), "warm-up.po")
    translator.translate_sentences, content = translate, _emptied(catalogue, messages)
    with ExitStack() as stack:
        for name, (holder, function) in CHECKS.items():
            timed = clock.timed(name, getattr(holder, function))
            stack.enter_context(patch.object(holder, function, timed))
        start = time.process_time()
        result = translator.translate_document(content, "sample.po")
        unchecked = time.process_time() - start - sum(clock.seconds.values())
    print(f"{result.sentences} sentences take {unchecked:.1f} s without the checks")
    for name, seconds in clock.seconds.items():
        print(f"  {name}: {seconds / unchecked:.1%}")
    print(f"The checks add {sum(clock.seconds.values()) / unchecked:.1%}")
    kinds = dict(Counter(flag.kind for flag in result.flags))
    print(f"{len(tried_again)} sentence(s) were tried again. Flags: {kinds}")


def _emptied(catalogue: Path, messages: int) -> bytes:
    file = polib.pofile(str(catalogue))
    entries = [entry for entry in file if not entry.obsolete]
    file[:] = random.Random(1).sample(entries, min(messages, len(entries)))
    for entry in file:
        entry.msgstr, entry.msgstr_plural = "", dict.fromkeys(entry.msgstr_plural, "")
    return str(file).encode()


def _repeated(unit: str, around: str = "{}") -> Callable[[int], bytes]:
    return lambda size: around.format("".join(unit.format(n) for n in range(size))).encode()


def _word_file(size: int) -> bytes:
    document, file = docx.Document(), io.BytesIO()
    for number in range(size):
        document.add_paragraph(f"Open door {number} ").add_run("now").bold = True
    document.save(file)
    return file.getvalue()


DOCUMENTS = {
    "lines.txt": _repeated("Open door {} with %s.\n"),
    "messages.po": _repeated('#, c-format\nmsgid "Open <b>door</b> {} with %s."\nmsgstr ""\n\n'),
    "units.xlf": _repeated(
        '<trans-unit id="{0}"><source>Open <g id="1">door</g> {0}.</source></trans-unit>',
        '<xliff version="1.2"><file><body>{}</body></file></xliff>',
    ),
    "page.html": _repeated("<p>Open <b>door</b> {}.</p>\n"),
    "page.md": _repeated("Open [door](a.md) {}.\n\n"),
    "cues.srt": _repeated("{0}\n00:00:01,000 --> 00:00:02,000\nOpen <i>door</i> {0}.\n\n"),
    "report.docx": _word_file,
    "dots.txt": _repeated("." * 20, "Chapter one{} 5"),
    "unclosed.html": _repeated("<div><b>Open door {} "),
    "unclosed.po": _repeated("<a {{ % ", 'msgid "Open it {}"\nmsgstr ""\n'),
}


class _Echo:
    """A model that costs nothing. It adds a word, so that every segment has to be written."""

    name = "echo"
    precision: Precision = "float32"

    def __init__(self, word: list[int]) -> None:
        self._word = word

    def search(self, requests: Sequence[Request], _: object) -> list[list[Hypothesis]]:
        return [[Hypothesis([*self._word, *request.source], -1.0, True)] for request in requests]

    def piece_scores(self, pairs: Sequence[Pair]) -> list[Any]:
        return [np.zeros(len(pair.target) + 1, np.float32) for pair in pairs]


def growth(export: Path, size: int) -> None:
    """Translate each kind of document at two sizes, with all the code but the model."""
    translator = mtadapt.load(export)
    opened = translator._open_translator()
    opened.engine = _Echo(opened.framing.encode(["Oui"], 1)[0])
    with patch.object(translator, "_open_translator", lambda: opened):
        for name, content_of in DOCUMENTS.items():
            translator.translate_document(content_of(2), name)
            (seconds, peak), (later_seconds, later_peak) = (
                _cost(translator, content_of(units), name) for units in (size, 10 * size)
            )
            print(
                f"{name}: ten times the size takes {later_seconds / seconds:.1f} times as long "
                f"({later_seconds:.2f} s), and {later_peak / peak:.1f} times the memory",
                flush=True,
            )


def _cost(translator: DocumentTranslator, content: bytes, name: str) -> tuple[float, int]:
    """The memory is what Python allocates, in a run of its own, as tracing it is slow."""
    start = time.process_time()
    translator.translate_document(content, name)
    seconds = time.process_time() - start
    tracemalloc.start()
    translator.translate_document(content, name)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return seconds, peak


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("export", type=Path)
    parser.add_argument("catalogue", type=Path, help="a PO file, whose translations are dropped")
    parser.add_argument("--only", choices=["share", "growth"])
    parser.add_argument("--messages", type=int, default=100, help="for `share`")
    parser.add_argument("--size", type=int, default=100, help="the smaller one, for `growth`")
    arguments = parser.parse_args()
    if arguments.only != "growth":
        share(arguments.export, arguments.catalogue, arguments.messages)
    if arguments.only != "share":
        growth(arguments.export, arguments.size)

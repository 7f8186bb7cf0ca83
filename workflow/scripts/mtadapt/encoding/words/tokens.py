"""Words and punctuation as tokens: by jieba for Chinese, and by Moses for other languages."""

from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from itertools import repeat
from multiprocessing import get_context

from mtadapt.encoding.words.chinese import Chinese
from mtadapt.encoding.words.moses import Moses

LINES_PER_TASK = 500


@cache
def tokeniser(lang: str) -> Chinese | Moses:
    return Chinese() if lang == "zh" else Moses(lang)


def tokenise(line: str, lang: str) -> list[str]:
    return tokeniser(lang).tokenise(line)


def tokenise_all(lines: Sequence[str], lang: str, processes: int) -> list[list[str]]:
    if processes == 1 or len(lines) <= LINES_PER_TASK:
        return [tokenise(line, lang) for line in lines]
    return list(_pool(processes).map(tokenise, lines, repeat(lang), chunksize=LINES_PER_TASK))


@cache
def _pool(processes: int) -> ProcessPoolExecutor:
    # A forked copy of a process that holds torch or CUDA can hang.
    return ProcessPoolExecutor(processes, get_context("spawn"))

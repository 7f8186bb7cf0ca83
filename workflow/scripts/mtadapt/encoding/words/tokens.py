"""Words and punctuation as tokens: by jieba for Chinese, and by Moses for other languages."""

import re
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from multiprocessing import get_context

from mtadapt.encoding.words.chinese import Chinese
from mtadapt.encoding.words.moses import Moses
from mtadapt.languages import is_chinese

LINES_PER_TASK = 500
# Moses cuts a curly apostrophe off on both sides. These are the ones that stood inside a word.
_CUT_APOSTROPHE = re.compile(
    r"(?<=\w) ?’ ?(?=(?:s|t|d|m|re|ve|ll|clock|hui)\b)"
    r"|\b(?:[cdjlmnot]|(?<!’ )s|\w*qu|un|[dn]ell|[ds][au]ll|all|quest|quell) ?’ ?(?=\w)",
    re.IGNORECASE,
)


@cache
def tokeniser(lang: str, whole_words: bool = True) -> Chinese | Moses:
    return Chinese() if is_chinese(lang) else Moses(lang, whole_words)


def tokenise(line: str, lang: str, whole_words: bool = True) -> list[str]:
    return tokeniser(lang, whole_words).tokenise(line)


def detokenised(line: str, lang: str) -> str:
    """Of text that another tool has tokenised."""
    joined = _CUT_APOSTROPHE.sub(lambda found: found[0].replace(" ", ""), line)
    return tokeniser(lang).detokenise(joined.split())


def tokenise_all(
    lines: Sequence[str], lang: str, processes: int, whole_words: bool = True
) -> list[list[str]]:
    tokenise_line = partial(tokenise, lang=lang, whole_words=whole_words)
    if processes == 1 or len(lines) <= LINES_PER_TASK:
        return list(map(tokenise_line, lines))
    return list(_pool(processes).map(tokenise_line, lines, chunksize=LINES_PER_TASK))


@cache
def _pool(processes: int) -> ProcessPoolExecutor:
    # A forked copy of a process that holds torch or CUDA can hang.
    return ProcessPoolExecutor(processes, get_context("spawn"))

"""Telling that a translation has left its source, or a long run of its words, as it was."""

from collections.abc import Sequence
from functools import cache

import regex
from rapidfuzz.distance import Indel
from stopwordsiso import stopwords

from mtadapt.languages import standard

# What is quoted or in brackets may be a title, a command or an argument.
_CITED = regex.compile(
    r"""(?<!\w)(?:"[^"]{1,200}"|'[^']{1,200}'|[`‘][^`'’]{1,200}[`'’])|[“„«][^“”«»]{1,200}[“”»]"""
    r"|<[^<>]{1,200}>|\[[^\[\]]{1,200}\]"
)
# As in `tool remove <file>`, `$ tool clean` and `SELECT name FROM users`.
_USAGE = regex.compile(
    r"(?:\w+: +)?(?:\$ |\p{Ll}[\w-]*(?: [\w-]+){0,3} +(?:[<\[(|]|--?\w))|[A-Z]{2,} .*\b[A-Z]{2,}\b"
)
_PLAIN_WORD = regex.compile(r"\p{Lu}?[\p{Ll}\p{Lo}\p{M}]+(?:['’-]\p{Ll}+)*")
# As in `small, medium, large`, which may be the values of a setting.
_LIST = regex.compile(r"(?<!\S)[\w-]++(?:, [\w-]++){2,}")
_PAUSE = regex.compile(r"[.:!?](?!\S)")
_AROUND_A_WORD = ".,;:!?…()"
# In words without a capital, as names are copied rightly.
_LEAST_IN_A_WHOLE, _LEAST_IN_A_RUN, _LEAST_WITHOUT_STOP_WORDS = 4, 4, 6


def copied_words(source: str, translation: str, langs: Sequence[str]) -> str:
    """Return the words that stayed in the source's language, unless they are names or a command."""
    if standard(langs[0]) == standard(langs[1]):
        return ""
    words, translated = _plain_words(source), _plain_words(translation)
    if words == translated and not _USAGE.match(source) and _is_a_message(words, source, langs):
        return " ".join(words)
    shared = Indel.editops(words, translated).as_matching_blocks()
    runs = (words[start : start + size] for start, _, size in shared)
    return max((" ".join(run) for run in runs if _is_prose(run, langs)), key=len, default="")


def _plain_words(text: str) -> list[str]:
    """Without numbers, placeholders, keywords in capitals, and whatever has a sign inside it."""
    tokens = _LIST.sub(" ", _CITED.sub(" ", text)).split()
    return list(filter(_PLAIN_WORD.fullmatch, (token.strip(_AROUND_A_WORD) for token in tokens)))


def _is_a_message(words: list[str], source: str, langs: Sequence[str]) -> bool:
    """One word may be the same in both languages, and a few bare ones may be a command."""
    small = _uncapitalised(words)
    if len(words) < 2 or not small:
        return False
    is_a_sentence = words[0][0].isupper() or bool(_PAUSE.search(source))
    return is_a_sentence or len(small) >= _LEAST_IN_A_WHOLE or _has_a_stop_word(small, langs)


def _is_prose(run: list[str], langs: Sequence[str]) -> bool:
    small = _uncapitalised(run)
    if len(small) >= _LEAST_WITHOUT_STOP_WORDS:
        return True
    return len(small) >= _LEAST_IN_A_RUN and _has_a_stop_word(small, langs)


def _uncapitalised(words: list[str]) -> list[str]:
    return [word for word in words if not word[0].isupper()]


def _has_a_stop_word(words: list[str], langs: Sequence[str]) -> bool:
    """Of the source's language, and not of the target's too."""
    return not stop_words(langs[0]).intersection(words) <= stop_words(langs[1])


@cache
def stop_words(lang: str) -> frozenset[str]:
    """Return a language's commonest words, which are known for about sixty languages."""
    return frozenset(stopwords(standard(lang)))

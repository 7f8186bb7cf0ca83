"""subword-nmt's byte-pair encoding of tokenised text."""

import io
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import redirect_stderr
from functools import lru_cache
from pathlib import Path

from subword_nmt.apply_bpe import BPE
from subword_nmt.learn_bpe import learn_bpe

from mtadapt.corpora.text import batched
from mtadapt.encoding.symbols import BPE_CODES, BPE_PIECES, SPECIAL_SYMBOLS
from mtadapt.encoding.words.moses import is_lost_by_moses
from mtadapt.encoding.words.tokens import tokenise_all, tokeniser
from mtadapt.errors import UserError
from mtadapt.progress import Progress
from mtadapt.store.files import atomic_text, stored_lines, write_lines

CONTINUES = "@@"
LINES_AT_ONCE = 20_000
WORDS_REMEMBERED = 2**20
# A character without a piece travels as its bytes.
# A < is always split off, so no word spells these.
BYTES = [f"<0x{byte:02X}>" for byte in range(256)]


def learn(
    sides: Iterable[tuple[str, Iterable[str]]], merges: int, processes: int, folder: Path
) -> None:
    """`sides` are texts, each with its language."""
    words: Counter[str] = Counter()
    progress = Progress("lines tokenised")
    for lang, lines in sides:
        for batch in batched(progress.track(lines), LINES_AT_ONCE):
            for tokens in tokenise_all(batch, lang, processes):
                words.update(tokens)
    if all(len(word) == 1 for word in words):
        raise UserError("The text has no word to learn BPE from. Check `learn_from`.")
    counts = (f"{word} {count}" for word, count in words.items())
    codes = io.StringIO()
    with redirect_stderr(io.StringIO()):
        learn_bpe(counts, codes, merges, min_frequency=1, is_dict=True)
    with atomic_text(folder / BPE_CODES) as file:
        file.write(codes.getvalue())
    write_lines(folder / BPE_PIECES, sorted(set(BPE(codes).segment_tokens(words))))


class BytePairs:
    def __init__(self, folder: Path, processes: int, pieces: Sequence[str] = ()) -> None:
        pieces = pieces or list(stored_lines(folder / BPE_PIECES))
        self.symbols = [*SPECIAL_SYMBOLS, *BYTES, *pieces]
        self._ids = {symbol: id_ for id_, symbol in enumerate(self.symbols)}
        self._spellings = [
            *(b"" for _ in SPECIAL_SYMBOLS),
            *(bytes([byte]) for byte in range(len(BYTES))),
            *map(_spelling, pieces),
        ]
        with (folder / BPE_CODES).open(encoding="utf-8") as codes:
            self._bpe = BPE(codes, vocab=set(pieces))
        self._processes = processes
        # The first release's vocabularies were learnt from cut words, and must be given those.
        in_words = set("".join(piece for piece in pieces if len(piece) > 1))
        self._whole_words = any(map(is_lost_by_moses, in_words))
        self._word_ids = lru_cache(WORDS_REMEMBERED)(self._segment)

    def encode(self, lines: Sequence[str], lang: str) -> list[list[int]]:
        return [
            [id_ for token in tokens for id_ in self._word_ids(token)]
            for tokens in tokenise_all(lines, lang, self._processes, self._whole_words)
        ]

    def _segment(self, word: str) -> list[int]:
        ids = []
        for piece in self._bpe.segment_tokens([word]):
            spelt = [piece] if piece in self._ids else [BYTES[byte] for byte in _spelling(piece)]
            ids += [self._ids[symbol] for symbol in spelt]
        # Its own cache would grow without bound.
        self._bpe.cache.clear()
        return ids

    def decode(self, ids: Sequence[int], lang: str) -> str:
        text = b"".join(self._spellings[id_] for id_ in ids).decode(errors="replace")
        return tokeniser(lang, self._whole_words).detokenise(text.split())

    def is_word_boundary(self, before: int, after: int) -> bool:
        return self._spellings[before].endswith(b" ")


def _spelling(piece: str) -> bytes:
    return (piece.removesuffix(CONTINUES) if piece.endswith(CONTINUES) else f"{piece} ").encode()

"""BPE from elsewhere, on text that is tokenised as the stock Moses scripts do."""

from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

from sacremoses import MosesDetokenizer, MosesPunctNormalizer, MosesTokenizer
from subword_nmt.apply_bpe import BPE

from mtadapt.encoding.subwords.bpe import BYTES, CONTINUES, WORDS_REMEMBERED, BytePairs
from mtadapt.encoding.subwords.imported import Dictionary
from mtadapt.encoding.symbols import BPE_CODES, SPECIAL_SYMBOLS
from mtadapt.encoding.words.tokens import tokeniser
from mtadapt.languages import bare, is_chinese

_normaliser, _tokeniser, _detokeniser = map(
    cache, (MosesPunctNormalizer, MosesTokenizer, MosesDetokenizer)
)


class ImportedBytePairs(Dictionary):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        with (folder / BPE_CODES).open(encoding="utf-8") as codes:
            self._bpe = BPE(codes, vocab=set(self.ids))
        self._word_ids = lru_cache(WORDS_REMEMBERED)(self._segment)
        # The dictionary shows which of the tokeniser's options were on.
        self._options = {
            "escape": any(symbol.startswith(("&apos;", "&quot;")) for symbol in self.ids),
            "aggressive_dash_splits": "@-@" in self.ids,
        }

    def encode(self, lines: Sequence[str], lang: str) -> list[list[int]]:
        return [
            [id_ for token in self._tokenise(line, lang) for id_ in self._word_ids(token)]
            for line in lines
        ]

    def decode(self, ids: Sequence[int], lang: str) -> str:
        tokens = f"{' '.join(self.spell(ids))} ".replace(f"{CONTINUES} ", "").split()
        if is_chinese(lang):
            return tokeniser(lang).detokenise(tokens)
        return str(_detokeniser(bare(lang)).detokenize(tokens))

    def is_word_boundary(self, before: int, after: int) -> bool:
        return not self.symbols[before].endswith(CONTINUES)

    def _tokenise(self, line: str, lang: str) -> list[str]:
        if is_chinese(lang):
            return tokeniser(lang).tokenise(line)
        normalised = _normaliser(bare(lang)).normalize(line)
        return list(_tokeniser(bare(lang)).tokenize(normalised, **self._options))

    def _segment(self, word: str) -> list[int]:
        self._bpe.cache.clear()
        return self.look_up(self._bpe.segment_tokens([word]))


def open_imported(folder: Path, processes: int) -> BytePairs | ImportedBytePairs:
    """A dictionary that starts with the 256 bytes is one of ours, from another project."""
    symbols = Dictionary(folder).symbols[len(SPECIAL_SYMBOLS) :]
    if symbols[: len(BYTES)] == BYTES:
        return BytePairs(folder, processes, symbols[len(BYTES) :])
    return ImportedBytePairs(folder)

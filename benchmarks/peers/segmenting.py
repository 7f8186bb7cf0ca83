"""Cutting a file into subwords with the stock libraries."""

from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path

import sentencepiece
from sacremoses import MosesPunctNormalizer, MosesTokenizer
from subword_nmt.apply_bpe import BPE


def unigram(files: Sequence[Path], _: str, source: Path, target: Path) -> None:
    model = sentencepiece.SentencePieceProcessor(model_file=str(files[0]), num_threads=1)
    _rewrite(source, target, lambda lines: model.encode(lines, out_type=str))


def bpe(files: Sequence[Path], lang: str, source: Path, target: Path) -> None:
    """`files` are the merges and the known pieces."""
    with files[0].open(encoding="utf-8") as codes:
        merges = BPE(codes, vocab=set(files[1].read_text("utf-8").split()))
    normaliser, tokeniser = MosesPunctNormalizer(lang, norm_numbers=False), MosesTokenizer(lang)

    def pieces(line: str) -> list[str]:
        words = tokeniser.tokenize(normaliser.normalize(line), escape=False)
        return list(merges.segment_tokens(words))

    _rewrite(source, target, lambda lines: list(map(pieces, lines)))


def _rewrite(source: Path, target: Path, cut: Callable[[list[str]], list[list[str]]]) -> None:
    with source.open(encoding="utf-8") as text, target.open("w", encoding="utf-8") as out:
        while lines := [line.rstrip("\n") for line in islice(text, 10_000)]:
            out.writelines(" ".join(pieces) + "\n" for pieces in cut(lines))

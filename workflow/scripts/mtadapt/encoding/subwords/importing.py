"""Taking in a fairseq dictionary and the subword model that goes with it."""

import re
from collections.abc import Container
from pathlib import Path

import sentencepiece

from mtadapt.corpora.reading.files import read_lines
from mtadapt.encoding.symbols import (
    BPE_CODES,
    IMPORTED_SYMBOLS,
    SENTENCEPIECE_MODEL,
    SPECIAL_SYMBOLS,
)
from mtadapt.errors import UserError
from mtadapt.store.files import atomic_path, write_lines

_NOT_A_PIECE = re.compile(r"madeupword\d+|<0x..>|.(@@)?")


def import_subwords(dictionary: Path, model: Path, is_bpe: bool, folder: Path) -> int:
    """Returns the size of the dictionary, as fairseq counts it."""
    symbols = _read_dictionary(dictionary)
    # A dictionary of ours ends with slots, which `Subwords` adds again.
    pieces = [symbol for symbol in symbols if not symbol.startswith("<slot ")]
    known = _copy_codes(model, folder) if is_bpe else _copy_sentencepiece(model, folder)
    judged = [piece.removesuffix("@@") for piece in pieces if not _NOT_A_PIECE.fullmatch(piece)]
    fitting = sum(piece in known for piece in judged)
    if 2 * fitting < len(judged):
        raise UserError(
            f"{model} does not fit {dictionary}: it makes only {fitting:,} of {len(judged):,} "
            "longer symbols. Give the subword model that the dictionary was made with."
        )
    write_lines(folder / IMPORTED_SYMBOLS, pieces)
    return len(SPECIAL_SYMBOLS) + len(symbols)


def _read_dictionary(path: Path) -> list[str]:
    seen = dict.fromkeys(SPECIAL_SYMBOLS)
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            continue
        if not (entry := re.fullmatch(r"(.+) \d+\s*", line)):
            raise UserError(
                f"{path}, line {number}: expected a symbol, a space and a count. "
                "Give the dict.LANG.txt that fairseq-preprocess wrote."
            )
        if entry[1] in seen:
            raise UserError(f"{path}, line {number}: '{entry[1]}' is in the dictionary already.")
        seen[entry[1]] = None
    return list(seen)[len(SPECIAL_SYMBOLS) :]


def _copy_sentencepiece(path: Path, folder: Path) -> Container[str]:
    try:
        model = sentencepiece.SentencePieceProcessor(model_file=str(path))
    except RuntimeError as error:
        raise UserError(f"{path} is no SentencePiece model. Is it `bpe_codes`?") from error
    with atomic_path(folder / SENTENCEPIECE_MODEL) as scratch:
        scratch.write_bytes(path.read_bytes())
    return set(model.id_to_piece(list(range(model.get_piece_size()))))


def _copy_codes(path: Path, folder: Path) -> Container[str]:
    """fastBPE's codes are those of subword-nmt's version 0.2, with counts."""
    lines = []
    for number, line in enumerate(read_lines(path), 1):
        fields = line.strip(" ").split(" ")
        if number == 1 and len(fields) == 3:
            lines.append("#version: 0.2")
        if len(fields) in (2, 3):
            lines.append(" ".join(fields[:2]))
        elif line:
            raise UserError(f"{path}, line {number}: expected the two halves of a BPE merge.")
    write_lines(folder / BPE_CODES, lines)
    return {line.replace(" ", "").removesuffix("</w>") for line in lines}

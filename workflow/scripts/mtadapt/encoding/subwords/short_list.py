"""Cutting a pretrained vocabulary down to the pieces that some text needs.

Every character stays, so any other word is still read and written, in smaller pieces.
"""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from mtadapt.corpora.text import batched
from mtadapt.encoding.subwords.pretrained import PretrainedPieces, is_text, write_subwords
from mtadapt.encoding.symbols import SENTENCEPIECE_MODEL

_LINES_AT_ONCE = 10_000


def pieces_in(vocabulary: Path, texts: Mapping[str, Iterable[str]]) -> set[str]:
    """`texts` has the lines of each language."""
    used: set[str] = set()
    for lang, lines in texts.items():
        pieces = PretrainedPieces(vocabulary / lang)
        for batch in batched(lines, _LINES_AT_ONCE):
            used.update(pieces.symbols[id_] for ids in pieces.encode(batch) for id_ in ids)
    return used


def write_short_list(
    vocabulary: Path, langs: Sequence[str], wanted: Iterable[str], common: int, folder: Path
) -> int:
    """Keep the `wanted` pieces and the `common` likeliest ones, and return how many there are."""
    # An export has no protobuf.
    from sentencepiece.sentencepiece_model_pb2 import ModelProto  # noqa: PLC0415

    files = {lang: vocabulary / lang / SENTENCEPIECE_MODEL for lang in langs}
    models = {lang: ModelProto.FromString(file.read_bytes()) for lang, file in files.items()}
    parent = PretrainedPieces(vocabulary / langs[0])
    kept = {*wanted, *_spelling_all(parent.original)}
    for model in models.values():
        likeliest = sorted(model.pieces, key=lambda piece: -piece.score)[:common]
        kept.update(piece.piece for piece in likeliest)
    original = [symbol for symbol in parent.original if symbol in kept]
    for lang, model in models.items():
        is_bpe, pieces = model.trainer_spec.model_type == model.trainer_spec.BPE, list(model.pieces)
        for piece in pieces:
            if piece.type == piece.NORMAL and piece.piece not in kept:
                piece.type = piece.UNUSED
        # BPE merges through its unused pieces, and then takes them apart again.
        if not is_bpe:
            del model.pieces[:]
            model.pieces.extend(piece for piece in pieces if piece.type != piece.UNUSED)
        write_subwords(folder / lang, model.SerializeToString(), original, parent.added)
    return len(original)


def _spelling_all(symbols: Sequence[str]) -> list[str]:
    """Control tokens, bytes, characters, and the pieces of a character that is no piece itself."""
    characters = {symbol for symbol in symbols if len(symbol) == 1}
    return [
        symbol
        for symbol in symbols
        if len(symbol) == 1
        or not is_text(symbol)
        or symbol.startswith("<0x")
        or not characters.issuperset(symbol)
    ]

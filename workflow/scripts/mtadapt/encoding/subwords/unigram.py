"""SentencePiece's unigram model, on raw text."""

import io
from collections.abc import Iterable, Sequence
from pathlib import Path

import sentencepiece

from mtadapt.encoding.symbols import BOS, EOS, PAD, SENTENCEPIECE_MODEL, UNK
from mtadapt.errors import UserError
from mtadapt.store.files import atomic_path

# SentencePiece writes a space as U+2581. The real character travels as its bytes.
_SPACE_MARK = "\u2581"


def learn(lines: Iterable[str], size: int, threads: int, folder: Path) -> None:
    model = io.BytesIO()
    try:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(lines),
            model_writer=model,
            vocab_size=size,
            hard_vocab_limit=False,
            # The default, NFKC, would turn 10⁶ into 106.
            normalization_rule_name="identity",
            byte_fallback=True,
            bos_id=BOS,
            pad_id=PAD,
            eos_id=EOS,
            unk_id=UNK,
            num_threads=threads,
            minloglevel=2,
        )
    except (RuntimeError, ValueError) as error:
        if "required_chars" not in str(error):
            raise
        raise UserError(
            f"{size} pieces cannot hold this text's characters and the 256 bytes. "
            "Raise `subwords.size`."
        ) from error
    with atomic_path(folder / SENTENCEPIECE_MODEL) as scratch:
        scratch.write_bytes(model.getvalue())


class SentencePieces:
    def __init__(self, folder: Path, threads: int) -> None:
        self._model = sentencepiece.SentencePieceProcessor(
            model_file=str(folder / SENTENCEPIECE_MODEL), num_threads=threads
        )
        self.symbols: list[str] = self._model.id_to_piece(list(range(self._model.get_piece_size())))

    def encode(self, lines: Sequence[str], lang: str) -> list[list[int]]:
        encoded: list[list[int]] = self._model.encode(list(lines))
        for position, line in enumerate(lines):
            if _SPACE_MARK in line:
                encoded[position] = self._encode_space_marks(line)
        return encoded

    def _encode_space_marks(self, line: str) -> list[int]:
        # U+0000 is never in imported text, so it has no piece and becomes a byte of its own.
        stand_in = self._model.piece_to_id("<0x00>")
        mark = [self._model.piece_to_id(f"<0x{byte:02X}>") for byte in _SPACE_MARK.encode()]
        ids = self._model.encode(line.replace(_SPACE_MARK, "\0"))
        return [piece for id_ in ids for piece in (mark if id_ == stand_in else [id_])]

    def decode(self, ids: Sequence[int], lang: str) -> str:
        return str(self._model.decode(list(ids)))

    def is_word_boundary(self, before: int, after: int) -> bool:
        return self.symbols[after].startswith(_SPACE_MARK)

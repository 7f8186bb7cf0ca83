"""A pretrained model's subwords, and the characters that its children add to them.

Every supported tokeniser is stored as a SentencePiece model, so translating needs no transformers.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import sentencepiece

from mtadapt.encoding.symbols import PRETRAINED_SYMBOLS, SENTENCEPIECE_MODEL, SPECIAL_SYMBOLS, UNK
from mtadapt.store.files import atomic_path, read_manifest, write_manifest

SPACE_MARK = "\u2581"
# SentencePiece writes a space as U+2581, so the real character travels as a noncharacter.
_REAL_MARK = "\ufdd0"


def control(token: str) -> str:
    """The symbol of a token that is no text, as a language's. No piece holds a space."""
    return f"<control {token}>"


def token_of(symbol: str) -> str:
    """As transformers would name it."""
    token = symbol.removeprefix("<control ").removesuffix(">") if "<control " in symbol else symbol
    return token.replace(" ", "_")


def is_text(symbol: str) -> bool:
    return " " not in symbol and symbol not in SPECIAL_SYMBOLS


class Usage(NamedTuple):
    """How the corpora use a character that a child has added."""

    times: int
    contexts: list[str]
    """It with each neighbour that it has had, in lower case, as in `cœ` and `œu`."""

    def joined(self, other: "Usage") -> "Usage":
        return Usage(self.times + other.times, sorted({*self.contexts, *other.contexts}))


Additions = Mapping[str, Usage]


def contexts_at(line: str, place: int) -> tuple[str, str]:
    around = f" {line} "[place : place + 3]
    return around[:2].lower(), around[1:].lower()


def joined(*additions: Additions) -> dict[str, Usage]:
    together: dict[str, Usage] = {}
    for character, usage in chain.from_iterable(added.items() for added in additions):
        together[character] = usage.joined(together.get(character, Usage(0, [])))
    return together


class PretrainedPieces:
    def __init__(self, folder: Path, threads: int = 1, more: Additions | None = None) -> None:
        """`more` are characters to add, as other members of an ensemble have them."""
        self._model = sentencepiece.SentencePieceProcessor(
            model_file=str(folder / SENTENCEPIECE_MODEL), num_threads=threads
        )
        stored = read_manifest(folder / PRETRAINED_SYMBOLS)
        self.original: list[str] = stored["original"]
        self.added = joined({c: Usage(*usage) for c, usage in stored["added"].items()}, more or {})
        self.symbols = [*self.original, *self.added]
        self._ids = {symbol: id_ for id_, symbol in enumerate(self.symbols) if is_text(symbol)}

    def encode(self, lines: Sequence[str], lang: str = "") -> list[list[int]]:
        marked = [line.replace(SPACE_MARK, _REAL_MARK) for line in lines]
        return [self._look_up(pieces) for pieces in self._model.encode(marked, out_type=str)]

    def decode(self, ids: Sequence[int], lang: str = "") -> str:
        pieces = [self.symbols[id_] for id_ in ids if is_text(self.symbols[id_])]
        # It leaves the marks in a piece that only the other language's model has.
        text = self._model.decode_pieces(pieces).replace(SPACE_MARK, " ") if pieces else ""
        return str(text.lstrip(" ").replace(_REAL_MARK, SPACE_MARK))

    def is_word_boundary(self, before: int, after: int) -> bool:
        return self.symbols[after].startswith(SPACE_MARK)

    def usage_in(self, lines: Iterable[str]) -> dict[str, Usage]:
        """Of each character that the first ancestor lacks."""
        if "<0x00>" in self._ids:
            return {}
        known = {" ", *self.original}
        times, contexts = Counter[str](), defaultdict[str, set[str]](set)
        for line in (line.replace(SPACE_MARK, _REAL_MARK) for line in lines):
            if not known.issuperset(line):
                for place, character in enumerate(line):
                    if character not in known:
                        times[character] += 1
                        contexts[character].update(contexts_at(line, place))
        return {
            character: Usage(times[character], sorted(contexts[character]))
            for character in sorted(times)
        }

    def _look_up(self, pieces: list[str]) -> list[int]:
        """What SentencePiece does not know comes as one piece, and is spelt out."""
        ids = self._ids
        return [ids.get(part, UNK) for p in pieces for part in ([p] if p in ids else p)]


def write_subwords(
    folder: Path, model: bytes, original: Sequence[str], added: Additions | None = None
) -> None:
    with atomic_path(folder / SENTENCEPIECE_MODEL) as scratch:
        scratch.write_bytes(model)
    write_manifest(folder / PRETRAINED_SYMBOLS, {"added": added or {}, "original": original})


def write_extended(parent: Path, usage: Additions, folder: Path) -> None:
    """A child also gives up normalising, by which 10⁶ would become 106."""
    # An export has no protobuf.
    from sentencepiece.sentencepiece_model_pb2 import ModelProto  # noqa: PLC0415

    theirs = ModelProto.FromString((parent / SENTENCEPIECE_MODEL).read_bytes())
    model = ModelProto(pieces=theirs.pieces, trainer_spec=theirs.trainer_spec)
    model.normalizer_spec.add_dummy_prefix = theirs.normalizer_spec.add_dummy_prefix
    model.normalizer_spec.remove_extra_whitespaces = False
    pieces = PretrainedPieces(parent)
    write_subwords(folder, model.SerializeToString(), pieces.original, joined(pieces.added, usage))

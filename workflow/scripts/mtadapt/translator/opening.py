"""Choosing the engine that decodes with some bundles."""

import logging
import tempfile
from collections.abc import Sequence
from pathlib import Path

from mtadapt.config.schema.decoding import Decoding
from mtadapt.decoding.ctranslate2_engine import CTranslate2Engine, runs_on_gpu
from mtadapt.encoding.subwords.pretrained import joined
from mtadapt.encoding.vocabulary import Vocabulary
from mtadapt.models.bundle import Bundle
from mtadapt.models.protocols import Engine
from mtadapt.translator.translator import Translator

log = logging.getLogger(__name__)


def open_translator(
    folders: Sequence[Path],
    decoding: Decoding,
    threads: int = 1,
    gpus: int = 0,
    fast_path: bool | None = None,
    *,
    tries_again: bool = False,
) -> Translator:
    """Several bundles decode as an ensemble. Decode on the CPU if `gpus` is 0.

    `tries_again` is for text that people read or score: see `Translator`.
    """
    first, *others = bundles = [Bundle.open(folder, threads) for folder in folders]
    is_converted = not others and first.converted.exists()
    if is_converted and gpus and not runs_on_gpu():
        # A pretrained model's export has only the converted weights.
        is_converted = not first.checkpoint.exists()
        gpus = 0 if is_converted else gpus
        how = "it decodes on the CPU" if is_converted else f"{first.family_name} decodes on the GPU"
        log.warning(f"CTranslate2 cannot load libcublas.so.12, so {how}")
    if is_converted:
        engine = _ctranslate2(first, gpus, bool(decoding.int8) and not gpus)
    else:
        if others:
            _share_vocabulary(bundles)
        engine = first.family.engine([bundle.load(gpus > 0) for bundle in bundles], fast_path)
    if decoding.int8 and not engine.is_int8:
        log.warning("`decode.int8` has no effect: it needs a single plain Transformer on a CPU")
    return Translator(
        engine, first.framing(), decoding, breaks_off=first.breaks_off, tries_again=tries_again
    )


def _share_vocabulary(members: Sequence[Bundle]) -> None:
    """One parent's children may each have added other characters. All then read all of them."""
    added = [member.vocabulary[member.langs[0]].added for member in members]
    if any(added):
        widest = members[added.index(max(added, key=len))]
        shared = Vocabulary(widest.folder, widest.threads, more=joined(*added))
        for member in members:
            member.vocabulary = shared


def _ctranslate2(bundle: Bundle, gpus: int, int8: bool) -> Engine:
    symbols, copy = bundle.vocabulary.symbols(bundle.langs), bundle.converted_int8
    with tempfile.TemporaryDirectory() as scratch:
        # A bundle of an earlier release has no int8 copy.
        if int8 and not copy.exists():
            # This imports torch, which takes longer than translating a page does.
            from mtadapt.models.conversion import convert  # noqa: PLC0415

            convert(bundle.load().ctranslate2_spec(), copy := Path(scratch, copy.name), int8=True)
        return CTranslate2Engine(
            bundle.converted, symbols, gpus, bundle.threads, copy if int8 else None
        )

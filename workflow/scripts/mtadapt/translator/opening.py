"""Choosing the engine that decodes with some bundles."""

import logging
import tempfile
from collections.abc import Sequence
from pathlib import Path

from mtadapt.config.schema.decoding import Decoding
from mtadapt.decoding.ctranslate2_engine import CTranslate2Engine, runs_on_gpu
from mtadapt.device import CPU, Device
from mtadapt.encoding.subwords.pretrained import joined
from mtadapt.encoding.vocabulary import Vocabulary
from mtadapt.models.bundle import Bundle
from mtadapt.models.search import Engine
from mtadapt.translator.translator import Translator

log = logging.getLogger(__name__)


def open_translator(
    folders: Sequence[Path], decoding: Decoding, device: Device = CPU, *, tries_again: bool = False
) -> Translator:
    """Load these bundles into a translator. Several decode as an ensemble.

    `tries_again` is for text that people read or score: see `Translator`.
    """
    bundles = [Bundle.open(folder, device.threads) for folder in folders]
    engine, first = _engine(bundles, device, bool(decoding.int8)), bundles[0]
    if decoding.int8 and not engine.is_int8:
        log.warning("`decode.int8` has no effect: it needs a single plain Transformer on a CPU")
    return Translator(
        engine,
        first.framing(),
        decoding,
        breaks_off=first.breaks_off,
        tries_again=tries_again,
        typography=first.typography,
    )


def _engine(bundles: Sequence[Bundle], device: Device, int8: bool) -> Engine:
    first, *others = bundles
    if others:
        _share_vocabulary(bundles)
    if others or not first.converted.exists():
        return _in_torch(bundles, device)
    if device.on_gpu and not runs_on_gpu():
        problem = "CTranslate2 cannot load libcublas.so.12"
        # Some exports have only the converted weights.
        if first.checkpoint.exists():
            log.warning(f"{problem}, so {first.family_name} decodes on the GPU")
            return _in_torch(bundles, device)
        log.warning(f"{problem}, so it decodes on the CPU")
        device = device.without_gpus()
    return _ctranslate2(first, device, int8 and not device.on_gpu)


def _in_torch(bundles: Sequence[Bundle], device: Device) -> Engine:
    decoders = [bundle.family.decoder(bundle.load(device), device) for bundle in bundles]
    # An export that CTranslate2 runs has no torch.
    from mtadapt.decoding.torch_engine import TorchEngine  # noqa: PLC0415

    return TorchEngine(decoders)


def _share_vocabulary(members: Sequence[Bundle]) -> None:
    """One parent's children may each have added other characters. All then read all of them."""
    added = [member.vocabulary[member.langs[0]].added for member in members]
    if any(added):
        widest = members[added.index(max(added, key=len))]
        shared = Vocabulary(widest.folder, widest.threads, more=joined(*added))
        for member in members:
            member.vocabulary = shared


def _ctranslate2(bundle: Bundle, device: Device, int8: bool) -> Engine:
    symbols, copy = bundle.vocabulary.symbols(bundle.langs), bundle.converted_int8
    with tempfile.TemporaryDirectory() as scratch:
        # A bundle of an earlier release has no int8 copy.
        if int8 and not copy.exists():
            # This imports torch, which takes longer than translating a page does.
            from mtadapt.models.conversion import convert, spec_of  # noqa: PLC0415

            copy = Path(scratch, copy.name)
            convert(spec_of(bundle.load(device)), copy, int8=True)
        return CTranslate2Engine(bundle.converted, symbols, device, copy if int8 else None)

"""Choosing the engine that decodes with some bundles."""

import logging
import tempfile
from collections.abc import Sequence
from pathlib import Path

from mtadapt.config.schema.decoding import Decoding, Precision
from mtadapt.decoding.ctranslate2_engine import CTranslate2Engine, precisions_on, runs_on_gpu
from mtadapt.decoding.overflow import OVERFLOWS
from mtadapt.device import CPU, Device
from mtadapt.encoding.subwords.pretrained import joined
from mtadapt.encoding.vocabulary import Vocabulary
from mtadapt.errors import UserError
from mtadapt.installation import CUBLAS_IS_MISSING
from mtadapt.models.bundle import Bundle
from mtadapt.models.search import Engine
from mtadapt.translator.endpoint_engine import EndpointEngine
from mtadapt.translator.translator import Translator

log = logging.getLogger(__name__)


def open_translator(
    folders: Sequence[Path], decoding: Decoding, device: Device = CPU, *, tries_again: bool = False
) -> Translator:
    """Load these bundles into a translator. Several decode as an ensemble.

    `tries_again` is for text that people read or score: see `Translator`.
    """
    bundles = [Bundle.open(folder, device.threads) for folder in folders]
    engine, first = _engine(bundles, device, decoding.precision or "float32"), bundles[0]
    return Translator(
        engine,
        first.framing(),
        decoding,
        breaks_off=first.breaks_off,
        tries_again=tries_again,
        typography=first.typography,
    )


def _engine(bundles: Sequence[Bundle], device: Device, precision: Precision) -> Engine:
    """A missing library may move the work, with a warning, but never changes its precision."""
    first, *others = bundles
    if first.declaration.is_served:
        return EndpointEngine(first.folder, first.framing())
    if precision == "float16" and any(bundle.overflows_float16 for bundle in bundles):
        raise UserError(OVERFLOWS)
    if others:
        _share_vocabulary(bundles)
    if others or not (first.is_converted or first.is_adapter):
        return _in_torch(bundles, device, precision)
    if device.on_gpu and not runs_on_gpu():
        # Some exports have only the converted weights.
        if first.checkpoint.exists() and precision != "int8":
            log.warning(f"torch decodes in place of CTranslate2. {CUBLAS_IS_MISSING}")
            return _in_torch(bundles, device, precision)
        device = device.without_gpus()
        if precision not in precisions_on(device):
            raise UserError(f"decode.precision: {precision} needs the GPU. {CUBLAS_IS_MISSING}")
        log.warning(f"The CPU decodes in place of the GPU. {CUBLAS_IS_MISSING}")
    return (_generator if first.chat else _ctranslate2)(first, device, precision)


def _in_torch(bundles: Sequence[Bundle], device: Device, precision: Precision) -> Engine:
    # An export that CTranslate2 runs has no torch.
    from mtadapt.decoding.torch_engine import TorchEngine, loading  # noqa: PLC0415

    if precision == "int8":
        # It is often set for a whole study, or inherited from an ensemble's first member.
        log.warning("int8 needs a single plain Transformer, so this system decodes in float32")
        precision = "float32"
    with loading():
        decoders = [bundle.family.decoder(bundle.load(device), device) for bundle in bundles]
    return TorchEngine(decoders, device, precision)


def _share_vocabulary(members: Sequence[Bundle]) -> None:
    """One parent's children may each have added other characters. All then read all of them."""
    added = [member.vocabulary[member.langs[0]].added for member in members]
    if any(added):
        widest = members[added.index(max(added, key=len))]
        shared = Vocabulary(widest.folder, widest.threads, more=joined(*added))
        for member in members:
            member.vocabulary = shared


def _generator(bundle: Bundle, device: Device, precision: Precision) -> Engine:
    # Only an export of a language model has the libraries of its tokeniser.
    from mtadapt.decoding.generator_engine import GeneratorEngine  # noqa: PLC0415

    assert bundle.chat
    if not bundle.is_adapter:
        return GeneratorEngine(bundle.converted, bundle.chat, device, precision)
    from mtadapt.models.conversion import convert_bundle  # noqa: PLC0415

    with tempfile.TemporaryDirectory() as scratch:
        if not convert_bundle(bundle, Path(scratch, "merged")):
            return _in_torch([bundle], device, precision)
        return GeneratorEngine(Path(scratch, "merged"), bundle.chat, device, precision)


def _ctranslate2(bundle: Bundle, device: Device, precision: Precision) -> Engine:
    symbols = bundle.vocabulary.symbols(bundle.langs)
    folder = bundle.converted_int8 if precision == "int8" else bundle.converted
    with tempfile.TemporaryDirectory() as scratch:
        # A bundle of an earlier release has no int8 copy.
        if not folder.exists():
            # This imports torch, which takes longer than translating a page does.
            from mtadapt.models.conversion import convert, spec_of  # noqa: PLC0415

            folder = Path(scratch, folder.name)
            convert(spec_of(bundle.load(device.without_gpus())), folder, int8=True)
        return CTranslate2Engine(folder, symbols, device, precision)

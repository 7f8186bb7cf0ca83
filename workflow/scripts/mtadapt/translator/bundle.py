"""A model bundle: the folder that holds all that translation needs."""

import logging
from collections.abc import Sequence
from pathlib import Path

from mtadapt.encoding.vocabulary import Vocabulary
from mtadapt.nmt import ctranslate2_engine
from mtadapt.nmt.settings import Search
from mtadapt.store.files import read_manifest
from mtadapt.translator.translator import Engine, Translator

log = logging.getLogger(__name__)

CHECKPOINT = "model.pt"
CONVERTED = "ctranslate2"
CONVERTED_ENCODER = "ctranslate2-encoder"


def open_translator(
    bundles: Sequence[Path],
    search: Search,
    threads: int = 1,
    gpus: int = 0,
    fast_path: bool | None = None,
    *,
    int8_by_default: bool = False,
) -> Translator:
    """Several bundles decode as an ensemble. Decode on the CPU if `gpus` is 0."""
    langs = read_manifest(bundles[0] / "bundle.json")["langs"]
    vocabulary = Vocabulary(bundles[0], threads)
    symbols = vocabulary.symbols(langs)
    engine: Engine
    if _ctranslate2_can_run(bundles, gpus):
        int8 = int8_by_default if search.int8 is None else search.int8
        engine = ctranslate2_engine.CTranslate2Engine(
            bundles[0] / CONVERTED, symbols, gpus, threads, int8
        )
    else:
        from mtadapt.nmt.device import take_device  # noqa: PLC0415
        from mtadapt.nmt.fairseq_engine import FairseqEngine  # noqa: PLC0415

        paths = [bundle / CHECKPOINT for bundle in bundles]
        engine = FairseqEngine.from_checkpoints(
            paths, symbols, take_device(gpus, threads), fast_path
        )
    if search.int8 and not engine.is_int8:
        log.warning("`decode.int8` has no effect: it needs a single plain Transformer on a CPU")
    return Translator(engine, vocabulary, langs, search)


def _ctranslate2_can_run(bundles: Sequence[Path], gpus: int) -> bool:
    if len(bundles) > 1 or not (bundles[0] / CONVERTED).exists():
        return False
    if gpus and not ctranslate2_engine.runs_on_gpu():
        log.warning("CTranslate2 cannot load libcublas.so.12, so fairseq decodes on the GPU")
        return False
    return True

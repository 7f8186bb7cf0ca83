"""A model bundle: the folder that holds all that translation needs."""

import logging
from pathlib import Path

from mtadapt.encoding.subwords import Subwords
from mtadapt.nmt import ctranslate2_engine
from mtadapt.nmt.settings import Search
from mtadapt.store.files import read_manifest
from mtadapt.translator.translator import Engine, Translator

log = logging.getLogger(__name__)

CHECKPOINT = "model.pt"
CONVERTED = "ctranslate2"


def open_translator(bundle: Path, search: Search, threads: int = 1, gpus: int = 0) -> Translator:
    """Decode on the CPU if `gpus` is 0."""
    langs = read_manifest(bundle / "bundle.json")["langs"]
    subwords = Subwords(bundle, threads)
    engine: Engine
    if gpus and not ctranslate2_engine.runs_on_gpu():
        from mtadapt.nmt.fairseq_engine import FairseqEngine  # noqa: PLC0415

        log.warning("CTranslate2 cannot load libcublas.so.12, so fairseq decodes on the GPU")
        engine = FairseqEngine.from_checkpoint(bundle / CHECKPOINT, subwords.symbols, "cuda")
    else:
        engine = ctranslate2_engine.CTranslate2Engine(
            bundle / CONVERTED, subwords.symbols, gpus, threads
        )
    return Translator(engine, subwords, langs, search)

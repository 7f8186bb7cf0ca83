"""Steps that run a trained model. They never open a reference."""

import logging
from dataclasses import replace
from itertools import islice

from mtadapt.corpora.corpus import Corpus, write_corpus
from mtadapt.encoding.tags import Tagging
from mtadapt.nmt.ctranslate2_engine import visible_gpus
from mtadapt.nmt.settings import MOST_SOURCE_PIECES, Sampling, Search, is_fast
from mtadapt.progress import Progress
from mtadapt.report.priming import PRIMING_COLUMNS, priming_rows
from mtadapt.steps.priming import memory_of
from mtadapt.store.files import Json, write_lines
from mtadapt.store.jobs import Job
from mtadapt.store.tsv import write_tsv
from mtadapt.translator.bundle import open_translator
from mtadapt.translator.translator import LINES_AT_ONCE, Translator

log = logging.getLogger(__name__)


def decode(job: Job) -> Json:
    corpus, translator = Corpus(job.input("corpus")), _translator(job)
    memory = memory_of(job, translator.vocabulary)
    stream = translator.translate_segments(
        corpus.segments([job.settings["source"]]),
        Tagging(**job.settings["tagging"]),
        job.settings.get("section"),
        memory.primes() if memory else None,
    )
    answers = list(Progress("lines", corpus.lines).track(stream, LINES_AT_ONCE))
    write_lines(job.folder / "translation.txt", (answer.text for _, answer in answers))
    summary = {"lines": corpus.lines, **_summary(translator)}
    if memory:
        write_tsv(job.folder / "priming.tsv", PRIMING_COLUMNS, priming_rows(answers, memory))
        summary["priming"] = counts = {
            "primed": sum(answer.primed for _, answer in answers),
            "too_long": translator.primes_too_long,
            "empty_continuations": translator.empty_continuations,
        }
        log.info(", ".join(f"{name.replace('_', ' ')} {n:,}" for name, n in counts.items()))
    return summary


def backtranslate(job: Job) -> Json:
    corpus = Corpus(job.input("corpus"))
    translator = _translator(job, int8_by_default=is_fast(job.fast_path, on_gpu=False))
    start, end = job.shard_of(corpus.lines)
    answers = translator.translate_segments(
        islice(corpus.segments(), start, end), Tagging(**job.settings["tagging"])
    )
    pairs = (segment._replace(texts=(answer.text, segment.texts[0])) for segment, answer in answers)
    tracked = Progress("lines", end - start).track(pairs, LINES_AT_ONCE)
    return {**write_corpus(job.folder, job.settings["langs"], tracked), **_summary(translator)}


def _translator(job: Job, int8_by_default: bool = False) -> Translator:
    search = Search(**job.settings["search"])
    if stated := job.settings["search"].get("sampling"):
        seed = (stated["seed"] * job.settings["shards"] + job.settings["shard"]) % 2**31
        search = replace(search, sampling=Sampling(**{**stated, "seed": seed}))
    gpus = job.usable_gpus(visible_gpus()) if job.gpus else 0
    translator = open_translator(
        job.inputs("model"),
        search,
        job.threads,
        gpus,
        job.fast_path,
        int8_by_default=int8_by_default,
    )
    log.info(f"{translator.engine.name}, {'int8' if translator.engine.is_int8 else 'float32'}")
    return translator


def _summary(translator: Translator) -> Json:
    if translator.lines_cut:
        log.warning(
            f"{translator.lines_cut:,} line(s) of over {MOST_SOURCE_PIECES} pieces "
            "were translated in parts"
        )
    engine = translator.engine
    return {"engine": engine.name, "int8": engine.is_int8, "lines_cut": translator.lines_cut}

"""Steps that run a trained model. They never open a reference."""

import logging
from itertools import islice

from mtadapt.corpora.corpus import Corpus, write_corpus
from mtadapt.encoding.tags import Tagging
from mtadapt.nmt.ctranslate2_engine import visible_gpus
from mtadapt.nmt.settings import MOST_SOURCE_PIECES, Search
from mtadapt.progress import Progress
from mtadapt.store.files import Json, write_lines
from mtadapt.store.jobs import Job
from mtadapt.translator.bundle import open_translator
from mtadapt.translator.translator import Translator

log = logging.getLogger(__name__)


def decode(job: Job) -> Json:
    corpus, translator = Corpus(job.input("corpus")), _translator(job)
    answers = translator.translate_segments(
        corpus.segments([job.settings["source"]]),
        Tagging(**job.settings["tagging"]),
        job.settings.get("section"),
    )
    outputs = Progress("lines", corpus.lines).track(output for _, output in answers)
    write_lines(job.folder / "translation.txt", outputs)
    return {"lines": corpus.lines, **_summary(translator)}


def backtranslate(job: Job) -> Json:
    corpus, translator = Corpus(job.input("corpus")), _translator(job)
    shard, shards = job.settings["shard"], job.settings["shards"]
    start, end = (corpus.lines * edge // shards for edge in (shard, shard + 1))
    answers = translator.translate_segments(
        islice(corpus.segments(), start, end), Tagging(**job.settings["tagging"])
    )
    pairs = (segment._replace(texts=(output, segment.texts[0])) for segment, output in answers)
    tracked = Progress("lines", end - start).track(pairs)
    return {**write_corpus(job.folder, job.settings["langs"], tracked), **_summary(translator)}


def _translator(job: Job) -> Translator:
    search = Search(**job.settings["search"])
    gpus = job.usable_gpus(visible_gpus()) if job.gpus else 0
    return open_translator(job.input("model"), search, job.threads, gpus)


def _summary(translator: Translator) -> Json:
    if translator.lines_cut:
        log.warning(
            f"{translator.lines_cut:,} line(s) of over {MOST_SOURCE_PIECES} pieces "
            "were translated in parts"
        )
    return {"engine": translator.engine.name, "lines_cut": translator.lines_cut}

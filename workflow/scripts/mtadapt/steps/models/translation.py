"""Steps that run a trained model. They never open a reference."""

import logging
import math
from collections.abc import Iterator
from itertools import islice

from mtadapt.config.schema.decoding import Decoding
from mtadapt.corpora.corpus import Corpus, Segment, write_corpus
from mtadapt.decoding.ctranslate2_engine import visible_gpus
from mtadapt.models.limits import MOST_SOURCE_PIECES
from mtadapt.progress import Progress
from mtadapt.report.priming import PRIMING_COLUMNS, priming_rows
from mtadapt.retrieval import neighbours
from mtadapt.retrieval.datastore import Datastore
from mtadapt.stages.models import BacktranslateSpec, DecodeSpec
from mtadapt.store.artefacts import folders_of
from mtadapt.store.files import Json, write_lines
from mtadapt.store.jobs import Job
from mtadapt.store.tsv import write_tsv
from mtadapt.translator.opening import open_translator
from mtadapt.translator.spelling import losses_in_words
from mtadapt.translator.terms.glossary import Glossary
from mtadapt.translator.terms.placing import answers_with_terms
from mtadapt.translator.translator import LINES_AT_ONCE, Answer, Translator

log = logging.getLogger(__name__)


def decode(spec: DecodeSpec, job: Job) -> Json:
    corpus, translator = Corpus(spec.corpus.folder), _translator(spec, job, spec.decoding)
    langs = translator.framing.langs
    glossary = spec.glossary and Glossary.read(spec.glossary.path, langs)
    datastore, primes = None, None
    if spec.priming and spec.neighbours:
        priming = spec.priming
        if spec.threshold:
            chosen = spec.threshold.result()["min_sim"]
            priming = priming.model_copy(update={"min_sim": math.inf if chosen is None else chosen})
        datastore = Datastore(folders_of(spec.datastore), priming, translator.framing)
        primes = datastore.primes(hits := neighbours.load(spec.neighbours.folder))
    segments = corpus.segments([spec.source])
    stream = translator.translate_segments(segments, spec.tagging, spec.section, primes)
    answers = list(Progress("lines", corpus.lines).track(stream, LINES_AT_ONCE))
    if glossary:
        all_primes = list(datastore.primes(hits)) if datastore else None
        answers = answers_with_terms(
            answers, glossary, translator, spec.tagging, spec.section, all_primes
        )
    write_lines(job.folder / "translation.txt", (answer.text for _, answer in answers))
    lost = {number: answer.lost for number, (_, answer) in enumerate(answers, 1) if answer.lost}
    summary = {"lines": corpus.lines, **_summary(translator, lost)}
    short = [number for number, (_, answer) in enumerate(answers, 1) if answer.is_cut_short]
    summary["cut_short"] = short
    if short:
        log.warning(f"{len(short):,} translation(s) seem cut short, the first in line {short[0]}")
    if glossary:
        summary["lacking_terms"] = _lacking_terms(answers, glossary)
    if datastore:
        write_tsv(
            job.folder / "priming.tsv", PRIMING_COLUMNS, priming_rows(answers, datastore, hits)
        )
        summary["priming"] = counts = {
            "primed": sum(answer.primed for _, answer in answers),
            "too_long": translator.primes_too_long,
            "empty_continuations": translator.empty_continuations,
        }
        log.info(", ".join(f"{name.replace('_', ' ')} {n:,}" for name, n in counts.items()))
        if not counts["primed"] and not spec.threshold:
            log.warning("no line was primed. Check `decode.min_sim`, and the datastore's languages")
    return summary


def _lacking_terms(answers: list[tuple[Segment, Answer]], glossary: Glossary) -> Json:
    """The terms that could not be placed, by line."""
    lacking = {
        str(number): [term.source for term in unused]
        for number, (segment, answer) in enumerate(answers, 1)
        if (unused := glossary.unused(segment.texts[0], answer.text))
    }
    if lacking:
        named = "; ".join(f"{', '.join(own)} in line {n}" for n, own in islice(lacking.items(), 10))
        log.warning(f"{len(lacking):,} line(s) lack a term of the glossary: {named}")
    return lacking


def backtranslate(spec: BacktranslateSpec, job: Job) -> Json:
    corpus = Corpus(spec.corpus.folder)
    decoding = spec.decoding
    if sampling := decoding.sampling:
        own = {"seed": (sampling.seed * spec.shards + spec.shard) % 2**31}
        decoding = decoding.model_copy(update={"sampling": sampling.model_copy(update=own)})
    # Only a CPU decodes in int8, and every shard of a corpus must have the same precision.
    needs_cpu = bool(decoding.int8) and len(spec.models) == 1
    translator = _translator(spec, job, decoding, on_cpu=needs_cpu)
    start, end = spec.span(corpus.lines)
    answers = translator.translate_segments(islice(corpus.segments(), start, end), spec.tagging)
    lost = {}

    def pairs() -> Iterator[Segment]:
        for number, (segment, answer) in enumerate(answers, 1):
            if answer.lost:
                lost[number] = answer.lost
            yield segment._replace(texts=(answer.text, segment.texts[0]))

    tracked = Progress("lines", end - start).track(pairs(), LINES_AT_ONCE)
    return {**write_corpus(job.folder, spec.langs, tracked), **_summary(translator, lost)}


def _translator(
    spec: DecodeSpec | BacktranslateSpec, job: Job, decoding: Decoding, on_cpu: bool = False
) -> Translator:
    gpus = job.usable_gpus(visible_gpus()) if job.gpus and not on_cpu else 0
    models = folders_of(spec.models)
    translator = open_translator(
        models,
        decoding,
        job.threads,
        gpus,
        spec.fast_path,
        tries_again=isinstance(spec, DecodeSpec),
    )
    log.info(f"{translator.engine.name}, {'int8' if translator.engine.is_int8 else 'float32'}")
    return translator


def _summary(translator: Translator, lost: dict[int, str]) -> Json:
    """`lost` has the characters that were not carried over, by line."""
    if lost:
        log.warning(losses_in_words({f"line {number}": own for number, own in lost.items()}))
    if translator.lines_cut:
        log.warning(
            f"{translator.lines_cut:,} line(s) of over {MOST_SOURCE_PIECES} pieces "
            "were translated in parts"
        )
    engine = translator.engine
    return {
        "engine": engine.name,
        "int8": engine.is_int8,
        "lines_cut": translator.lines_cut,
        "lost_characters": lost,
    }

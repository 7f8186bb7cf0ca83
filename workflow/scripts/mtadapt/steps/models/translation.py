"""Steps that run a trained model. Only one that learns opens a reference, in `streaming`."""

import logging
from collections.abc import Iterator
from dataclasses import asdict
from itertools import islice

from mtadapt.config.schema.decoding import Decoding
from mtadapt.corpora.corpus import Corpus, Segment, write_corpus
from mtadapt.device import Device
from mtadapt.documents.corpus_lines import translate_lines
from mtadapt.documents.second_tries import UNUSABLE
from mtadapt.progress import Progress
from mtadapt.report.priming import PRIMING_COLUMNS, priming_rows
from mtadapt.stages.models import BacktranslateSpec, DecodeSpec
from mtadapt.steps.devices import take_device, take_torch_device
from mtadapt.steps.models.line_primes import LinePrimes
from mtadapt.store.artefacts import folders_of
from mtadapt.store.files import Json, write_lines
from mtadapt.store.jobs import Job
from mtadapt.store.tsv import write_tsv
from mtadapt.translator.endpoint_engine import EndpointEngine
from mtadapt.translator.flags import Flag
from mtadapt.translator.opening import open_translator
from mtadapt.translator.sentence_translator import SentenceTranslator
from mtadapt.translator.spelling import losses_in_words
from mtadapt.translator.terms.glossary import Glossary
from mtadapt.translator.translator import LINES_AT_ONCE, Translator

log = logging.getLogger(__name__)


def decode(spec: DecodeSpec, job: Job) -> Json:
    """Translate a dev or test set, as `mtadapt translate` does without a memory."""
    corpus, translator = Corpus(spec.corpus.folder), _translator(spec, job, spec.decoding)
    glossary = (
        Glossary.read(spec.glossary.path, translator.framing.langs) if spec.glossary else None
    )
    device = Device(threads=job.threads)
    primes = LinePrimes(spec, translator.framing, device) if spec.priming else None
    segments = (
        segment._replace(line=number, section=spec.section or segment.section)
        for number, segment in enumerate(corpus.segments([spec.source]), 1)
    )
    progress, summary = Progress("lines", corpus.lines), Json()
    if spec.learning:
        # This imports torch, which CTranslate2 can do without.
        from mtadapt.steps.models.streaming import Stream  # noqa: PLC0415

        stream = Stream(spec, translator, take_torch_device(job, fast_path=spec.fast_path))
        lines = list(progress.track(stream.lines(segments, glossary, primes), spec.learning.every))
        summary["learning"] = stream.summary()
    else:
        translated = translate_lines(
            segments,
            SentenceTranslator(translator, spec.tagging, glossary, for_people=True),
            primes.of_lines() if primes else None,
            headings=spec.headings,
            search=primes.of_sentences if primes else None,
        )
        lines = list(progress.track(translated, LINES_AT_ONCE))
    write_lines(job.folder / "translation.txt", (line.text() for _, line in lines))
    lost = {segment.line: line.lost for segment, line in lines if line.lost}
    summary |= {"lines": corpus.lines, **_summary(translator, lost)}
    _warn([flag for s, line in lines for flag in line.flags(f"line {s.line}", s.texts[0])])
    if primes:
        rows = priming_rows(lines, primes.datastore, primes.hits)
        write_tsv(job.folder / "priming.tsv", PRIMING_COLUMNS, rows)
        summary["priming"] = counts = {
            "primed": sum(line.is_primed for _, line in lines),
            "too_long": translator.primes_too_long,
            "empty_continuations": translator.empty_continuations,
        }
        log.info(", ".join(f"{name.replace('_', ' ')} {n:,}" for name, n in counts.items()))
        if not counts["primed"] and not spec.threshold:
            log.warning("no line was primed. Check `decode.min_sim`, and the datastore's languages")
    return summary


def _warn(flags: list[Flag]) -> None:
    short = [flag for flag in flags if flag.kind == "omission"]
    if short:
        log.warning(f"{len(short):,} translation(s) seem cut short, the first in {short[0].place}")
    left = [flag for flag in flags if (flag.kind, flag.detail) == UNUSABLE]
    if left:
        log.warning(f"{len(left):,} line(s) were left untranslated, the first in {left[0].place}")
    lacking = [f"{flag.detail} in {flag.place}" for flag in flags if flag.kind == "term"]
    if lacking:
        log.warning(
            f"{len(lacking):,} term(s) of the glossary are missing: {'; '.join(lacking[:10])}"
        )


def backtranslate(spec: BacktranslateSpec, job: Job) -> Json:
    """Translate one shard of a corpus into the sources of new pairs."""
    corpus, decoding = Corpus(spec.corpus.folder), spec.decoding
    if decoding.sampling:
        seed = (decoding.sampling.seed * spec.shards + spec.shard) % 2**31
        sampling = decoding.sampling.model_copy(update={"seed": seed})
        decoding = decoding.model_copy(update={"sampling": sampling})
    translator = _translator(spec, job, decoding)
    start, end = spec.span(corpus.lines)
    sentences = SentenceTranslator(translator, spec.tagging)
    lines = translate_lines(islice(corpus.segments(), start, end), sentences, as_trained=True)
    lost = {}

    def pairs() -> Iterator[Segment]:
        for number, (segment, line) in enumerate(lines, 1):
            if line.lost:
                lost[number] = line.lost
            yield segment._replace(texts=(line.text(), segment.texts[0]))

    tracked = Progress("lines", end - start).track(pairs(), LINES_AT_ONCE)
    return {**write_corpus(job.folder, spec.langs, tracked), **_summary(translator, lost)}


def _translator(spec: DecodeSpec | BacktranslateSpec, job: Job, decoding: Decoding) -> Translator:
    device = take_device(job, fast_path=spec.fast_path)
    models, tries_again = folders_of(spec.models), isinstance(spec, DecodeSpec)
    translator = open_translator(models, decoding, device, tries_again=tries_again)
    log.info(", ".join(filter(None, [translator.engine.name, translator.engine.precision])))
    return translator


def _summary(translator: Translator, lost: dict[int, str]) -> Json:
    """`lost` has the characters that were not carried over, by line."""
    if lost:
        log.warning(losses_in_words({f"line {number}": signs for number, signs in lost.items()}))
    if translator.lines_cut:
        log.warning(
            f"{translator.lines_cut:,} line(s) of over {translator.most_pieces} pieces "
            "were translated in parts"
        )
    engine = translator.engine
    return {
        **(asdict(engine.session.usage) if isinstance(engine, EndpointEngine) else {}),
        "engine": engine.name,
        "precision": engine.precision,
        "lines_cut": translator.lines_cut,
        "lost_characters": lost,
    }

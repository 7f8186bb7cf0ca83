"""Our encoding step against stock subword tools and fairseq-preprocess, in warm processes."""

import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.inputs import LANGS, built, large_plan
from benchmarks.measuring import Row, Setup, row
from benchmarks.peers import segmenting
from benchmarks.processes import Fairseq, OwnProcess, stock_fairseq
from mtadapt.corpora.corpus import text_file
from mtadapt.encoding.binary import EncodedCorpus
from mtadapt.encoding.subwords.subwords import Subwords
from mtadapt.encoding.symbols import EOS
from mtadapt.steps.runner import run_step
from mtadapt.store.jobs import Job


class Method(NamedTuple):
    name: str
    peer: Callable[[Sequence[Path], str, Path, Path], None]
    pairs: int
    least_agreement: float
    """The share of the lines that must get the same ids."""


# Stock Moses cuts km/h and 10:30 apart, which ours keeps whole.
METHODS = {
    "encoding": Method("sentencepiece", segmenting.unigram, 50_000, 1),
    "encoding_bpe": Method("bpe", segmenting.bpe, 10_000, 0.9),
}


def rows(setup: Setup) -> Iterator[Row]:
    with stock_fairseq() as fairseq:
        for stage, method in METHODS.items():
            yield _compare(stage, method, fairseq, setup)


def _compare(stage: str, method: Method, fairseq: Fairseq, setup: Setup) -> Row:
    plan = large_plan(method.pairs, setup.mirror, setup.scratch, method.name)
    (encoded,) = plan.models.mixture(plan.trained["large"]).upstream()
    text, vocabulary = built(plan, encoded.spec.corpus), built(plan, encoded.spec.vocabulary)
    ratios = []
    with OwnProcess() as process, OwnProcess() as rival:
        # The first round pays for the imports, and is not counted.
        for _ in range(1 + setup.rounds):
            shutil.rmtree(encoded.folder, ignore_errors=True)
            plan.store.write_spec(encoded)
            seconds = _timed(process.call, run_step, Job(encoded.folder))
            subwords = Subwords(vocabulary)
            peers = _timed(_peer, method, text, subwords, rival, fairseq, setup.scratch)
            ratios.append(peers / seconds)
        megabytes = process.peak_megabytes()
    corpus = EncodedCorpus(encoded.folder)
    same = float(np.mean([_same_lines(corpus, lang, setup.scratch) for lang in LANGS]))
    details = f"{corpus.lines:,} pairs in {seconds:.1f} s; {same:.1%} of lines get the same ids"
    return row(stage, ratios[1:], None, megabytes, same >= method.least_agreement, details)


def _timed(function: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def _peer(
    method: Method, text: Path, subwords: Subwords, rival: OwnProcess, fairseq: Fairseq, to: Path
) -> None:
    subwords.write_dictionary(to / "dict.txt")
    shutil.rmtree(to / "binary", ignore_errors=True)
    for lang in LANGS:
        files = text / text_file(lang), to / f"pieces.{lang}"
        rival.call(method.peer, subwords.files, lang, *files)
    fairseq(
        "preprocess",
        f"--source-lang={LANGS[0]}",
        f"--target-lang={LANGS[1]}",
        f"--trainpref={to / 'pieces'}",
        f"--srcdict={to / 'dict.txt'}",
        "--joined-dictionary",
        f"--destdir={to / 'binary'}",
    )


def _same_lines(corpus: EncodedCorpus, lang: str, folder: Path) -> list[bool]:
    ours = np.split(corpus[f"ids.{lang}"], corpus[f"lengths.{lang}"].cumsum()[:-1])
    ids = np.fromfile(folder / "binary" / f"train.{'-'.join(LANGS)}.{lang}.bin", "<u2")
    theirs = np.split(ids, np.flatnonzero(ids == EOS)[:-1] + 1)
    return [np.array_equal(a, b[:-1]) for a, b in zip(ours, theirs, strict=True)]

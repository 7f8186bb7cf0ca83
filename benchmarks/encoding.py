"""Our encoding job against SentencePiece followed by fairseq-preprocess."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.inputs import LANGS, built, large_plan, run_step_again
from benchmarks.measuring import PEER_PYTHON, PEERS, Row, Setup, row, run
from benchmarks.processes import STOCK_FAIRSEQ
from mtadapt.corpora.corpus import text_file
from mtadapt.encoding.binary import EncodedCorpus
from mtadapt.encoding.subwords.subwords import Subwords
from mtadapt.encoding.symbols import EOS

PAIRS = 100_000


def rows(setup: Setup) -> Iterator[Row]:
    plan = large_plan(PAIRS, setup.mirror, setup.scratch)
    (encoded,) = plan.models.mixture(plan.trained["large"]).upstream()
    text, vocabulary = built(plan, encoded.spec.corpus), built(plan, encoded.spec.vocabulary)
    ratios = []
    for _ in range(setup.rounds):
        ours = run_step_again(plan, encoded)
        ratios.append(_time_peer(text, Subwords(vocabulary), setup.scratch) / ours.seconds)
    corpus = EncodedCorpus(encoded.folder)
    same = all(
        np.array_equal(
            np.insert(corpus[f"ids.{lang}"], corpus[f"lengths.{lang}"].cumsum(), EOS),
            np.fromfile(setup.scratch / "binary" / f"train.{'-'.join(LANGS)}.{lang}.bin", "<u2"),
        )
        for lang in LANGS
    )
    yield row(
        "encoding",
        ratios,
        5,
        ours.megabytes,
        same,
        f"{corpus.lines:,} cleaned pairs in {ours.seconds:.1f} s",
    )


def _time_peer(text: Path, subwords: Subwords, folder: Path) -> float:
    subwords.write_dictionary(folder / "dict.txt")
    shutil.rmtree(folder / "binary", ignore_errors=True)
    segment = [PEER_PYTHON, PEERS / "spm_encode.py", subwords.files[0]]
    runs = [run(*segment, text / text_file(lang), folder / f"pieces.{lang}") for lang in LANGS]
    binarising = run(
        *STOCK_FAIRSEQ,
        "preprocess",
        f"--source-lang={LANGS[0]}",
        f"--target-lang={LANGS[1]}",
        f"--trainpref={folder / 'pieces'}",
        f"--srcdict={folder / 'dict.txt'}",
        "--joined-dictionary",
        f"--destdir={folder / 'binary'}",
    )
    return sum(each.seconds for each in [*runs, binarising])

"""The metrics that only some tables show: a glossary's terms, COMET, and a user's own."""

import json
import math
import os
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from numbers import Real
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mtadapt.corpora.corpus import Corpus
from mtadapt.errors import UserError
from mtadapt.installation import PACKAGE
from mtadapt.metrics.resampling import Scored
from mtadapt.metrics.scores import write_statistics
from mtadapt.own_code import OwnFunction
from mtadapt.stages.results import CometSpec, CountTermsSpec, LineScoresSpec, OwnMetricSpec
from mtadapt.steps.results.scoring import references_of
from mtadapt.store.artefacts import File
from mtadapt.store.comet_files import CHECKPOINT, ENCODERS
from mtadapt.store.files import Json, stored_lines
from mtadapt.store.jobs import Job
from mtadapt.store.model_files import FILES
from mtadapt.translator.terms.glossary import Glossary


class _Line(NamedTuple):
    source: str
    output: str
    references: list[str]


def count_terms(spec: CountTermsSpec, job: Job) -> Json:
    glossary, statistics = Glossary.read(spec.glossary.path, spec.langs), []
    for source, output, _ in _lines(spec):
        wanted = len(glossary.find(source))
        statistics.append((100 * (wanted - len(glossary.unused(source, output))), wanted))
    return _written(job, statistics)


def apply_own_metric(spec: OwnMetricSpec, job: Job) -> Json:
    function = OwnFunction(spec.function, spec.code)

    def value(number: int, *texts: str) -> float:
        place = f"line {number} of '{spec.corpus.name}'"
        result = function(place, *texts)
        if not isinstance(result, Real | np.bool_) or not math.isfinite(result):
            raise function.refusal(result, "a number", place, *texts)
        return float(result)

    means = (
        np.mean([value(number, source, output, reference) for reference in references])
        for number, (source, output, references) in enumerate(_lines(spec, spec.references), 1)
    )
    return _written(job, [(float(mean), 1) for mean in means])


def score_with_comet(spec: CometSpec, job: Job) -> Json:
    assert spec.model
    lines, fetched = list(_lines(spec, spec.references)), spec.model.folder
    samples, found = job.folder / ".samples.partial", job.folder / ".scores.partial"
    triples = [
        {"src": line.source, "mt": line.output, "ref": r} for line in lines for r in line.references
    ]
    samples.write_text(json.dumps(triples))
    checkpoint = spec.checkpoint.path if spec.checkpoint else fetched / FILES / CHECKPOINT
    gpus = job.usable_gpus(_gpus_seen_by(spec.python)) if job.gpus else 0
    worker = PACKAGE / "metrics" / "comet_worker.py"
    arguments = (worker, checkpoint.absolute(), gpus, samples.absolute(), found.absolute())
    # transformers takes a name for a folder, if the working directory has one of that name.
    encoders = fetched / ENCODERS
    _run(spec.python, *map(str, arguments), directory=encoders if encoders.exists() else None)
    values = iter(json.loads(found.read_bytes()))
    for path in (samples, found):
        path.unlink()
    means = (np.mean([next(values) for _ in line.references]) for line in lines)
    summary = _written(job, [(100 * float(mean), 1) for mean in means])
    return summary | {"model": spec.model.result()}


def _gpus_seen_by(python: str) -> int:
    """COMET's environment has another torch, which may be built for the CPU only."""
    return int(_run(python, "-c", "import torch; print(torch.cuda.device_count())").split()[-1])


def _run(python: str, *arguments: str, directory: Path | None = None) -> str:
    program = shutil.which(Path(python).expanduser())
    if not program:
        raise UserError(
            f"There is no {python} on this host. Put COMET's environment on a disk that the "
            "compute nodes share."
        )
    done = subprocess.run(
        [Path(program).absolute(), "-I", *arguments],
        cwd=directory,
        env=os.environ | {"HF_HUB_OFFLINE": "1"},
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2]
        raise UserError(f"COMET failed under {python}: {cause}")
    return done.stdout


def _lines(spec: LineScoresSpec, further: Sequence[File] = ()) -> Iterator[_Line]:
    corpus, (source, target) = Corpus(spec.corpus.folder), spec.langs
    references = references_of(corpus, target, further)
    sides = (corpus.side(source), stored_lines(spec.translation.path), *references)
    for text, output, first, *others in zip(*sides, strict=True):
        yield _Line(text, output, [first, *filter(None, others)])


def _written(job: Job, statistics: Sequence[tuple[float, float]]) -> Json:
    scored = Scored(statistics)
    write_statistics(job.folder, {"value": scored})
    return dict(scored.summary("value"))

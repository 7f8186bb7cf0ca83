"""Choosing a sweep's winner on the dev set, and standing its files in for the winner's name."""

import shutil
from collections import defaultdict
from statistics import fmean

from mtadapt.corpora.corpus import Corpus
from mtadapt.metrics.scores import score
from mtadapt.stages.sweeps import ChooseWinnerSpec, TakeModelSpec, TakeTranslationSpec
from mtadapt.store.files import Json, stored_lines
from mtadapt.store.integrity import ONLY_FOR_ITS_JOB
from mtadapt.store.jobs import USAGE, Job
from mtadapt.store.reuse import share_files


def choose_winner(spec: ChooseWinnerSpec, job: Job) -> Json:
    """By the mean over dev sets and seeds. A tie goes to the earlier candidate."""
    values = [scores.result()["value"] or 0 for scores in spec.line_scores]
    for translation, corpus in zip(spec.translations, spec.corpora, strict=True):
        references = list(Corpus(corpus.folder).side(spec.lang))
        outputs = list(stored_lines(translation.path))
        values.append(score(spec.metric, outputs, references, spec.lang))
    by_candidate = defaultdict(list)
    for candidate, value in zip(spec.owners, values, strict=True):
        by_candidate[candidate].append(value)
    means = list(map(fmean, by_candidate.values()))
    return {"winner": means.index((min if spec.lower_is_better else max)(means)), "scores": means}


def take_model(spec: TakeModelSpec, job: Job) -> Json:
    model = spec.candidates[spec.choice.result()["winner"]]
    share_files(model, job, but=(USAGE, *ONLY_FOR_ITS_JOB))
    return model.result()


def take_translation(spec: TakeTranslationSpec, job: Job) -> Json:
    translation = spec.candidates[spec.choice.result()["winner"]]
    shutil.copyfile(translation.path, job.folder / translation.name)
    return translation.artefact.result()

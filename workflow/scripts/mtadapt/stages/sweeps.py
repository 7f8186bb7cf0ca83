"""Choosing a sweep's winner, and standing its files in for the winner's name."""

from collections.abc import Sequence

from mtadapt.stages.kinds import CorpusInput, ModelInput, ModelSpec
from mtadapt.stages.results import LineScoresSpec
from mtadapt.store.artefacts import Artefact, StoredFile
from mtadapt.store.specs import Spec, Stage


class ChooseWinnerSpec(Spec):
    """Of a sweep. Each candidate has a run of `translations`, or else of `line_scores`."""

    stage = Stage("winner", "winner.json", "results.winners.choose_winner")
    translations: Sequence[StoredFile]
    line_scores: Sequence[Artefact[LineScoresSpec]]
    corpora: Sequence[CorpusInput]
    """The dev set of each translation."""
    owners: list[int]
    """The candidate of each."""
    metric: str
    lower_is_better: bool
    lang: str


class TakeModelSpec(ModelSpec):
    stage = Stage("winning_model", "bundle.json", "results.winners.take_model")
    choice: Artefact[ChooseWinnerSpec]
    candidates: Sequence[ModelInput]


class TakeTranslationSpec(Spec):
    stage = Stage("winning_translation", "translation.json", "results.winners.take_translation")
    choice: Artefact[ChooseWinnerSpec]
    candidates: Sequence[StoredFile]

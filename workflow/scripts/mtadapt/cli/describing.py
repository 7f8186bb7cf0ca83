"""Describing a system of a project, for `translate` and `export`."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from mtadapt.config.schema.decoding import Decode
from mtadapt.config.systems.retrievers import PrimingRetriever
from mtadapt.config.systems.system import System, Translating
from mtadapt.corpora.formats.options import ReadingOptions
from mtadapt.corpora.reading.saved import WITH_MORE_THAN_LINES, SavedFiles
from mtadapt.corpora.text import batched
from mtadapt.encoding.tags import Origin, Tagging
from mtadapt.errors import DamagedFileError, UserError, unknown
from mtadapt.models.bundle import Bundle
from mtadapt.plan.plan import Plan
from mtadapt.stages.kinds import CorpusInput
from mtadapt.stages.models import BacktranslateSpec, TrainSpec
from mtadapt.stages.retrieval import EmbedSentencesSpec, EmbedSpec, never_primes
from mtadapt.stages.sources import ImportCorpusSpec
from mtadapt.store.artefacts import Artefact, with_upstream
from mtadapt.store.jobs import log_of
from mtadapt.store.specs import Spec
from mtadapt.translator.description import Description, PrimingDescription
from mtadapt.translator.priming import require_primable

log = logging.getLogger(__name__)


def describe(plan: Plan, name: str, like: str | None) -> Description:
    """Describe a built system. It tags text as the corpus `like`, by default its first dev set."""
    if plan.config.is_winner(name):
        chosen = plan.winners.chosen(name)
        if not chosen:
            table = next(table for table, winner in plan.variants.winners.items() if winner == name)
            raise UserError(
                f"'{name}' has not been chosen, or not with this config. Run its sweep first: "
                f"mtadapt run {plan.results / 'tables' / table}.tsv"
            )
        name = chosen
    system = plan.systems.translating(name, "the command line")
    like = like or next(iter(system.members[0].dev), None)
    if like and like not in plan.catalogue.corpora:
        raise UserError(f"--like: {unknown('corpus', like, plan.catalogue.corpora)}")
    models = _folders(plan, system, plan.models.members(system))
    priming, memory = None, {}
    if isinstance(system, System) and system.retrievers.decoding:
        if system.pretrained:
            require_primable(Bundle.open(Path(models[0])).framing(), name)
        priming = _priming(plan, system, system.retrievers.decoding)
        memory = _memory(plan, system, system.retrievers.decoding) if priming else {}
    return Description(
        system=name,
        langs=system.langs,
        tagging=system.input_tagging(plan.catalogue.origin(like) if like else Origin("in", "")),
        models=models,
        search=_search_of(system),
        fast_path=plan.layers.resources.fast_path,
        section=_usual_section(plan.corpora.imported(like)) if like else "US",
        headings=plan.sources.sections_by_heading(system.langs),
        priming=priming,
        is_primed=bool(system.retrievers.decoding),
        memory=list(memory),
        saved_files={folder: files for folder, files in memory.items() if files},
        glossary=system.decode.glossary
        and str(Path(system.decode.glossary).expanduser().resolve()),
    )


def describe_run(plan: Plan, run: Artefact[TrainSpec]) -> Description:
    """Describe a stored run of any config, with the search of the system that has its name."""
    for name, system in plan.trained.items():
        if plan.models.model(system).key == run.key:
            with suppress(UserError):
                return describe(plan, name, None)
    damaged = plan.store.damage(run)
    if damaged:
        raise UserError(
            f"{damaged[0]} is damaged or missing. Restore it from a copy, or have it made again: "
            f"mtadapt step {run.manifest} --log {log_of(run)}"
        )
    if not run.manifest.exists():
        raise UserError(f"The run {run.folder.name} has not finished.")
    spec, namesake = run.spec, plan.trained.get(run.name)
    if spec.priming:
        log.warning(f"{run.folder.name} translates unprimed, as only a config has a datastore.")
    section = "US"
    # Its dev set may have been pruned.
    with suppress(UserError, FileNotFoundError):
        section = _usual_section(spec.dev[0]) if spec.dev else section
    return Description(
        system=run.folder.name,
        langs=(spec.langs[0], spec.langs[1]),
        tagging=next(iter(spec.dev_taggings), Tagging()),
        models=[str(run.folder.resolve())],
        search=_search_of(namesake) if namesake else Decode(),
        section=section,
        headings=plan.sources.sections_by_heading(spec.langs),
        priming=None,
    )


def _search_of(system: Translating) -> Decode:
    return Decode(**system.decode.model_dump(include=set(Decode.model_fields)))


def _usual_section(corpus: CorpusInput) -> str:
    if isinstance(corpus.spec, ImportCorpusSpec):
        return corpus.spec.section
    return _usual_section(next(corpus.upstream()))


def _priming(plan: Plan, system: System, retriever: PrimingRetriever) -> PrimingDescription | None:
    min_sim = system.decode.min_sim
    if min_sim == "auto":
        (threshold,) = _finished(plan, system, [plan.evaluations.threshold(system)])
        min_sim = threshold.result()["min_sim"]
        if min_sim is None:
            log.warning(
                f"{never_primes(system.name)} So its datastore is not used. "
                "For exact matches, translate with --memory."
            )
            return None
    shards = plan.retrieval.index(system, retriever)
    priming = PrimingDescription(
        m=retriever.settings.m,
        min_sim=min_sim,
        taggings=plan.retrieval.taggings(system, retriever),
        store=_folders(plan, system, plan.retrieval.datastore(system, retriever)),
        shards=_folders(plan, system, shards),
        word_method=retriever.word_method,
    )
    first = shards[0].spec
    if isinstance(first, EmbedSpec):
        (priming.encoder,), priming.encoder_tags = _folders(plan, system, [first.model]), first.tags
    elif isinstance(first, EmbedSentencesSpec):
        (priming.sentence_model,) = _folders(plan, system, [first.files])
    return priming


def _memory(
    plan: Plan, system: System, retriever: PrimingRetriever
) -> dict[str, SavedFiles | None]:
    """The folder of each corpus that people translated, before any cleaning, with its files."""
    memory = {}
    for name, cleaned in plan.retrieval.texts(system, retriever).items():
        specs = (step.spec for step in with_upstream([cleaned]))
        is_machines = any(isinstance(spec, BacktranslateSpec) for spec in specs)
        if is_machines or plan.catalogue.origin(name).back_translated:
            continue
        whole = plan.corpora.with_sections(name)
        # What an earlier release imported may have no stand-in.
        is_stored = plan.store.stand_in(whole).manifest.exists()
        (folder,) = _folders(plan, system, [whole if is_stored else cleaned])
        memory[folder] = _saved_files(whole.spec)
    return memory


def _saved_files(spec: Spec) -> SavedFiles | None:
    """None if the import has all that the files have, or if the config changes their text."""
    if not isinstance(spec, ImportCorpusSpec) or spec.format not in WITH_MORE_THAN_LINES:
        return None
    is_changed = spec.align or spec.split or spec.strip or spec.tokenised or spec.leave_out
    paths = [file.path.resolve() for file in spec.text]
    if is_changed or not all(map(Path.is_file, paths)):
        return None
    return SavedFiles(
        options=ReadingOptions(**{key: getattr(spec, key) for key in ReadingOptions.model_fields}),
        parts=list(batched(map(str, paths), len(paths) // (spec.parts or 1))),
        member=spec.member or {},
    )


def _folders(plan: Plan, system: Translating, artefacts: Sequence[Artefact[Spec]]) -> list[str]:
    return [str(artefact.folder.resolve()) for artefact in _finished(plan, system, artefacts)]


def _finished(
    plan: Plan, system: Translating, planned: Sequence[Artefact[Spec]]
) -> list[Artefact[Spec]]:
    """These artefacts, or the stored ones that stand in for them until the next run."""
    damaged = [path for artefact in planned for path in plan.store.damage(artefact)]
    if damaged:
        raise DamagedFileError(damaged[0])
    artefacts = list(map(plan.store.stand_in, planned))
    if not all(artefact.manifest.exists() for artefact in artefacts):
        targets = [f"models/{member.name}/{member.model_file}" for member in system.members]
        if system.retrievers.decoding:
            targets = [f"translations/{system.name}/{system.members[0].dev[0]}.txt"]
        runs = ", ".join(run.folder.name for run in plan.store.finished(TrainSpec, system.name))
        made = "set up" if system.members[0].endpoint else "trained"
        raise UserError(
            f"'{system.name}' has not been {made}, or not with this config. Make it first: "
            f"mtadapt run {' '.join(str(plan.results / target) for target in targets)}"
            + (f"\nOr name a stored run in its place, the latest first: {runs}" if runs else "")
        )
    return artefacts

"""The readable targets under `results/`, and the stored file behind each."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from mtadapt.config.systems.system import OutsideSystem, System
from mtadapt.corpora.corpus import SIDECAR, text_file
from mtadapt.encoding.tags import SECTIONS
from mtadapt.errors import UserError, require_known
from mtadapt.plan.corpora.vocabularies import files_of
from mtadapt.plan.plan import Plan
from mtadapt.plan.results.audit import AuditPlanner
from mtadapt.plan.results.evaluation import Evaluation
from mtadapt.plan.results.report import report, reported_tables
from mtadapt.stages.audit import AUDIT_TABLES
from mtadapt.stages.models import DecodeSpec
from mtadapt.stages.retrieval import AdaptSpec, PrimeSpec
from mtadapt.store.artefacts import StoredFile, with_upstream

_FOLDERS = (
    "corpora|vocabularies|models|indexes|neighbours|translations|priming|thresholds|scores|tables"
)
PATTERN = rf"({_FOLDERS}|audit)/.+|scores\.tsv|cleaning\.tsv|audit\.html|report\.html"


@dataclass(frozen=True)
class Target:
    file: StoredFile
    companions: list[str] = field(default_factory=list)
    """The targets behind this one, which are linked along with it."""


def resolve(plan: Plan, target: str) -> Target:
    """Plan the stored file behind a target, which is relative to the results folder."""
    for pattern, find in _FINDERS.items():
        match = re.fullmatch(pattern, target)
        if match:
            try:
                return find(plan, *match.groups())
            except UserError as error:
                raise UserError(f"{plan.results / target}: {error}") from None
    raise UserError(
        f"{plan.results / target} is not a target. Try tables/NAME.tsv, scores/SYSTEM/TEST.json, "
        "translations/SYSTEM/TEST.txt, models/SYSTEM/bundle.json or corpora/NAME/imported.LANG."
    )


def _corpus_file(plan: Plan, name: str, file: str) -> Target:
    require_known("corpus", name, plan.catalogue.corpora)
    imported, whole = plan.corpora.imported(name), plan.corpora.with_sections(name)
    langs = plan.corpora.langs(name)
    files = {f"imported.{lang}": imported.file(text_file(lang)) for lang in langs}
    files["lines.tsv"] = whole.file(SIDECAR)
    if plan.catalogue[name].transform:
        files |= {f"transformed.{lang}": whole.file(text_file(lang)) for lang in langs}
        whole = next(whole.upstream())
    if whole.stage.name == "section":
        files["headings.tsv"] = whole.file("headings.tsv")
    if imported.stage.name in ("import", "aligned"):
        files["left_out.tsv"] = imported.file("left_out.tsv")
    if imported.stage.name == "aligned":
        files["links.tsv"] = imported.file("links.tsv")
    if whole.stage.name == "rank":
        files["scores.tsv"] = whole.file("scores.tsv")
    if plan.catalogue[name].role == "train":
        cleaned = plan.cleaned(name)
        files |= {f"cleaned.{lang}": cleaned.file(text_file(lang)) for lang in langs}
        files["cleaned_lines.tsv"] = cleaned.file(SIDECAR)
        files["cleaning.json"] = cleaned.file("corpus.json")
        files["removed.tsv"] = cleaned.file("removed.tsv")
    require_known("file", file, files)
    return Target(files[file])


def _vocabulary(plan: Plan, name: str, file: str) -> Target:
    vocabulary = plan.vocabularies.named(name, "vocabularies")
    require_known("file", file, files_of(vocabulary))
    return Target(vocabulary.file(file))


def _model_file(plan: Plan, name: str, file: str) -> Target:
    system = plan.systems.trained(name, "system")
    if system.endpoint:
        require_known("file", file, [system.model_file])
        return Target(plan.models.model(system).file(file))
    subwords = files_of(plan.vocabularies.of(system), system.langs)
    beside = ["bundle.json", *subwords, *(f"dict.{lang}.txt" for lang in system.langs)]
    spelt = [f"train.{lang}" for lang in system.langs]
    require_known("file", file, ["model.pt", *beside, *spelt])
    artefact = plan.models.spelt(system) if file in spelt else plan.models.model(system)
    companions = [f"models/{name}/{other}" for other in beside] if file == "model.pt" else []
    return Target(artefact.file(file), companions)


def _evaluation(plan: Plan, system_name: str, test: str, section: str | None) -> Evaluation:
    system = plan.systems.get(system_name, "system")
    if section:
        require_known("section", section, SECTIONS)
    evaluation = plan.evaluations.find(system, test, section, "test")
    if evaluation is None:
        raise UserError(f"'{test}' is no test set for {system_name} ({'-'.join(system.langs)}).")
    return evaluation


def _translation(plan: Plan, system: str, test: str, section: str | None) -> Target:
    evaluation = _evaluation(plan, system, test, section)
    if plan.config.is_winner(system):
        return Target(plan.evaluations.translation(evaluation))
    members = [] if isinstance(evaluation.system, OutsideSystem) else evaluation.system.members
    model = [f"models/{member.name}/{member.model_file}" for member in members]
    primes = [f"priming/{evaluation.stem}.tsv"] if evaluation.is_primed else []
    if evaluation.is_primed and members[0].decode.min_sim == "auto":
        primes.append(f"thresholds/{system}.tsv")
    return Target(plan.evaluations.translation(evaluation), model + primes)


def _threshold(plan: Plan, name: str) -> Target:
    system = plan.systems.trained(name, "system")
    if not system.retrievers.decoding:
        raise UserError(f"'{name}' is not primed. Give it `priming:`, or name another system.")
    return Target(plan.evaluations.threshold(system).file("table.tsv"))


def _priming(plan: Plan, system: str, test: str, section: str | None, bands: str | None) -> Target:
    evaluation = _evaluation(plan, system, test, section)
    if plan.config.is_winner(system):
        raise UserError(f"'{system}' stands for a sweep's winner. Name the winning row's system.")
    if not evaluation.is_primed:
        raise UserError(f"'{system}' is not primed. Give it `priming:`, or name another system.")
    if bands:
        lines = f"priming/{evaluation.stem}.tsv"
        return Target(plan.evaluations.bands(evaluation).file("table.tsv"), [lines])
    return Target(plan.evaluations.translation(evaluation).artefact.file("priming.tsv"))


def _retrieving(plan: Plan, name: str) -> System:
    require_known("trained system", name, plan.trained)
    system = plan.trained[name]
    if not system.priming and not system.adapt:
        raise UserError(f"'{name}' retrieves nothing. Give it `priming:` or `adapt:`.")
    return system


def _index_shard(plan: Plan, name: str, file: str) -> Target:
    system = _retrieving(plan, name)
    shards = {
        f"{shard.spec.corpus_name}.{shard.spec.shard}.npy": shard
        for retriever in system.retrievers.in_use()
        for shard in plan.retrieval.index(system, retriever)
    }
    require_known("shard", file, shards)
    return Target(shards[file].file("keys.npy"))


def _neighbours(plan: Plan, name: str, text: str) -> Target:
    system = _retrieving(plan, name)
    if text == "train":
        reader = plan.models.mixture(system)
    else:
        reader = _priming(plan, name, text, None, None).file.artefact
    assert isinstance(reader.spec, PrimeSpec | AdaptSpec | DecodeSpec) and reader.spec.neighbours
    return Target(reader.spec.neighbours.file("neighbours.npy"))


def _score(plan: Plan, system: str, test: str, section: str | None) -> Target:
    evaluation = _evaluation(plan, system, test, section)
    companions = [f"translations/{evaluation.stem}.txt"]
    # The bands need a second translation, which an endpoint would charge for.
    has_bands = evaluation.is_primed and not evaluation.system.lineage()[0].endpoint
    if has_bands and not plan.config.is_winner(system):
        companions.append(f"priming/{evaluation.stem}.bands.tsv")
    return Target(plan.evaluations.score(evaluation).file("score.json"), companions)


def _sections(plan: Plan, system: str, test: str) -> Target:
    return Target(_score(plan, system, test, None).file.artefact.file("sections.tsv"))


def _table(plan: Plan, name: str, suffix: str) -> Target:
    if name in plan.unplanned:
        raise plan.unplanned[name]
    study = name not in plan.layouts and plan.layers.unused_study_with(name)
    if study:
        raise UserError(
            f"unknown table '{name}'. The study '{study}' has one: add that to `studies`, as in "
            f"--config 'studies=[{study}]'."
        )
    require_known("table", name, plan.layouts)
    if suffix != "tsv":
        return Target(plan.table(name).file(f"table.{suffix}"))
    scores = [f"scores/{evaluation.stem}.json" for evaluation in plan.layouts[name].evaluations]
    table = plan.table(name)
    models = [
        f"models/{system.name}/{system.model_file}"
        for system in plan.systems_among(with_upstream([table]))
    ]
    forms = [f"tables/{name}.{form}" for form in ("md", "tex", "json")]
    return Target(table.file("table.tsv"), [*scores, *models, *forms])


def _report(plan: Plan) -> Target:
    tables = [f"tables/{name}.tsv" for name in reported_tables(plan)]
    return Target(report(plan).file("report.html"), tables)


def _audit(plan: Plan, tsv: str | None = None) -> Target:
    if tsv:
        require_known("audit table", tsv, AUDIT_TABLES)
        return Target(AuditPlanner(plan).audit().file(f"{tsv}.tsv"))
    return Target(
        AuditPlanner(plan).audit().file("audit.html"), [f"audit/{n}.tsv" for n in AUDIT_TABLES]
    )


_FINDERS: dict[str, Callable[..., Target]] = {
    r"corpora/([^/]+)/([^/]+)": _corpus_file,
    r"vocabularies/([^/]+)/(.+)": _vocabulary,
    r"models/([^/]+)/(.+)": _model_file,
    r"translations/([^/]+)/([^/.]+)(?:\.(\w+))?\.txt": _translation,
    r"indexes/([^/]+)/([^/]+)": _index_shard,
    r"neighbours/([^/]+)/([^/.]+)\.npy": _neighbours,
    r"priming/([^/]+)/([^/.]+)(?:\.(?!bands)(\w+))?(\.bands)?\.tsv": _priming,
    r"thresholds/([^/]+)\.tsv": _threshold,
    r"scores/([^/]+)/([^/.]+)(?:\.(\w+))?\.json": _score,
    r"scores/([^/]+)/([^/.]+)\.sections\.tsv": _sections,
    r"tables/([^/]+)\.(tsv|md|tex|json)": _table,
    r"report\.html": _report,
    r"audit\.html": _audit,
    r"audit/([^/]+)\.tsv": _audit,
    r"scores\.tsv": lambda plan: Target(plan.all_scores().file("table.tsv")),
    r"cleaning\.tsv": lambda plan: Target(plan.cleaning_counts().file("table.tsv")),
}

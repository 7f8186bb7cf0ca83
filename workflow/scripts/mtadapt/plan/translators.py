"""What it takes to translate new text as the workflow translates a test set."""

from mtadapt.encoding.tags import Origin
from mtadapt.errors import UserError, unknown
from mtadapt.plan.plan import Plan
from mtadapt.plan.schema.systems import Decode
from mtadapt.plan.system import Decoder, System
from mtadapt.store.artefacts import Artefact, Input
from mtadapt.store.files import Json


def describe(plan: Plan, name: str, like: str | None) -> Json:
    """Text is tagged as the corpus `like` is, by default the system's first dev set."""
    system = plan.systems.decoder(name, "system")
    like = like or next(iter(system.members[0].dev), None)
    if like and like not in plan.catalogue.corpora:
        raise UserError(f"--like: {unknown('corpus', like, plan.catalogue.corpora)}")
    tagging = system.input_tagging(plan.catalogue.origin(like) if like else Origin("in", ""))
    return {
        "system": name,
        "langs": list(system.langs),
        "models": _folders(plan, system, plan.models.members(system)),
        "search": system.decode.model_dump(include=set(Decode.model_fields)),
        "fast_path": plan.models.fast_path,
        "tagging": {"lead": list(tagging.lead), "sections": tagging.sections},
        "section": _usual_section(plan.corpora.imported(like)) if like else "US",
        "headings": plan.sources.sections_by_heading(system.langs),
        "priming": _priming(plan, system) if isinstance(system, System) else None,
    }


def _usual_section(corpus: Artefact) -> str:
    return str(corpus.settings.get("section") or _usual_section(next(corpus.upstream())))


def _priming(plan: Plan, system: System) -> Json | None:
    if not (lookup := system.lookups.decoding) or not system.priming:
        return None
    stored = plan.models.retrieval.stored(system, lookup)
    shards = plan.models.retrieval.index(system, lookup)
    return {
        "m": system.priming.m,
        "min_sim": system.decode.min_sim,
        "taggings": stored.taggings,
        "store": _folders(plan, system, [*stored.parts]),
        "shards": _folders(plan, system, [*shards]),
        "encoder": _folders(plan, system, [shards[0].input("model")])[0],
        "encoder_tags": shards[0].settings["tags"],
    }


def _folders(plan: Plan, system: Decoder, artefacts: list[Input]) -> list[str]:
    made = [a for a in artefacts if isinstance(a, Artefact) and a.manifest.exists()]
    if len(made) < len(artefacts):
        targets = [f"models/{member.name}/model.pt" for member in system.members]
        if system.lookups.decoding:
            targets = [f"translations/{system.name}/{system.members[0].dev[0]}.txt"]
        raise UserError(
            f"'{system.name}' has not been trained, or not with this config. Make it first: "
            f"mtadapt run {' '.join(str(plan.results / target) for target in targets)}"
        )
    return [str(artefact.folder.resolve()) for artefact in made]

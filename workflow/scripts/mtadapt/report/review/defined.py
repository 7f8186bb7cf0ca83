"""All that a config defines, whether or not a table shows it."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from pathlib import Path

from mtadapt.config.layers import USER
from mtadapt.config.systems.system import Translating
from mtadapt.errors import UserError
from mtadapt.plan import targets
from mtadapt.plan.plan import Plan
from mtadapt.stages.corpora import HoldOutSpec, SelectSpec
from mtadapt.stages.results import AdoptSpec


def require_resolved(plan: Plan) -> None:
    """Refuse a config with a part that cannot be planned, whose results would count as unused."""
    for table, error in plan.unplanned.items():
        raise UserError(
            f"The table '{table}' cannot be planned: {error} Correct that, or list under "
            "`studies` only those that you use."
        )
    for name in plan.layers.user.vocabularies:
        plan.vocabularies.named(name, "vocabularies")
    for name in _certain_targets(plan):
        targets.resolve(plan, name)


def defined_keys(plan: Plan) -> set[str]:
    """Return the keys of all that the config defines, and of the stored folders that it needs."""
    for name in _possible_targets(plan):
        with suppress(UserError):
            targets.resolve(plan, name)
    store = plan.store
    specs = [artefact.spec for artefact in store]
    outputs = {spec.outputs.key for spec in specs if isinstance(spec, AdoptSpec)}
    # These say which lines a file of outputs was made for.
    adopted = [done for done in store.finished(AdoptSpec) if done.spec.outputs.key in outputs]
    draws = [spec.unrecorded_draw(store) for spec in specs if isinstance(spec, HoldOutSpec)]
    # Only these say which lines an earlier release held out, should their `hold_out` come back.
    splits = [
        done
        for done in store.finished(SelectSpec)
        if done.stored_spec["settings"].get("hold_out") and done.name in plan.catalogue.corpora
    ]
    return {artefact.key for artefact in (*store, *adopted, *draws, *splits) if artefact}


def links(plan: Plan) -> list[Path]:
    places = [path for path in plan.results.glob("*") if path.name not in ("store", "logs")]
    paths = [*places, *(path for place in places for path in place.rglob("*"))]
    store = plan.store.root.resolve()
    return [path for path in paths if path.is_symlink() and path.resolve().is_relative_to(store)]


def _certain_targets(plan: Plan) -> Iterator[str]:
    """Those that fail only if the config is at fault."""
    yield from (f"tables/{name}.tsv" for name in plan.layouts)
    for name in plan.catalogue.corpora:
        if plan.catalogue.owners[name] == USER:
            yield f"corpora/{name}/lines.tsv"
    systems: dict[str, Translating] = {**plan.trained, **plan.ensembles}
    for name, test in product(systems, plan.catalogue.evaluation_sets()):
        if plan.evaluations.find(systems[name], test, None, f"systems.{name}"):
            yield f"scores/{name}/{test}.json"


def _possible_targets(plan: Plan) -> Iterator[str]:
    """With many that do not apply, such as the score of a system on another language."""
    corpora, systems = plan.catalogue.corpora, plan.systems.owners
    yield from (str(link.relative_to(plan.results)) for link in links(plan))
    yield from ("audit.html", "cleaning.tsv", *(f"tables/{name}.tsv" for name in plan.layouts))
    yield from (f"corpora/{name}/lines.tsv" for name in corpora)
    vocabularies = (name for _, layer in plan.layers.by_owner() for name in layer.vocabularies)
    yield from (f"vocabularies/{name}/subwords.model" for name in vocabularies)
    for system, test in product(systems, plan.catalogue.evaluation_sets()):
        yield from (f"scores/{system}/{test}.json", f"priming/{system}/{test}.bands.tsv")
    yield from (f"thresholds/{system}.tsv" for system in systems)

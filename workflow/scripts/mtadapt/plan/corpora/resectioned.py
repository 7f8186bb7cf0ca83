"""Recognising a cleaning that differs from a stored one only in a protected set's `section`."""

from contextlib import suppress

from mtadapt.errors import UserError
from mtadapt.stages.corpora import CleanSpec, SelectSpec
from mtadapt.stages.kinds import CorpusInput
from mtadapt.stages.sources import ImportCorpusSpec, MarkSectionsSpec
from mtadapt.store.store import Store, key_of


def note_if_resectioned(store: Store, name: str, spec: CleanSpec) -> None:
    """Cleaning looks at no section of the sets that it protects, so the stored folder serves."""
    if store.holds(spec):
        return
    for earlier in store.finished(CleanSpec, name):
        # The earlier sets may have been pruned.
        with suppress(UserError, FileNotFoundError):
            if earlier.stored_spec["version"] != spec.stage.version:
                continue
            if earlier.spec.corpus.key == spec.corpus.key and _same(earlier.spec, spec):
                store.aliases.record(key_of(spec), earlier.key)
                return


def _same(*specs: CleanSpec) -> bool:
    first, second = (
        (
            key_of(own.model_copy(update={"protected": []})),
            set(map(_but_for_section, own.protected)),
        )
        for own in specs
    )
    return first == second


def _but_for_section(corpus: CorpusInput) -> str:
    if isinstance(spec := corpus.spec, ImportCorpusSpec):
        return key_of(spec.model_copy(update={"section": ""}))
    if isinstance(spec, MarkSectionsSpec | SelectSpec):
        rest = key_of(spec.model_copy(update={"corpus": None, "default": None}))
        return rest + _but_for_section(spec.corpus)
    return corpus.key

"""What every planner is given."""

from dataclasses import dataclass
from typing import TypeVar

from mtadapt.plan.resolved import ResolvedConfig
from mtadapt.stages.kinds import ShardSpec
from mtadapt.store.artefacts import Artefact
from mtadapt.store.store import Store

Sharded = TypeVar("Sharded", bound=ShardSpec)


@dataclass
class Planner:
    """Turns one part of the config into specs. A subclass's fields are the planners it needs."""

    config: ResolvedConfig
    store: Store

    def __post_init__(self) -> None:
        self.layers, self.catalogue = self.config.layers, self.config.catalogue
        self.systems, self.add = self.config.systems, self.store.add

    def add_shards(self, name: str, spec: Sharded) -> list[Artefact[Sharded]]:
        """Plan a job for each of the spec's `shards`."""
        copies = (spec.model_copy(update={"shard": n}) for n in range(spec.shards))
        return [self.add(f"{name}_{copy.shard}", copy) for copy in copies]

"""What every planner is given."""

from dataclasses import dataclass

from mtadapt.plan.resolved import ResolvedConfig
from mtadapt.store.store import Store


@dataclass
class Planner:
    """Turns one part of the config into specs. A subclass's fields are the planners it needs."""

    config: ResolvedConfig
    store: Store

    def __post_init__(self) -> None:
        self.layers, self.catalogue = self.config.layers, self.config.catalogue
        self.systems, self.add = self.config.systems, self.store.add

"""What every planner is given."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mtadapt.plan.plan import Plan


class Planner:
    """Turns one part of the config into specs. It asks the plan's other planners for inputs."""

    def __init__(self, plan: "Plan") -> None:
        self.plan = plan
        self.layers, self.catalogue, self.systems = plan.layers, plan.catalogue, plan.systems
        self.add = plan.store.add

"""The files that the rules of an enclosing workflow make for us to read."""

import hashlib
from pathlib import Path
from typing import Any

from mtadapt.plan.plan import Plan
from mtadapt.store.artefacts import RawFile


class ForeignFiles:
    """Their content is part of our keys, so the plan is made again once they are there."""

    def __init__(self, workflow: Any, plan: Plan) -> None:
        inputs = (own for artefact in plan.store for own in artefact.spec.inputs().values())
        read = {file.path for own in inputs for file in own if isinstance(file, RawFile)}
        self._paths = sorted(read | set(plan.sources.missing))
        self._workflow, self._missing = workflow, plan.sources.missing

    def made_by_rules(self) -> list[str]:
        """Ask only once Snakemake has read every rule."""
        made = [path for path in self._paths if self._has_rule(path)]
        for path, complaint in self._missing.items():
            if path not in made:
                raise complaint
        return list(map(str, made))

    def _has_rule(self, path: Path) -> bool:
        return any(rule.is_producer(str(path)) for rule in self._workflow.rules)


def batch_name(paths: list[str]) -> str:
    return hashlib.sha256("\n".join(paths).encode()).hexdigest()[:12]

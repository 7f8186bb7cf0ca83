"""Reading YAML, with errors that name the file and the line."""

from pathlib import Path
from typing import Any

import yaml

from mtadapt.errors import UserError

NO_CONFIG = "There is no config.yaml with any setting in {}, so the built-in demo is assumed."


class _Loader(yaml.CSafeLoader):
    """Refuses a repeated key, where YAML libraries silently keep the last."""

    def construct_document(self, node: yaml.Node) -> Any:
        pending, visited = [node], set()
        while pending:
            current = pending.pop()
            if current in visited:
                continue
            visited.add(current)
            if isinstance(current, yaml.MappingNode):
                _refuse_repeats([key for key, _ in current.value])
                pending += [value for _, value in current.value]
            elif isinstance(current, yaml.SequenceNode):
                pending += current.value
        return super().construct_document(node)


def _refuse_repeats(keys: list[yaml.Node]) -> None:
    first: dict[str, yaml.Node] = {}
    for key in keys:
        earlier = first.setdefault(str(key.value), key)
        if earlier is not key:
            raise yaml.YAMLError(
                f"line {key.start_mark.line + 1} repeats the key '{key.value}' "
                f"of line {earlier.start_mark.line + 1}. Merge the two."
            )


def read_yaml(path: Path) -> Any:
    with path.open("rb") as file:
        try:
            return yaml.load(file, _Loader)
        except yaml.YAMLError as error:
            raise UserError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None

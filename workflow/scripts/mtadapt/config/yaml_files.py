"""Reading YAML, with errors that name the file and the line."""

from pathlib import Path
from typing import IO, Any

import yaml

from mtadapt.errors import UserError

NO_CONFIG = "There is no config.yaml with any setting in {}, so the built-in demo is assumed."


class _Loader(yaml.CSafeLoader):
    """Refuses a repeated key, where YAML libraries silently keep the last."""

    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file)
        self._checked: set[yaml.Node] = set()

    def flatten_mapping(self, node: yaml.MappingNode) -> None:
        # Once `<<` has merged others into a mapping, it may rightly hold a key twice.
        first: dict[str, yaml.Node] = {}
        for key, _ in () if node in self._checked else node.value:
            earlier = first.setdefault(str(key.value), key)
            if earlier is not key:
                raise yaml.YAMLError(
                    f"line {key.start_mark.line + 1} repeats the key '{key.value}' "
                    f"of line {earlier.start_mark.line + 1}. Merge the two."
                )
        self._checked.add(node)
        super().flatten_mapping(node)


def read_yaml(path: Path) -> Any:
    with path.open("rb") as file:
        try:
            return yaml.load(file, _Loader)
        except yaml.YAMLError as error:
            raise UserError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None

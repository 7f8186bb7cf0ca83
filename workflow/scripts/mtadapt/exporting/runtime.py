"""The code that an export holds and the packages that it needs, as pyproject.toml declares them."""

import re
import shutil
import tomllib
from collections.abc import Iterable
from pathlib import Path

from mtadapt.installation import EXPORT_MARK, PACKAGE, ROOT, versions

_DECLARED = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))


def copy_code(place: Path) -> None:
    """Copy the package, less what the import contract `export` proves that it never needs."""
    contracts = _DECLARED["tool"]["importlinter"]["contracts"]
    (contract,) = (contract for contract in contracts if contract.get("id") == "export")
    left_out = {PACKAGE.parent.joinpath(*name.split(".")) for name in contract["forbidden_modules"]}
    # A wheel has the workflow's own files inside the package.
    left_out.add(PACKAGE / "workflow")
    for path in PACKAGE.rglob("*"):
        is_needed = left_out.isdisjoint([path.with_suffix(""), *path.parents])
        if is_needed and path.is_file() and path.parent.name != "__pycache__":
            copy = place / path.relative_to(PACKAGE)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
    (place / EXPORT_MARK.name).touch()


def requirements(further: Iterable[str]) -> list[str]:
    """List the extra `runtime` and the `further` packages, pinned to the installed versions."""
    lines = []
    for stated in sorted({*_DECLARED["project"]["optional-dependencies"]["runtime"], *further}):
        with_extras = re.split("[<>=]", stated)[0]
        name = with_extras.partition("[")[0]
        # A local suffix, as in +cpu, is found on no public index.
        version = versions((name,)).get(name, "").partition("+")[0]
        lines.append(f"{with_extras}=={version}" if version else stated)
    return lines

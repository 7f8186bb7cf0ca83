"""Listing the files that a config reads, so that no output replaces one.

This goes by the config's words and not by its plan, so it also holds for a config that does not
resolve at present. It errs towards more files.
"""

from argparse import Namespace
from collections.abc import Iterator, Mapping
from contextlib import chdir, suppress
from pathlib import Path
from typing import NamedTuple

from mtadapt.cli.outputs import InputFile
from mtadapt.cli.project import load_config, results_of
from mtadapt.config.layers import Layers
from mtadapt.config.locations import files_at
from mtadapt.errors import UserError
from mtadapt.installation import ROOT
from mtadapt.languages import spellings
from mtadapt.store import splits
from mtadapt.store.files import Json
from mtadapt.store.model_files import CONFIG
from mtadapt.store.traces import Traces

_WITH_PATTERNS = {"path", "pretrained"}


class _Value(NamedTuple):
    keys: tuple[str, ...]
    text: str


def files_of_config(arguments: Namespace) -> Iterator[InputFile]:
    folder: Path = arguments.directory
    for path in (folder / "config.yaml", *arguments.configfile, ROOT / "studies"):
        yield InputFile(path, "a part of the config")
    yield InputFile(folder / "slurm", "the cluster's profile")
    for path in (folder / splits.FOLDER).glob("*.split.json"):
        yield InputFile(path, "the record of a held-out set")
    named: list[InputFile] = []
    # Its paths start from its folder. A config that cannot be read names no file.
    with chdir(folder), suppress(UserError):
        named = list(_named_files(load_config(arguments)))
    yield from named


def _named_files(config: Json) -> Iterator[InputFile]:
    for path in Traces(results_of(config) / "store").files():
        if path.is_file():
            yield InputFile(path.absolute(), "read by a function of the config")
    values = list(_values(config))
    with suppress(UserError):
        for _, layer in Layers.load(config, ROOT / "studies").by_owner():
            values += _values(layer.stated())
    stated = [value.text for value in values if value.keys[-1] in ("langs", "direction")]
    langs = {
        spelling
        for text in stated
        for lang in (text, *text.split("-"))
        for spelling in spellings(lang)
    }
    for value in dict.fromkeys(values):
        # Most values are no path, and some are too long for one.
        with suppress(OSError, RuntimeError, ValueError):
            for path in _paths(value, langs):
                yield InputFile(path.absolute(), f"named in the config at {'.'.join(value.keys)}")


def _paths(value: _Value, langs: set[str]) -> Iterator[Path]:
    text = value.text.replace("{direction}", "*")
    for name in {text.replace("{lang}", lang) for lang in langs} or {text}:
        path = Path(name).expanduser()
        is_mirror = value.keys == ("mirror",) and not Path.cwd().is_relative_to(path.resolve())
        if path.is_file() or is_mirror or (path / CONFIG).is_file():
            yield path
        elif _WITH_PATTERNS.intersection(value.keys):
            yield from map(Path, files_at(name).values())
            yield from (Path(file).parent for file in files_at(f"{name}/{CONFIG}").values())
    code, separator, _ = text.rpartition(".py:")
    if separator:
        # With the modules that it may import.
        for pattern in ("*.py", "*/*.py"):
            yield from Path(code).expanduser().parent.glob(pattern)


def _values(content: object, keys: tuple[str, ...] = ()) -> Iterator[_Value]:
    if isinstance(content, Mapping):
        for key, item in content.items():
            yield from _values(item, (*keys, str(key)))
    elif isinstance(content, list | tuple):
        for item in content:
            yield from _values(item, keys)
    elif isinstance(content, str) and content:
        yield _Value(keys, content)

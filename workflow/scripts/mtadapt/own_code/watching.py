"""Seeing which files a user's function uses while it runs, through Python's audit hooks."""

import glob
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.util import source_from_cache
from pathlib import Path
from types import FrameType
from typing import Any

from mtadapt.own_code.reads import Journal, Use, is_installed, name_within

# By event, the argument that names what is made or deleted
_WRITING = {"os.mkdir": 0, "os.remove": 0, "os.rename": 1, "os.link": 1, "os.symlink": 1}
_SPAWNING = {"subprocess.Popen", "os.system", "os.posix_spawn"}
_LISTING = {"os.listdir", "os.scandir"}
_GLOBBING = {"glob.glob/2", "pathlib.Path.glob", "pathlib.Path.rglob"}
_EVENTS = {"open", "sqlite3.connect", "os.stat", *_WRITING, *_SPAWNING, *_LISTING, *_GLOBBING}
# They list a folder to find one name in it, so the other names do not matter.
_FINDERS = ("importlib", "_frozen_importlib", "pkgutil", "pkg_resources")
_PATH_HELPERS = ("genericpath", "pathlib")
_stat = os.stat


class _Watch:
    journal: Journal | None = None
    """Made when the job loads its first function."""
    is_on = False


_watch = _Watch()
# Noting a use raises events too.
_noting = threading.local()


@contextmanager
def watching() -> Iterator[Callable[[], Journal | None]]:
    """Watch one job. What this yields gives its journal, if it has run a user's function."""
    search_path, earlier_modules = list(sys.path), set(sys.modules)
    try:
        yield lambda: _watch.journal
    finally:
        if ended := _watch.journal:
            _watch.journal = None
            ended.close()
            # A later job of this process must read the user's modules again, and be seen to.
            sys.path[:] = search_path
            for name in set(sys.modules) - earlier_modules:
                file = getattr(sys.modules[name], "__dict__", {}).get("__file__")
                if file and ended.has_read(Path(file)):
                    del sys.modules[name]


def journal() -> Journal:
    if _watch.journal is None:
        _add_hook()
        _watch.journal = Journal()
    return _watch.journal


def watched(function: Callable[..., object], *arguments: object) -> object:
    """Call a user's code, and note the files that it uses."""
    # Python's cache of a module misses an edit that keeps the file's size and its second.
    skips_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    os.stat, _watch.is_on = _audited_stat, True
    try:
        return function(*arguments)
    finally:
        os.stat, _watch.is_on, sys.dont_write_bytecode = _stat, False, skips_bytecode


def _audited_stat(path: Any, **options: Any) -> os.stat_result:
    """Python raises no event when code asks whether a file exists."""
    sys.audit("os.stat", path)
    return _stat(path, **options)


@cache
def _add_hook() -> None:
    sys.addaudithook(_on_event)


def _on_event(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in _EVENTS or not _watch.is_on or getattr(_noting, "is_busy", False):
        return
    _noting.is_busy = True
    try:
        caller = sys._getframe(1)
        if found := _use_of(event, arguments, caller):
            use, path = found
            if use == "write" or not _is_setting_up_a_package(caller):
                journal().note(use, path)
    finally:
        _noting.is_busy = False


def _use_of(event: str, arguments: tuple[Any, ...], caller: FrameType) -> tuple[Use, Path] | None:
    if event in _SPAWNING:
        return "spawn", Path()
    if event in _GLOBBING:
        return "search", _pattern_of(event, arguments)
    named = arguments[_WRITING.get(event, 0)]
    if isinstance(named, int):
        return None
    path = Path(os.fsdecode(named or "."))
    if event in _WRITING:
        return "write", path
    if event == "sqlite3.connect":
        return "update", Path(str(path).removeprefix("file:").partition("?")[0])
    if event == "open":
        return _use_by_flags(arguments[2]), _source_of(path)
    if event == "os.stat":
        return ("search", _escaped(path)) if _is_asked_by_the_user(caller) else None
    module = _module_of(caller)
    # A glob's own event has told its pattern.
    is_for_a_glob = module == "glob" or (module == "pathlib" and event == "os.scandir")
    if is_for_a_glob or module.startswith(_FINDERS):
        return None
    return "search", _escaped(path) / "*"


def _use_by_flags(flags: int) -> Use:
    if flags & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL):
        return "write"
    return "update" if flags & os.O_RDWR else "read"


def _source_of(path: Path) -> Path:
    """An import opens a module's cache in place of its source."""
    if path.suffix == ".pyc":
        with suppress(ValueError):
            return Path(source_from_cache(str(path)))
    return path


def _pattern_of(event: str, arguments: tuple[Any, ...]) -> Path:
    if event == "glob.glob/2":
        pattern, _, folder, _ = arguments
    else:
        folder, pattern = arguments
    depth = "**" if event == "pathlib.Path.rglob" else ""
    return _escaped(Path(os.fsdecode(folder or "."))) / depth / os.fsdecode(pattern)


def _escaped(path: Path) -> Path:
    """As a pattern. The working folder stays out of it, as its name may need escaping too."""
    return Path(glob.escape(name_within(path, Path.cwd())))


def _is_asked_by_the_user(audited_stat: FrameType) -> bool:
    for frame in _outwards(audited_stat.f_back):
        if _module_of(frame) not in _PATH_HELPERS:
            return _is_users(frame)
    return False


def _is_setting_up_a_package(caller: FrameType) -> bool:
    """What an installed package reads as it is imported belongs to the installation."""
    for frame in _outwards(caller):
        if _is_users(frame) or frame.f_code is watched.__code__:
            return False
        if frame.f_code.co_name == "<module>":
            return True
    return False


def _outwards(frame: FrameType | None) -> Iterator[FrameType]:
    while frame:
        yield frame
        frame = frame.f_back


def _is_users(frame: FrameType) -> bool:
    file = frame.f_code.co_filename
    return not file.startswith("<") and not is_installed(file)


def _module_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))

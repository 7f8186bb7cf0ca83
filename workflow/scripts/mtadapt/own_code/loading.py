"""Loading a user's own function, calling it, and naming its failures."""

import glob
import os
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from textwrap import shorten
from types import ModuleType

from mtadapt.errors import UserError
from mtadapt.own_code.source import DEPENDS_ON, code_of, digest_of, split_name, strings_in
from mtadapt.own_code.watching import journal, watched


class OwnFunction:
    """Loads `FILE.py:FUNCTION`, unless its code has changed since it got this digest."""

    def __init__(self, name: str, digest: str) -> None:
        self.name = name
        if digest_of(name) != digest:
            raise UserError(f"{self.name} has changed since this run started. Start it again.")
        self._path, attribute = split_name(self.name)
        self._note_mentioned_files()
        sys.path.append(str(self._path.parent.resolve()))
        module = ModuleType(f"user_function_{digest[:12]}")
        module.__file__ = str(self._path)
        sys.modules[module.__name__] = module
        try:
            code = compile(self._path.read_bytes(), self._path, "exec")
            watched(exec, code, vars(module))
            self._function: Callable[..., object] = getattr(module, attribute)
        except (Exception, SystemExit) as error:
            raise UserError(f"{self.name} cannot be loaded: {self._cause(error)}") from None
        self._note_declared_files(vars(module).get(DEPENDS_ON, []))

    def __call__(self, place: str, *texts: str) -> object:
        """Call the function on the texts. A failure names their `place`."""
        try:
            return watched(self._function, *texts)
        except (Exception, SystemExit) as error:
            raise self._failure(f"raised {self._cause(error)}", place, texts) from None

    def refusal(self, result: object, expected: str, place: str, *texts: str) -> UserError:
        returned = shorten(repr(result), 60, placeholder="…")
        return self._failure(f"returned {returned} in place of {expected}", place, texts)

    def _failure(self, what: str, place: str, texts: tuple[str, ...]) -> UserError:
        quoted = " | ".join(text[:200] for text in texts)
        return UserError(f"{self.name} {what}, on {place}: {quoted}")

    def _cause(self, error: BaseException) -> str:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [
            f" ({self._path}, line {f.lineno})" for f in frames if f.filename == str(self._path)
        ]
        return " ".join(f"{type(error).__name__}: {error}{''.join(lines[-1:])}".split())

    def _note_mentioned_files(self) -> None:
        """A library in C, such as fastText, opens its model without Python's knowledge."""
        notes = journal()
        for text in strings_in(code_of(self.name)):
            for folder in (Path(), self._path.parent):
                path = folder / os.path.expanduser(text.replace("\0", ""))
                if os.path.isfile(path):
                    notes.note("mention", path)

    def _note_declared_files(self, declared: object) -> None:
        where = f"{self._path}: `{DEPENDS_ON}`"
        if not isinstance(declared, list | tuple) or not all(
            isinstance(entry, str | Path) for entry in declared
        ):
            raise UserError(f'{where} must be a list of paths, as in `["check.sh", "rules/*"]`.')
        for entry in map(os.path.expanduser, declared):
            pattern = glob.escape(entry) if os.path.exists(entry) else entry
            if os.path.isdir(entry):
                pattern += "/**"
            files = list(filter(os.path.isfile, glob.glob(pattern, recursive=True)))
            if not files:
                raise UserError(
                    f"{where}: there is no file {entry}. "
                    f"Correct the path, which starts from {Path.cwd()}."
                )
            journal().note("search", Path(pattern))
            for file in files:
                if "__pycache__" not in file:
                    journal().note("read", Path(file))

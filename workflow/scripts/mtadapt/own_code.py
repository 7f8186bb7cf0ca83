"""A user's own Python functions: what each depends on, loading it, and naming its failures."""

import ast
import hashlib
import runpy
import sys
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from textwrap import shorten
from typing import NamedTuple

from mtadapt.errors import UserError, unknown

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class OwnFunction(NamedTuple):
    """As a job is told of it."""

    name: str
    """`FILE.py:FUNCTION`"""
    digest: str


def digest_of(name: str) -> str:
    """Of the function and all that it uses in its file, and of the local modules that it imports.

    Comments, layout and the file's other functions do not count. Nothing is run.
    """
    file, _, function = name.rpartition(":")
    statements = _statements(path := Path(file).expanduser())
    if function not in (defined := {own for each in statements for own in _binds(each)}):
        raise UserError(f"{path}: {unknown('function', function, defined)}")
    needed, kept = {function}, set[int]()
    while more := [
        number
        for number, statement in enumerate(statements)
        if number not in kept and _bears_on(statement, needed)
    ]:
        kept.update(more)
        needed.update(own for number in more for own in _mentions(statements[number]))
    code = [statements[number] for number in sorted(kept)]
    texts = [function, *map(ast.unparse, code), *_imported_code(code, path.parent, {path})]
    return hashlib.sha256("\n".join(texts).encode()).hexdigest()


class Loaded:
    def __init__(self, own: OwnFunction) -> None:
        self.name = own.name
        if digest_of(own.name) != own.digest:
            raise UserError(f"{own.name} has changed since this run started. Start it again.")
        file, _, function = own.name.rpartition(":")
        self._path = Path(file).expanduser()
        sys.path.append(str(self._path.parent.resolve()))
        try:
            self._function: Callable[..., object] = runpy.run_path(str(self._path))[function]
        except (Exception, SystemExit) as error:
            raise UserError(f"{own.name} cannot be loaded: {self._cause(error)}") from None

    def __call__(self, place: str, *texts: str) -> object:
        try:
            return self._function(*texts)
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


def _statements(path: Path) -> list[ast.stmt]:
    try:
        tree = ast.parse(path.read_bytes(), path)
    except OSError as error:
        raise UserError(f"{path} cannot be read ({error.strerror}). Correct the path.") from None
    except (SyntaxError, ValueError) as error:
        raise UserError(f"{path} is no valid Python: {error}") from None
    for node in ast.walk(tree):
        if isinstance(node, (ast.Module, *_DEFINITIONS)) and ast.get_docstring(node) is not None:
            node.body = node.body[1:]
    return [own for own in tree.body if "__name__ == '__main__'" not in ast.unparse(own)[:30]]


def _bears_on(statement: ast.stmt, needed: set[str]) -> bool:
    if isinstance(statement, (*_DEFINITIONS, ast.Import, ast.ImportFrom)):
        return not {*needed, "*"}.isdisjoint(_binds(statement))
    if (targets := _targets(statement)) and all(isinstance(own, ast.Name) for own in targets):
        return not needed.isdisjoint(_binds(statement))
    # Such as `WORDS.add("x")` or `setup()`, which may change anything.
    return True


def _targets(statement: ast.stmt) -> list[ast.expr]:
    if isinstance(statement, ast.AnnAssign):
        return [statement.target]
    return statement.targets if isinstance(statement, ast.Assign) else []


def _binds(statement: ast.stmt) -> Iterator[str]:
    if isinstance(statement, _DEFINITIONS):
        yield statement.name
        return
    for node in ast.walk(statement):
        if isinstance(node, ast.alias):
            yield (node.asname or node.name).partition(".")[0]
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif isinstance(node, _DEFINITIONS):
            yield node.name


def _mentions(statement: ast.stmt) -> Iterator[str]:
    return (node.id for node in ast.walk(statement) if isinstance(node, ast.Name))


def _imported_code(code: list[ast.stmt], folder: Path, seen: set[Path]) -> Iterator[str]:
    imports = (
        n for own in code for n in ast.walk(own) if isinstance(n, ast.Import | ast.ImportFrom)
    )
    for node in imports:
        modules = (
            [own.name for own in node.names] if isinstance(node, ast.Import) else [node.module]
        )
        for top in (module.partition(".")[0] for module in modules if module):
            for path in [*folder.glob(f"{top}.py"), *sorted(folder.glob(f"{top}/**/*.py"))]:
                if path not in seen:
                    seen.add(path)
                    yield from map(ast.unparse, statements := _statements(path))
                    yield from _imported_code(statements, folder, seen)

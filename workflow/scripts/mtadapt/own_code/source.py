"""The code that can bear on a user's function, found without running it."""

import ast
import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from mtadapt.errors import UserError, unknown

DEPENDS_ON = "depends_on"
"""The variable in which a user's file lists what it reads unseen."""
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_DEFINITIONS = (*_FUNCTIONS, ast.ClassDef)
# With one of these words, code can reach a definition without naming it.
_REFLECTION = {
    *("globals", "locals", "vars", "eval", "exec", "modules", "getmembers", "getmodule"),
    *("__dict__", "__globals__", "__import__", "import_module", "f_globals", "f_locals"),
}
_READS_DOCSTRINGS = {"__doc__", "getdoc"}


def split_name(name: str) -> tuple[Path, str]:
    """The file and the function of `FILE.py:FUNCTION`."""
    file, _, function = name.rpartition(":")
    return Path(file).expanduser(), function


def digest_of(name: str) -> str:
    """Hash the code of `FILE.py:FUNCTION`, and its file's place, from which it may find data."""
    path, function = split_name(name)
    place = path if path.is_absolute() else os.path.normpath(path)
    return _digest([f"{place}:{function}", *map(ast.unparse, code_of(name))])


def digest_of_module(path: Path) -> str:
    return _digest(map(ast.unparse, _statements(path)))


def code_of(name: str) -> list[ast.stmt]:
    """The statements of the function's file and of the modules that it imports from its folder.

    Only what provably has no bearing is left out: a plain function or constant that nothing names.
    """
    path, function = split_name(name)
    statements = _statements(path)
    defined = {bound for statement in statements for bound in _binds(statement)}
    if not defined & {function, "*"}:
        raise UserError(f"{path}: {unknown('function', function, defined)}")
    needed = {function, DEPENDS_ON}
    while True:
        kept = [statement for statement in statements if _bears_on(statement, needed)]
        code = [*kept, *_imported_code(kept, path.parent, {path})]
        mentioned = {word for statement in code for word in _words(statement)}
        if mentioned <= needed:
            return code
        needed |= mentioned


def strings_in(code: Iterable[ast.stmt]) -> set[str]:
    nodes = (node for statement in code for node in ast.walk(statement))
    return {n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)}


def _digest(texts: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(texts).encode()).hexdigest()


def _statements(path: Path) -> list[ast.stmt]:
    """Without the docstrings that no code reads, or the part that runs only as a script."""
    try:
        tree = ast.parse(path.read_bytes(), path)
    except OSError as error:
        raise UserError(f"{path} cannot be read ({error.strerror}). Correct the path.") from None
    except (SyntaxError, ValueError) as error:
        raise UserError(f"{path} is no valid Python: {error}") from None
    if not _words(tree) & _READS_DOCSTRINGS:
        for node in ast.walk(tree):
            # A decorator from a package may read the docstring.
            if isinstance(node, _DEFINITIONS) and node.decorator_list:
                continue
            if isinstance(node, (ast.Module, *_DEFINITIONS)) and ast.get_docstring(node):
                node.body = node.body[1:]
    statements = []
    for statement in tree.body:
        if (
            isinstance(statement, ast.If)
            and ast.unparse(statement.test) == "__name__ == '__main__'"
        ):
            statements += statement.orelse
        else:
            statements.append(statement)
    return statements


def _bears_on(statement: ast.stmt, needed: set[str]) -> bool:
    if needed & _REFLECTION or not _only_binds(statement):
        return True
    return not needed.isdisjoint(_binds(statement))


def _only_binds(statement: ast.stmt) -> bool:
    """Whether running the statement does nothing but give a name to a function or a constant."""
    if isinstance(statement, _FUNCTIONS):
        signature = filter(None, [statement.args, statement.returns])
        nodes = (node for part in signature for node in ast.walk(part))
        has_effects = any(isinstance(node, ast.Call | ast.NamedExpr) for node in nodes)
        return not statement.decorator_list and not has_effects
    if isinstance(statement, ast.Assign):
        has_names = any(isinstance(node, ast.Name) for node in ast.walk(statement.value))
        return not has_names and all(isinstance(target, ast.Name) for target in statement.targets)
    return False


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


def _words(node: ast.AST) -> set[str]:
    """Also those of strings and attributes, either of which can name a definition."""
    return set(re.findall(r"\w+", ast.unparse(node)))


def _imported_code(code: list[ast.stmt], folder: Path, seen: set[Path]) -> Iterator[ast.stmt]:
    for node in (node for statement in code for node in ast.walk(statement)):
        if isinstance(node, ast.Import):
            modules = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            modules = [node.module]
        else:
            continue
        for top in (module.partition(".")[0] for module in modules):
            for path in [*folder.glob(f"{top}.py"), *sorted(folder.glob(f"{top}/**/*.py"))]:
                if path not in seen:
                    seen.add(path)
                    statements = _statements(path)
                    yield from statements
                    yield from _imported_code(statements, folder, seen)

"""Errors that a user can fix, which are shown without a traceback."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches

MOST_CHOICES_LISTED = 12
# Below this, `tbx` would be taken for a slip of `tmx`, and `cleaning` for one of `encoding`.
_LEAST_LIKENESS = 0.75


class UserError(Exception):
    """The message names the file or key at fault, and says what to do."""

    def __init__(self, problem: str, advice: str = "") -> None:
        """`advice` names config keys. A caller whose file is in no config shows only `problem`."""
        super().__init__(f"{problem} {advice}" if advice else problem)
        self.problem = problem


class DamagedFileError(UserError):
    def __init__(self, path: object) -> None:
        super().__init__(
            f"{path} is damaged or missing. Restore it from a copy. If it is in a project's "
            "store, `mtadapt verify` lists all damage, and the next run makes it again."
        )


def unknown(kind: str, name: object, known: Iterable[str], most: int = MOST_CHOICES_LISTED) -> str:
    """Word the complaint about a name that is not among the known ones."""
    choices = sorted(known)
    complaint = f"unknown {kind} '{name}'"
    by_lower_case = {choice.lower(): choice for choice in choices}
    typed = str(name).lower()
    swapped = [choice for choice in by_lower_case if sorted(choice) == sorted(typed)]
    nearest = get_close_matches(typed, by_lower_case, 1, _LEAST_LIKENESS) or swapped
    if nearest:
        return f"{complaint}; did you mean '{by_lower_case[nearest[0]]}'?"
    if not choices:
        return f"{complaint}; none is defined."
    more = ", …" if len(choices) > most else "."
    return f"{complaint}; choose from {', '.join(choices[:most])}{more}"


def require_known(kind: str, name: str, known: Collection[str], where: str = "") -> None:
    """Refuse a name that is not among the known ones. `where` is the key or file that has it."""
    if name not in known:
        complaint = unknown(kind, name, known)
        raise UserError(f"{where}: {complaint}" if where else complaint)

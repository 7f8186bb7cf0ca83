"""A placeholder, with what its syntax demands of a translation."""

from dataclasses import dataclass

import regex

from mtadapt.translator.markup.inline import Code, Role


@dataclass(frozen=True, eq=False)
class Placeholder(Code):
    """A word that a program fills in."""

    role: Role = Role.WORD
    takes_next_argument: bool = False
    """Then it may not change places with another that does, as `%s` with `%d`."""
    is_number: bool = False
    count: int | None = None
    """The number that it is known to stand for, in this form of a plural."""
    kin: regex.Pattern | None = None
    """Finds the placeholders of its syntax, so that those which a model makes up can be removed."""

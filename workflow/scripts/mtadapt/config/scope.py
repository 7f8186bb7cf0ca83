"""How training text is cleaned, and against which dev and test sets."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from mtadapt.config.schema.corpora import Cleaning


class UsersSet(NamedTuple):
    name: str
    langs: frozenset[str]


@dataclass(frozen=True)
class Scope:
    cleaning: Cleaning
    listed: frozenset[str]
    """The sets that a study or a system names. They protect any text that shares a language."""
    users_sets: frozenset[UsersSet]
    """Each protects only its own language pair, so that a German set retrains no French system."""

    @property
    def protected(self) -> frozenset[str]:
        return self.listed | {users.name for users in self.users_sets}

    def within(self, langs: Iterable[str]) -> "Scope":
        """For text that serves only these languages."""
        served = set(langs)
        kept = frozenset(users for users in self.users_sets if users.langs <= served)
        return replace(self, users_sets=kept)

    def protecting(self, names: Iterable[str]) -> "Scope":
        return replace(self, listed=self.listed.union(names))

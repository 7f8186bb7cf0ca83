"""Settings that know where they came from."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from mtadapt.config.schema.base import overlay
from mtadapt.store.files import Json


@dataclass(frozen=True)
class Setting:
    value: Any
    origin: str
    """The file and the place in it, as a user is told."""


class Traced(dict[str, "Setting | Traced"]):
    """Nested settings, as in a config."""

    @classmethod
    def of(cls, values: Mapping[str, Any], origin: str) -> "Traced":
        return cls(
            (name, cls.of(value, origin) if isinstance(value, Mapping) else Setting(value, origin))
            for name, value in values.items()
        )

    @classmethod
    def merged(cls, *layers: "Traced") -> "Traced":
        """Later layers win."""
        return cls(overlay(*layers))

    def part(self, name: str) -> "Traced":
        entry = self.get(name)
        return entry if isinstance(entry, Traced) else Traced()

    def plain(self) -> Json:
        return {
            name: entry.plain() if isinstance(entry, Traced) else entry.value
            for name, entry in self.items()
        }

    def flat(self, prefix: str = "") -> Iterator[tuple[str, Setting]]:
        for name, entry in self.items():
            if isinstance(entry, Traced):
                yield from entry.flat(f"{prefix}{name}.")
            else:
                yield prefix + name, entry

    def without(self, other: "Traced") -> "Traced":
        """All but what `other` states too."""
        kept = Traced()
        for name, entry in self.items():
            if name not in other:
                kept[name] = entry
            elif isinstance(entry, Traced) and isinstance(other[name], Traced):
                kept[name] = entry.without(other.part(name))
        return kept

"""Tags: whole tokens put before a source sentence, in dictionary slots of their own."""

from collections.abc import Sequence
from dataclasses import dataclass

SECTIONS = ("H1", "INT", "OBJ", "MaM", "RES", "CON", "ABS", "US")
DOMAIN_TAGS = {"in": "<M>", "out": "<G>"}
BT = "<BT>"

# Stored models depend on this order, and on the number of slots.
FIXED_TAGS = (*DOMAIN_TAGS.values(), BT, *(f"<{section}>" for section in SECTIONS))
SPARE_SLOTS = 96
# The last slots are kept back for separators.
MOST_CORPUS_TAGS = SPARE_SLOTS - len(FIXED_TAGS) - 8
BETWEEN_NEIGHBOURS, AFTER_NEIGHBOURS = SPARE_SLOTS - 2, SPARE_SLOTS - 1
SEPARATOR_NAMES = {BETWEEN_NEIGHBOURS: "<*>", AFTER_NEIGHBOURS: "<||>"}


@dataclass(frozen=True)
class Origin:
    """What the tags say about a corpus."""

    domain: str
    corpus: str
    back_translated: bool = False


@dataclass(frozen=True)
class Tagging:
    """How one text is tagged."""

    lead: tuple[int, ...] = ()
    """The slots that come first on every line."""
    sections: bool = False
    """Whether the line's section follows them."""

    def slots(self, section: str) -> list[int]:
        return [*self.lead, FIXED_TAGS.index(f"<{section}>")] if self.sections else [*self.lead]


@dataclass(frozen=True)
class TagScheme:
    """The tags of one system."""

    levels: Sequence[str] = ()
    corpora: Sequence[str] = ()
    """The corpus tags in slot order: the parent's, then the system's own."""

    @property
    def names(self) -> list[str]:
        """Each slot's tag. The @ keeps a corpus named BT or RES apart from the fixed tags."""
        return [*FIXED_TAGS, *(f"<@{corpus}>" for corpus in self.corpora)]

    def tagging(self, origin: Origin) -> Tagging:
        tags = [DOMAIN_TAGS[origin.domain]] if "domain" in self.levels else []
        if origin.back_translated:
            if "corpus" in self.levels or "bt" in self.levels:
                tags.append(BT)
        elif "corpus" in self.levels:
            tags.append(f"<@{origin.corpus}>")
        return Tagging(tuple(map(self.names.index, tags)), "section" in self.levels)

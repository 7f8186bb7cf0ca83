"""What a pretrained model needs around each sentence: a task's prompt, or language tokens."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from mtadapt.encoding.symbols import EOS, SPECIAL_SYMBOLS

CONTROL_TOKENS = "control_tokens"
"""Their key in a manifest, and in the config of a converted model."""


@dataclass(frozen=True)
class ControlTokens:
    """As symbols, since a child's ids differ from its parent's."""

    before_source: Sequence[str] = ()
    after_source: Sequence[str] = (SPECIAL_SYMBOLS[EOS],)
    before_target: Sequence[str] = (SPECIAL_SYMBOLS[EOS],)
    """The decoder starts from the first, and is made to write the others."""

    def symbols(self) -> set[str]:
        return {*self.before_source, *self.after_source, *self.before_target}

    def as_ids(self, ids: Mapping[str, int]) -> "ControlIds":
        parts = (self.before_source, self.after_source, self.before_target)
        return ControlIds(*([ids[symbol] for symbol in part] for part in parts))


@dataclass(frozen=True)
class ControlIds:
    before_source: list[int]
    after_source: list[int]
    before_target: list[int]

    def source(self, ids: Sequence[int]) -> list[int]:
        return [*self.before_source, *ids, *self.after_source]

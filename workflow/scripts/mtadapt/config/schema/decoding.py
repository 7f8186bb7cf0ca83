"""How a model searches for translations."""

from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt

from mtadapt.config.schema.base import Seed, Strict
from mtadapt.store.files import Json


class Decode(Strict):
    beam: PositiveInt = 4
    length_penalty: NonNegativeFloat = 1.0
    int8: bool | None = None
    """Heeded only by CTranslate2 on a CPU."""
    cut_above: PositiveInt | None = None
    """A source of more pieces is cut at its punctuation, and translated in parts.

    Unless it is set, only the sources of a model that is known to break off are cut.
    """

    def decoding(self, sampling: "Sampling | None" = None) -> "Decoding":
        beam = 1 if sampling else self.beam
        stated = self.model_dump(include=set(Decode.model_fields))
        return Decoding.model_validate(stated | {"beam": beam, "sampling": sampling})


class Sampling(Strict):
    top_k: PositiveInt | None = None
    temperature: PositiveFloat = 1.0
    seed: Seed = 1


class Decoding(Decode):
    """How an engine searches, for all of its requests alike."""

    sampling: Sampling | None = None

    def in_effect(self) -> Json:
        return self.model_dump(exclude={"length_penalty"} if self.sampling else {"sampling"})

"""A pretrained model from Hugging Face: where it is, and how it is told the direction."""

from mtadapt.config.schema.base import Lang, Strict


class PretrainedRecipe(Strict):
    name: str
    """A name on the Hub, NAME@COMMIT, or a folder."""
    prompt: str | None = None
    """The text before each source sentence, where the model's own files do not give it."""
    language_tokens: dict[Lang, str] = {}
    """Where a language has several, as `zho_Hans` and `zho_Hant`."""


StatedPretrained = str | PretrainedRecipe

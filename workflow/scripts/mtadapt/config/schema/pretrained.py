"""A pretrained model from Hugging Face: where it is, and how it is told the direction."""

from typing import Annotated

from pydantic import AfterValidator

from mtadapt.config.schema.base import Lang, Strict
from mtadapt.encoding.prompts.templates import FIELD, StatedPrompt, template_for


def checked_prompt(stated: StatedPrompt) -> StatedPrompt:
    template_for("", stated)
    return stated


def _checked_if_a_template(stated: StatedPrompt) -> StatedPrompt:
    """Other text may be what T5 reads before a source, which only the model's files will tell."""
    is_plain_text = isinstance(stated, str) and not FIELD.search(stated)
    return stated if is_plain_text else checked_prompt(stated)


class PretrainedRecipe(Strict):
    name: str
    """A name on the Hub, NAME@COMMIT, or a folder."""
    prompt: Annotated[StatedPrompt, AfterValidator(_checked_if_a_template)] = None
    """A language model's prompt. For any other, the text before each source sentence."""
    language_tokens: dict[Lang, str] = {}
    """Where a language has several, as `zho_Hans` and `zho_Hant`."""


StatedPretrained = str | PretrainedRecipe

"""Telling each kind of model which direction to translate in, or refusing one that it lacks."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import langcodes

from mtadapt.errors import UserError, unknown
from mtadapt.families.huggingface.architectures import T5_AND_ITS_KIN, WITH_SOURCE_TOKEN

# Each pattern's groups make a language tag. mBART's regions, as in fr_XX, say nothing.
_LANGUAGE_TOKENS = {
    "marian": r">>([a-z]{2,3})(?:_([A-Za-z]{2}|[A-Z][a-z]{3}))?<<",
    "m2m_100": r"__([a-z]{2,3})__|([a-z]{3})_([A-Z][a-z]{3})",
    "mbart": r"([a-z]{2})_[A-Z]{2}",
    **dict.fromkeys(T5_AND_ITS_KIN, r"<2([a-z]{2,3})(?:_([A-Za-z]{2}|[A-Z][a-z]{3}))?>"),
}
# In langcodes' measure, Norwegian is 1 from Bokmål, and Bosnian 8 from Croatian.
_FARTHEST_MATCH = 4


class UnknownDirectionError(UserError):
    pass


class Cue(NamedTuple):
    """All that tells a model its direction."""

    prompt: str = ""
    source_token: str | None = None
    target_token: str | None = None


@dataclass(frozen=True)
class Languages:
    name: str
    config: Any
    tokeniser: Any
    tokens: Sequence[str]
    on_the_card: Sequence[str]

    def cue(self, langs: Sequence[str], prompt: str | None, chosen: Mapping[str, str]) -> Cue:
        kind, (source, target) = self.config.model_type, langs
        if kind in WITH_SOURCE_TOKEN:
            return Cue(prompt or "", self._token(source, chosen), self._token(target, chosen))
        if kind == "marian":
            self._check_marian(langs)
        if self._tags():
            return Cue(prompt or "", target_token=self._token(target, chosen))
        if prompt is None and kind in T5_AND_ITS_KIN:
            prompt = self._task_prompt(source, target)
        return Cue(prompt or "")

    def language_tokens(self) -> list[str]:
        pattern = re.compile(_LANGUAGE_TOKENS[self.config.model_type])
        return list(filter(pattern.fullmatch, self.tokens))

    def _tags(self) -> dict[str, str]:
        """The language tokens, by their tags."""
        pattern = re.compile(_LANGUAGE_TOKENS[self.config.model_type])
        found = filter(None, map(pattern.fullmatch, self.tokens))
        return {"-".join(filter(None, match.groups())): match[0] for match in found}

    def _token(self, lang: str, chosen: Mapping[str, str]) -> str:
        tags = self._tags()
        if token := chosen.get(lang):
            if token not in self.tokens:
                complaint = unknown("token", token, tags.values())
                raise UserError(f"`language_tokens` of {self.name}: {complaint}")
            return token
        if tag := _closest(lang, tags):
            return tags[tag]
        raise UnknownDirectionError(
            f"{self.name} has no token for {_named(lang)}. Check `direction`, or choose one of its "
            f"tokens with `pretrained: {{name: {self.name}, language_tokens: {{{lang}: TOKEN}}}}`."
        )

    def _check_marian(self, langs: Sequence[str]) -> None:
        """Its tokeniser names a language for each side, or else a group, as `ROMANCE`."""
        sides = [self.tokeniser.init_kwargs.get(f"{side}_lang") for side in ("source", "target")]
        for lang, stated in zip(langs, sides, strict=True):
            if stated and _is_one_language(stated) and not _closest(lang, [stated]):
                raise UnknownDirectionError(
                    f"{self.name} translates {sides[0]}-{sides[1]}, not {'-'.join(langs)}. "
                    "Check `direction`, or name another model."
                )

    def _task_prompt(self, source: str, target: str) -> str:
        tasks = getattr(self.config, "task_specific_params", None) or {}
        prompts = {
            name.removeprefix("translation_").replace("_to_", "-"): task["prefix"]
            for name, task in tasks.items()
            if name.startswith("translation_") and "prefix" in task
        }
        if prompt := prompts.get(f"{source}-{target}"):
            return str(prompt.strip())
        # The first T5 knows only its listed tasks. Its gated kin, as Flan-T5, merely copy the list.
        if prompts and not self.config.is_gated_act:
            known = f"translates only {', '.join(prompts)}"
        elif self.on_the_card and not all(_closest(x, self.on_the_card) for x in (source, target)):
            known = f"lists the languages {', '.join(self.on_the_card[:20])}"
        else:
            return f"translate {_named(source)} to {_named(target)}:"
        raise UnknownDirectionError(
            f"{self.name} {known}, so not {source}-{target}. Check `direction`, or name another "
            f"model. To teach it anyway, write `pretrained: {{name: {self.name}, prompt: TEXT}}`."
        )


def _closest(lang: str, tags: Iterable[str]) -> str | None:
    valid = list(filter(langcodes.tag_is_valid, tags))
    return langcodes.closest_supported_match(lang, valid, _FARTHEST_MATCH)


def _named(lang: str) -> str:
    return langcodes.Language.get(lang).display_name() if langcodes.tag_is_valid(lang) else lang


def _is_one_language(tag: str) -> bool:
    return langcodes.tag_is_valid(tag) and not _named(tag).endswith("languages")

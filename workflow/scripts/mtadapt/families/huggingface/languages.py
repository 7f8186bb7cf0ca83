"""Telling each kind of model which direction to translate in, or refusing one that it lacks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import langcodes
from langcodes.registry_parser import parse_registry

from mtadapt.encoding.subwords import language_tokens
from mtadapt.encoding.subwords.language_tokens import closest, has_code_of, is_variety_of
from mtadapt.errors import UserError, unknown
from mtadapt.families.huggingface.architectures import T5_AND_ITS_KIN, WITH_SOURCE_TOKEN
from mtadapt.languages import as_tag, bare
from mtadapt.models.protocols import UnknownDirectionError
from mtadapt.store.files import Json

_LANGUAGE_TOKENS = {
    "marian": language_tokens.MARIAN_TOKEN,
    "m2m_100": language_tokens.M2M_TOKEN,
    "mbart": language_tokens.MBART_TOKEN,
    **dict.fromkeys(T5_AND_ITS_KIN, language_tokens.T5_TOKEN),
}


class Cue(NamedTuple):
    """All that tells a model its direction."""

    prompt: str = ""
    source_token: str | None = None
    target_token: str | None = None


@dataclass(frozen=True)
class Languages:
    name: str
    config: Any
    stated_config: Json
    """As in its file, with the keys that transformers leaves out."""
    tokeniser: Any
    tokens: Sequence[str]
    on_the_card: Sequence[str]

    def cue(self, langs: Sequence[str], prompt: str | None, chosen: Mapping[str, str]) -> Cue:
        kind, (source, target) = self.config.model_type, langs
        if kind == "marian":
            self._check_marian(source, target)
        if kind == "mbart":
            self._check_mbart(source, target, chosen)
        if kind in WITH_SOURCE_TOKEN:
            return Cue(prompt or "", self._token(source, chosen), self._token(target, chosen))
        if self.tags:
            return Cue(prompt or "", target_token=self._token(target, chosen))
        if prompt is None and kind in T5_AND_ITS_KIN:
            prompt = self._task_prompt(bare(source), bare(target))
        return Cue(prompt or "")

    @cached_property
    def tags(self) -> dict[str, str]:
        """By language token."""
        return language_tokens.tags_of(self.tokens, _LANGUAGE_TOKENS[self.config.model_type])

    def _token(self, lang: str, chosen: Mapping[str, str]) -> str:
        if token := chosen.get(lang):
            if token not in self.tokens:
                complaint = unknown("token", token, self.tags)
                raise UserError(f"`language_tokens` of {self.name}: {complaint}")
            return token
        if token := language_tokens.token_for(lang, self.tags):
            return token
        related = [
            token
            for token, tag in self.tags.items()
            if has_code_of(tag, lang) or is_variety_of(tag, lang)
        ]
        only = f", only {', '.join(related)}" if related else ""
        raise UnknownDirectionError(
            f"{self.name} has no token for {_named(lang)}{only}. Check `direction`, or choose one "
            f"of its tokens with {self._choosing(lang, 'TOKEN')}."
        )

    def _choosing(self, lang: str, token: str) -> str:
        return f"`pretrained: {{name: {self.name}, language_tokens: {{{lang}: {token}}}}}`"

    def _check_marian(self, source: str, target: str) -> None:
        """Its tokeniser names a language for each side, or else a group, as `ROMANCE`."""
        reads, writes = map(self.tokeniser.init_kwargs.get, ("source_lang", "target_lang"))
        can_read = _covers(reads, source) or is_variety_of(source, reads)
        # Where there are tokens, they tell what it writes.
        can_write = bool(self.tags) or _covers(writes, target)
        if not can_read or not can_write:
            raise UnknownDirectionError(
                f"{self.name} translates {reads}-{writes}, not {source}-{target}. "
                "Check `direction`, or name another model."
            )

    def _check_mbart(self, source: str, target: str, chosen: Mapping[str, str]) -> None:
        """A one-sided model has every language's token, so only its name and config tell."""
        names = f"{self.name} {self.stated_config.get('_name_or_path')}"
        only_from = "en" if "one-to-many" in names else None
        only_into = "en" if "many-to-one" in names else None
        if forced := self.stated_config.get("forced_bos_token_id"):
            only_into = self.tags.get(self.tokens[forced], only_into)
        for lang, only, side in ((source, only_from, "from"), (target, only_into, "into")):
            if only and lang not in chosen and not has_code_of(only, lang):
                raise UnknownDirectionError(
                    f"{self.name} translates only {side} {_named(only)}, so not {source}-{target}. "
                    "Check `direction`, or name another model. To teach it anyway, write "
                    f"{self._choosing(lang, self._token(lang, chosen))}."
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
        elif self.on_the_card and not all(closest(x, self.on_the_card) for x in (source, target)):
            known = f"lists the languages {', '.join(self.on_the_card[:20])}"
        else:
            return f"translate {_named(source)} to {_named(target)}:"
        raise UnknownDirectionError(
            f"{self.name} {known}, so not {source}-{target}. Check `direction`, or name another "
            f"model. To teach it anyway, write `pretrained: {{name: {self.name}, prompt: TEXT}}`."
        )


def _named(lang: str) -> str:
    tag = as_tag(lang)
    return langcodes.Language.get(tag).display_name() if langcodes.tag_is_valid(tag) else lang


def _covers(stated: str | None, lang: str) -> bool:
    """Whether a Marian model's side may be this language. A group's members are not known."""
    if not stated or not langcodes.tag_is_valid(stated):
        return True
    return has_code_of(stated, lang) or bool(closest(bare(lang), [stated])) or _is_group(stated)


def _is_group(code: str) -> bool:
    return any(
        entry.get("Subtag") == code and entry.get("Scope") in ("collection", "special")
        for entry in parse_registry()  # type: ignore[no-untyped-call]
    )

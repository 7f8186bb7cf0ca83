"""Giving a new key to a tokeniser that the first release stored with wrong control tokens.

Only a model's files tell its kind, so the stage's version would retrain every model's children.
"""

import re

from mtadapt.encoding.subwords.language_tokens import (
    ANY_TOKEN,
    MARIAN_TOKEN,
    T5_TOKEN,
    TOKENS_REVISION,
    has_code_of,
    is_variety_of,
    tags_of,
    token_for,
)
from mtadapt.stages.encoding import ImportTokeniserSpec
from mtadapt.store.files import Json, readable_manifest
from mtadapt.store.store import Store, key_of

_CONTROL = re.compile(r"<control (\S+)>")


def corrected(store: Store, spec: ImportTokeniserSpec) -> ImportTokeniserSpec:
    """The same spec, unless what is stored under its key is wrong."""
    revised = spec.model_copy(update={"revision": TOKENS_REVISION})
    if store.holds(revised):
        return revised
    key = key_of(spec)
    for stored in store.on_disk(spec.stage.name):
        if stored.key == key and _is_wrong(readable_manifest(stored.manifest), spec):
            return revised
    return spec


def _is_wrong(manifest: Json | None, spec: ImportTokeniserSpec) -> bool:
    if not manifest or "revision" in manifest or "control_tokens" not in manifest:
        return False
    controls = manifest["control_tokens"]
    given = _language_tags([symbol for part in controls.values() for symbol in part])
    if any(re.fullmatch(T5_TOKEN, token) for token in given):
        # It lacks the space mark before the token.
        return True
    if not given:
        return False
    offered = _language_tags(manifest["rows"])
    # Marian has a token for the target alone.
    is_marians = any(re.fullmatch(MARIAN_TOKEN, token) for token in given)
    langs = spec.separate[1:] if is_marians else spec.separate
    return any(
        token_for(lang, offered) not in given
        and not any(has_code_of(tag, lang) or is_variety_of(tag, lang) for tag in given.values())
        for lang in langs
        if lang not in (spec.language_tokens or {})
    )


def _language_tags(symbols: list[str]) -> dict[str, str]:
    controls = filter(None, map(_CONTROL.fullmatch, symbols))
    return tags_of((match[1] for match in controls), ANY_TOKEN)

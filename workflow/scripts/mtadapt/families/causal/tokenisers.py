"""Reading a language model's tokeniser and chat template into a vocabulary of ours."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from mtadapt.encoding.subwords.chat import FIRST_ROW, ChatPieces, ChatSettings, write_chat
from mtadapt.errors import UserError
from mtadapt.models.limits import POSITIONS
from mtadapt.models.protocols import TokeniserRequest
from mtadapt.models.transformers_library import read_config, read_tokeniser, reading
from mtadapt.store.digests import sha256_of
from mtadapt.store.files import Json

_ANSWER = "Pong"
_CHAT = [{"role": "user", "content": "Ping"}, {"role": "assistant", "content": _ANSWER}]


def import_tokeniser(request: TokeniserRequest, folder: Path) -> Json:
    """Both languages get the same files."""
    with reading(f"The tokeniser of {request.name}"):
        tokeniser = read_tokeniser(request.files)
        described = tokeniser.backend_tokenizer.to_str()
        template = tokeniser.get_chat_template() if tokeniser.chat_template else ""
    settings, first = _settings(request, tokeniser, template), folder / request.langs[0]
    write_chat(first, described, template, settings)
    pieces = ChatPieces(first)
    _check_markers_are_no_text(pieces)
    ends = list(dict.fromkeys([*_end_of_turn(pieces, tokeniser), *settings.ends]))
    if not ends:
        raise UserError(f"{request.name} has no token that ends a text. Are its files whole?")
    for lang in request.langs:
        write_chat(folder / lang, described, template, replace(settings, ends=ends))
    return {"langs": request.langs, "sha256": [sha256_of(path) for path in sorted(first.iterdir())]}


def _settings(request: TokeniserRequest, tokeniser: Any, template: str) -> ChatSettings:
    whole = read_config(request.files)
    config = whole.get_text_config()
    if max(tokeniser.get_vocab().values()) < config.vocab_size // 2:
        raise UserError(f"{request.name} has no tokeniser of its size. Save it beside the model.")
    markers = {
        token.content: row
        for row, token in tokeniser.added_tokens_decoder.items()
        # Qwen's <think> is not called special, but its template gives it a meaning.
        if token.special or (len(token.content.strip()) > 2 and token.content in template)
    }
    stated = getattr(whole, "eos_token_id", None) or getattr(config, "eos_token_id", None)
    ends = [tokeniser.eos_token_id, *(stated if isinstance(stated, list) else [stated])]
    first = tokeniser(_ANSWER).input_ids[0]
    return ChatSettings(
        # An export is not to tell the path to a user's folder.
        name=Path(request.name).name,
        model_type=whole.model_type,
        stated_prompt=request.prompt,
        positions=getattr(config, "max_position_embeddings", None) or POSITIONS,
        rows=config.vocab_size,
        markers=markers,
        start=[first] if first in markers.values() else [],
        ends=[row for row in ends if row in markers.values()],
        named_tokens={name: str(token) for name, token in tokeniser.special_tokens_map.items()},
    )


def _end_of_turn(pieces: ChatPieces, tokeniser: Any) -> list[int]:
    """The marker that the template puts after an answer, which a config often fails to name."""
    try:
        after = pieces.rendered(_CHAT, asks=False).rpartition(_ANSWER)[2]
    except UserError:
        # Its messages have a structure of their own.
        return []
    rows = tokeniser(after, add_special_tokens=False).input_ids
    return [row for row in rows if row in pieces.settings.markers.values()][:1]


def _check_markers_are_no_text(pieces: ChatPieces) -> None:
    markers = pieces.settings.markers
    ids = {FIRST_ROW + row for row in markers.values()}
    for marker, spelt in zip(markers, pieces.encode(list(markers)), strict=True):
        if ids.intersection(spelt):
            raise UserError(
                f"The tokeniser of {pieces.name} cannot write '{marker}' as plain text, so a "
                "source could pose as that marker. Name another model."
            )

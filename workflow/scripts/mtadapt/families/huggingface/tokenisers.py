"""Reading a model's tokeniser into a vocabulary of ours, with the tokens for one direction."""

import base64
import json
from collections.abc import Container, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from mtadapt.encoding.subwords.language_tokens import TOKENS_REVISION
from mtadapt.encoding.subwords.pretrained import (
    SPACE_MARK,
    PretrainedPieces,
    control,
    write_subwords,
)
from mtadapt.encoding.symbols import EOS, SPECIAL_SYMBOLS
from mtadapt.errors import UserError
from mtadapt.families.huggingface.languages import Cue, Languages
from mtadapt.models.control_tokens import CONTROL_TOKENS, ControlTokens
from mtadapt.models.hub import read_card
from mtadapt.models.protocols import TokeniserRequest
from mtadapt.models.transformers_library import read_config, read_tokeniser, reading, stated_config
from mtadapt.store.files import Json


def import_tokeniser(request: TokeniserRequest, folder: Path) -> Json:
    """Returns the manifest, whose `rows` give the symbol of each row of the model's embeddings."""
    with reading(f"The tokeniser of {request.name}"):
        config = read_config(request.files)
        tokeniser = read_tokeniser(request.files)
    tokens = _tokens(tokeniser, config.vocab_size)
    stated, card = stated_config(request.files), read_card(request.files)
    languages = Languages(request.name, config, stated, tokeniser, tokens, card.languages)
    rows = _symbols(tokens, tokeniser, config, {*languages.tags})
    original = [*SPECIAL_SYMBOLS, *(symbol for symbol in rows if symbol not in SPECIAL_SYMBOLS)]
    models = _sentencepiece_models(tokeniser, {*original}, request.name)
    for lang, model in zip(request.langs, models, strict=True):
        write_subwords(folder / lang, model, original)
    if isinstance(request.prompt, dict) or "{source}" in (request.prompt or ""):
        raise UserError(
            f"{request.name} is no language model: its `prompt` is only the text before a source."
        )
    cue = languages.cue(request.langs, request.prompt, request.language_tokens)
    pieces = PretrainedPieces(folder / request.langs[0])
    prompt = [pieces.symbols[id_] for id_ in pieces.encode([cue.prompt])[0]]
    by_token = dict(zip(tokens, rows, strict=True))
    controls = _control_tokens(cue, prompt, by_token, tokeniser, config)
    return {CONTROL_TOKENS: asdict(controls), "rows": rows, "revision": TOKENS_REVISION}


def _tokens(tokeniser: Any, rows: int) -> list[str]:
    """One for each row. A table is often larger than its tokeniser's vocabulary."""
    by_id = {id_: token for token, id_ in tokeniser.get_vocab().items()}
    # M2M-100's tokeniser knows its language tokens apart from its vocabulary.
    by_id |= getattr(tokeniser, "id_to_lang_token", {})
    return [by_id.get(row, f"<unused {row}>") for row in range(rows)]


def _symbols(tokens: list[str], tokeniser: Any, config: Any, languages: set[str]) -> list[str]:
    ids = (tokeniser.bos_token_id, config.pad_token_id, config.eos_token_id, tokeniser.unk_token_id)
    special = dict(zip(ids, SPECIAL_SYMBOLS, strict=True))
    added = (token.content for token in tokeniser.added_tokens_decoder.values() if token.special)
    no_text = {*languages, *added, *tokeniser.all_special_tokens, *SPECIAL_SYMBOLS}
    symbols: dict[str, None] = {}
    for row, token in enumerate(tokens):
        symbol = special.get(row) or (control(token) if token in no_text or " " in token else token)
        symbols[control(f"<unused {row}>") if symbol in symbols else symbol] = None
    return list(symbols)


def _control_tokens(
    cue: Cue, prompt: list[str], symbols: Mapping[str, str], tokeniser: Any, config: Any
) -> ControlTokens:
    end, start_row = SPECIAL_SYMBOLS[EOS], getattr(config, "decoder_start_token_id", None)
    target = [symbols[cue.target_token]] if cue.target_token else []
    if not cue.source_token:
        if cue.target_token and _follows_a_space(cue.target_token, tokeniser):
            target = [symbols[SPACE_MARK], *target]
        start = list(symbols.values())[config.pad_token_id if start_row is None else start_row]
        return ControlTokens([*target, *prompt], [end], [start])
    source = symbols[cue.source_token]
    # The first mBART has its language tokens last, and so starts its decoder from one.
    if config.model_type == "mbart" and tokeniser("")["input_ids"][-1] != config.eos_token_id:
        return ControlTokens(prompt, [end, source], target)
    return ControlTokens([source, *prompt], [end], [end, *target])


def _follows_a_space(token: str, tokeniser: Any) -> bool:
    """MADLAD's token is part of the text, and so comes after the mark that starts every text."""
    pieces = tokeniser.convert_ids_to_tokens(tokeniser(token)["input_ids"])
    return bool(pieces[:2] == [SPACE_MARK, token])


def _sentencepiece_models(tokeniser: Any, symbols: Container[str], name: str) -> list[bytes]:
    """For the source and the target."""
    if hasattr(tokeniser, "spm_source"):
        return [
            side.serialized_model_proto() for side in (tokeniser.spm_source, tokeniser.spm_target)
        ]
    if hasattr(tokeniser, "sp_model"):
        return [tokeniser.sp_model.serialized_model_proto()] * 2
    backend = getattr(tokeniser, "backend_tokenizer", None)
    described = json.loads(backend.to_str()) if backend else {}
    is_sentencepiece = described and "Metaspace" in json.dumps(described["pre_tokenizer"])
    if not is_sentencepiece or described["model"]["type"] not in ("Unigram", "BPE"):
        raise UserError(
            f"{name} has a kind of tokeniser that cannot be read. It must be SentencePiece."
        )
    model = _as_sentencepiece(described, symbols)
    # Without its files, transformers makes an empty tokeniser and says nothing.
    if sum(len(piece.piece) == 1 for piece in model.pieces) < 2:
        raise UserError(f"{name} has no tokeniser. Save that in the same folder as the model.")
    return [model.SerializeToString()] * 2


def _as_sentencepiece(described: Json, symbols: Container[str]) -> Any:
    """Undoes transformers' conversion of a SentencePiece model into a tokenizer.json."""
    # An export has no protobuf.
    from sentencepiece.sentencepiece_model_pb2 import ModelProto, TrainerSpec  # noqa: PLC0415

    stated, model, kinds = described["model"], ModelProto(), ModelProto.SentencePiece
    is_bpe = stated["type"] == "BPE"
    model.trainer_spec.model_type = TrainerSpec.BPE if is_bpe else TrainerSpec.UNIGRAM
    # BPE's pieces are numbered in the order of their merges.
    scored = (
        [(piece, -id_) for piece, id_ in stated["vocab"].items()] if is_bpe else stated["vocab"]
    )
    scores = {p: score for p, score in scored if p in symbols and p not in SPECIAL_SYMBOLS}
    every_byte = {f"<0x{byte:02X}>" for byte in range(256)}
    model.trainer_spec.byte_fallback = has_bytes = every_byte <= scores.keys()
    model.pieces.add(piece="<unk>", type=kinds.UNKNOWN)
    for piece, score in scores.items():
        kind = kinds.BYTE if has_bytes and piece in every_byte else kinds.NORMAL
        model.pieces.add(piece=piece, score=score, type=kind)
    normaliser = described["normalizer"] or {}
    for part in normaliser.get("normalizers", [normaliser]):
        if table := part.get("precompiled_charsmap"):
            model.normalizer_spec.precompiled_charsmap = base64.b64decode(table)
    return model

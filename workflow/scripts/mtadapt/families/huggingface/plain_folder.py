"""A model as the folder that transformers itself saves and loads."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from tokenizers import Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers, processors

from mtadapt.encoding.subwords.pretrained import SPACE_MARK, is_text, token_of
from mtadapt.encoding.symbols import BOS, EOS, PAD, SENTENCEPIECE_MODEL, SPECIAL_SYMBOLS, UNK
from mtadapt.families.huggingface.architectures import WITH_SOURCE_TOKEN
from mtadapt.families.huggingface.checkpoints import Checkpoint
from mtadapt.models.bundle import Bundle
from mtadapt.models.limits import MOST_TRAINING_PIECES
from mtadapt.models.transformers_library import transformers

# So low that such a piece is taken only where nothing else spells the text.
_LAST_RESORT = -1000.0
_TIMES_TO_LEARN = 50


def write_plain_folder(
    bundle: Bundle, tags: Mapping[int, str], generation: Mapping[str, Any], folder: Path
) -> str:
    """`tags` name the slots that it has learnt. Returns what to write before each sentence."""
    # An export has no protobuf.
    from sentencepiece.sentencepiece_model_pb2 import ModelProto  # noqa: PLC0415

    checkpoint = Checkpoint.read(bundle.checkpoint)
    first_slot = bundle.vocabulary[bundle.langs[0]].pieces
    named = {first_slot + slot: name for slot, name in tags.items()}
    tokens = [named.get(id_) or token_of(symbol) for id_, symbol in enumerate(checkpoint.symbols)]
    controls = checkpoint.controls.as_ids({s: n for n, s in enumerate(checkpoint.symbols)})
    network = checkpoint.network()
    unwritten, rare = checkpoint.unwritten().tolist(), _too_rare(bundle)
    start, *forced = controls.before_target
    network.generation_config = transformers.GenerationConfig(
        decoder_start_token_id=start,
        forced_bos_token_id=forced[0] if forced else None,
        eos_token_id=EOS,
        pad_token_id=PAD,
        suppress_tokens=[
            n
            for n, symbol in enumerate(checkpoint.symbols)
            if (unwritten[n] and n not in forced) or symbol in rare
        ],
        max_new_tokens=MOST_TRAINING_PIECES,
        **generation,
    )
    network.save_pretrained(folder)
    unasked = _added_unasked(checkpoint)
    added, prompt = controls.before_source[:unasked], controls.before_source[unasked:]
    model = ModelProto.FromString(
        (bundle.folder / bundle.langs[0] / SENTENCEPIECE_MODEL).read_bytes()
    )
    tokeniser = _tokeniser(model, checkpoint.symbols, tokens)
    tokeniser.post_processor = processors.TemplateProcessing(
        single=[*(tokens[n] for n in added), "$A", *(tokens[n] for n in controls.after_source)],
        special_tokens=[(tokens[n], n) for n in {*added, *controls.after_source}],
    )
    roles = {"bos_token": BOS, "pad_token": PAD, "eos_token": EOS, "unk_token": UNK}
    transformers.TokenizersBackend(
        tokenizer_object=tokeniser,
        clean_up_tokenization_spaces=False,
        model_input_names=["input_ids", "attention_mask"],
        **{role: SPECIAL_SYMBOLS[id_] for role, id_ in roles.items()},
    ).save_pretrained(folder)
    typed = "".join(tokens[id_] for id_ in prompt)
    return typed.replace(SPACE_MARK, " ").strip()


def _added_unasked(checkpoint: Checkpoint) -> int:
    """How many of the symbols before a source the tokeniser adds, as the parent's does.

    That is a source's language token, or the space mark before MADLAD's. Users type the others.
    """
    before = checkpoint.controls.before_source
    if all(map(is_text, before)):
        return 0
    has_source_token = checkpoint.config["model_type"] in WITH_SOURCE_TOKEN
    return 1 if has_source_token or before[0] == SPACE_MARK else 0


def _too_rare(bundle: Bundle) -> set[str]:
    """Added characters that a model may confuse, which only mtadapt's decoding guards against."""
    added = bundle.vocabulary[bundle.langs[0]].added
    return {character for character, usage in added.items() if usage.times < _TIMES_TO_LEARN}


def _tokeniser(model: Any, symbols: Sequence[str], tokens: Sequence[str]) -> Any:
    scores = {piece.piece: piece.score for piece in model.pieces}
    subwords: models.Model
    has_bytes = model.trainer_spec.byte_fallback
    if model.trainer_spec.model_type == model.trainer_spec.BPE:
        ids = {token: id_ for id_, token in enumerate(tokens)}
        merged = {piece: score for piece, score in scores.items() if piece in ids}
        merges = transformers.tokenization_utils_base.generate_merges(ids, merged)
        unknown = SPECIAL_SYMBOLS[UNK]
        subwords = models.BPE(ids, merges, unk_token=unknown, byte_fallback=has_bytes)
    else:
        scored = [(token, scores.get(token, _LAST_RESORT)) for token in tokens]
        subwords = models.Unigram(scored, UNK, has_bytes)
    tokeniser = Tokenizer(subwords)
    if table := model.normalizer_spec.precompiled_charsmap:
        steps = [normalizers.Precompiled(table), normalizers.Replace(Regex(" +"), " ")]
        tokeniser.normalizer = normalizers.Sequence(steps)
    tokeniser.pre_tokenizer = pre_tokenizers.Metaspace()
    tokeniser.decoder = decoders.Sequence([decoders.ByteFallback(), decoders.Metaspace()])
    pairs = zip(symbols, tokens, strict=True)
    tokeniser.add_special_tokens([token for symbol, token in pairs if not is_text(symbol)])
    return tokeniser

"""Tiny random models of each supported architecture, saved as their publishers save them."""

import io
import json
from functools import cache

import sentencepiece
import torch
import transformers
from sentencepiece.sentencepiece_model_pb2 import ModelProto
from transformers.tokenization_utils_base import generate_merges

from mtadapt.demo.grammar import Grammar

KINDS = (
    "t5",
    "flan_t5",
    "mt5",
    "umt5",
    "madlad",
    "marian",
    "marian_multi",
    "nllb",
    "m2m_100",
    "mbart",
    "mbart50",
)
PROMPT = "translate English to French: "
_T5 = {
    "d_model": 16,
    "d_kv": 8,
    "d_ff": 32,
    "num_layers": 2,
    "num_heads": 2,
    "decoder_start_token_id": 0,
}
_BART = {
    "d_model": 16,
    "max_position_embeddings": 128,
    "scale_embedding": True,
    "init_std": 0.3,
    **{
        f"{half}_{size}": n
        for half in ("encoder", "decoder")
        for size, n in (("layers", 2), ("ffn_dim", 32), ("attention_heads", 2))
    },
}


@cache
def _sentencepiece(langs, model_type="unigram", byte_fallback=False, signs=""):
    grammar, model = Grammar("general"), io.BytesIO()
    blocks = [block for n in range(40) for block in grammar.document(1, n).blocks]
    lines = [s[lang] for block in blocks for s in block.sentences for lang in langs]
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([*lines, *[PROMPT + "0123456789 | * , . μ" + signs] * 5]),
        model_writer=model,
        vocab_size=200 + 256 * byte_fallback,
        hard_vocab_limit=False,
        character_coverage=1,
        model_type=model_type,
        byte_fallback=byte_fallback,
        minloglevel=2,
        num_threads=1,
    )
    return ModelProto.FromString(model.getvalue())


def _pieces(model):
    return [(piece.piece, piece.score) for piece in model.pieces[3:]]


def _t5(kind, folder):
    model = _sentencepiece(("en", "fr"), byte_fallback=kind in ("umt5", "madlad"))
    special = [("<pad>", 0.0), ("</s>", 0.0), ("<unk>", 0.0)]
    sentinels = [(f"<extra_id_{n}>", 0.0) for n in (1, 0)]
    languages = [("<2es>", 0.0), ("<2fr>", 0.0)] if kind == "madlad" else []
    tokeniser = transformers.T5Tokenizer(
        vocab=[*special, *languages, *_pieces(model), *sentinels],
        extra_ids=2,
        _spm_precompiled_charsmap=model.normalizer_spec.precompiled_charsmap,
    )
    sizes = {**_T5, "vocab_size": len(tokeniser) + 3}
    tasks = {"task_specific_params": {"translation_en_to_fr": {"prefix": PROMPT}}}
    gated = {"feed_forward_proj": "gated-gelu", "tie_word_embeddings": False}
    return tokeniser, {
        "t5": lambda: transformers.T5Config(**sizes, **tasks),
        "flan_t5": lambda: transformers.T5Config(**sizes, **tasks, **gated),
        "madlad": lambda: transformers.T5Config(**sizes, **gated),
        "mt5": lambda: transformers.MT5Config(**sizes),
        "umt5": lambda: transformers.UMT5Config(**sizes),
    }[kind]()


def _marian(kind, folder):
    sides = {"source": _sentencepiece(("en",), signs="-–€"), "target": _sentencepiece(("fr",))}
    for side, model in sides.items():
        (folder / f"{side}.spm").write_bytes(model.SerializeToString())
    pieces = dict.fromkeys(piece for model in sides.values() for piece, _ in _pieces(model))
    targets = [">>spa<<", ">>fra<<"] if kind == "marian_multi" else []
    tokens = ["</s>", "<unk>", *pieces, *targets, "<pad>"]
    (folder / "vocab.json").write_text(json.dumps({token: n for n, token in enumerate(tokens)}))
    tokeniser = transformers.MarianTokenizer(
        *(str(folder / name) for name in ("source.spm", "target.spm", "vocab.json")),
        source_lang="en",
        target_lang="roa" if targets else "fr",
    )
    last = len(tokens) - 1
    ids = {"pad_token_id": last, "decoder_start_token_id": last, "eos_token_id": 0}
    return tokeniser, transformers.MarianConfig(
        vocab_size=len(tokens), activation_function="swish", forced_eos_token_id=0, **ids, **_BART
    )


def _m2m_100(kind, folder):
    model = _sentencepiece(("en", "fr"), "bpe", signs='"-')
    tokens = ["<s>", "<pad>", "</s>", "<unk>", *(piece for piece, _ in _pieces(model))]
    ids = {token: n for n, token in enumerate(tokens)}
    if kind == "nllb":
        tokeniser = transformers.NllbTokenizer(
            vocab=ids,
            merges=generate_merges(ids),
            _spm_precompiled_charsmap=model.normalizer_spec.precompiled_charsmap,
        )
        return tokeniser, transformers.M2M100Config(vocab_size=len(tokeniser) + 2, **_BART)
    (folder / "sentencepiece.bpe.model").write_bytes(model.SerializeToString())
    (folder / "vocab.json").write_text(json.dumps(ids))
    tokeniser = transformers.M2M100Tokenizer(
        str(folder / "vocab.json"), str(folder / "sentencepiece.bpe.model")
    )
    return tokeniser, transformers.M2M100Config(vocab_size=len(tokens) + 108, **_BART)


def _mbart(kind, folder):
    model = _sentencepiece(("en", "fr"))
    special = [(token, 0.0) for token in ("<s>", "<pad>", "</s>", "<unk>")]
    make = transformers.MBart50Tokenizer if kind == "mbart50" else transformers.MBartTokenizer
    tokeniser = make(
        vocab=[*special, *_pieces(model)],
        _spm_precompiled_charsmap=model.normalizer_spec.precompiled_charsmap,
    )
    start = {"decoder_start_token_id": 2} if kind == "mbart50" else {}
    return tokeniser, transformers.MBartConfig(vocab_size=len(tokeniser), **start, **_BART)


def save_tiny(kind, folder):
    folder.mkdir(parents=True)
    makers = {
        "t5": _t5,
        "madlad": _t5,
        "marian": _marian,
        "nllb": _m2m_100,
        "m2m": _m2m_100,
        "mbart": _mbart,
    }
    tokeniser, config = next(
        make for name, make in makers.items() if name in kind.removesuffix("50")
    )(kind, folder)
    torch.manual_seed(0)
    model = transformers.AutoModelForSeq2SeqLM.from_config(config)
    if kind in ("flan_t5", "mt5", "umt5", "madlad"):
        model.lm_head.weight = torch.nn.Parameter(torch.randn_like(model.lm_head.weight) / 2)
    if hasattr(model, "final_logits_bias"):
        model.final_logits_bias.normal_(std=0.1)
    model.save_pretrained(folder)
    tokeniser.save_pretrained(folder)
    (folder / "README.md").write_text("---\nlicense: cc-by-4.0\n---\nRandom weights.\n")
    return folder


class Reference:
    """A saved model, used for English to French as transformers' own documentation says."""

    def __init__(self, kind, folder):
        codes = {"nllb": ("eng_Latn", "fra_Latn"), "m2m_100": ("en", "fr")}.get(kind)
        codes = ("en_XX", "fr_XX") if "mbart" in kind else codes
        langs = dict(zip(("src_lang", "tgt_lang"), codes or (), strict=False))
        self.tokeniser = transformers.AutoTokenizer.from_pretrained(folder, **langs)
        self.model = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder).eval()
        tokens = {"marian_multi": ">>fra<< ", "madlad": "<2fr> "}
        self.prefix = PROMPT if kind.endswith("t5") else tokens.get(kind, "")
        self.kind, self.start = kind, {}
        if codes:
            token = "__fr__" if kind == "m2m_100" else codes[1]
            role = "decoder_start_token_id" if kind == "mbart" else "forced_bos_token_id"
            self.start = {role: self.tokeniser.convert_tokens_to_ids(token)}

    @torch.no_grad()
    def log_probability(self, source, target):
        """The mean over the target's pieces and its end mark, without its language token."""
        inputs = self.tokeniser(self.prefix + source, text_target=target, return_tensors="pt")
        logits, labels = self.model(**inputs).logits[0], inputs["labels"][0]
        losses = torch.nn.functional.cross_entropy(logits, labels, reduction="none")
        return -losses[labels != next(iter(self.start.values()), -1)].mean().item()

    def greedy(self, source, pieces):
        """As tokens, choosing only among those of text, as we do."""
        tokeniser, rows = self.tokeniser, self.model.config.vocab_size
        text = {n for token, n in tokeniser.get_vocab().items() if token[:2] not in (">>", "<2")}
        text -= {*tokeniser.all_special_ids, *getattr(tokeniser, "id_to_lang_token", ())}
        forced = list(self.start.values()) if "forced_bos_token_id" in self.start else []
        allowed = [*text, tokeniser.eos_token_id]

        def choices(_, written):
            place = len(written) - 1 - len(forced)
            return forced if place < 0 else list(text) if place == 0 else allowed

        assert max(text) < rows
        output = self.model.generate(
            **tokeniser(self.prefix + source, return_tensors="pt"),
            **self.start,
            max_new_tokens=pieces + len(forced),
            forced_eos_token_id=None,
            prefix_allowed_tokens_fn=choices,
        )
        return tokeniser.convert_ids_to_tokens([n for n in output[0].tolist() if n in text])

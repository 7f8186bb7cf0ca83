"""Tiny random decoder-only models, each with the kind of tokeniser and template of its makers."""

import torch
import transformers
from tokenizers import (
    Tokenizer,
    decoders,
    models,
    normalizers,
    pre_tokenizers,
    processors,
    trainers,
)

from mtadapt.demo.grammar import Grammar

CHATML = (
    "{% for message in messages %}<|im_start|>{{ message.role }}\n{{ message.content }}<|im_end|>\n"
    "{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant\n"
    "{% if enable_thinking is false %}<think></think>{% endif %}{% endif %}"
)
GEMMA = (
    "{{ bos_token }}{% for message in messages %}{% if message.role == 'system' %}"
    "{{ raise_exception('No system turn') }}{% endif %}"
    "<start_of_turn>{{ message.role }}\n{{ message.content | trim }}<end_of_turn>\n{% endfor %}"
    "{% if add_generation_prompt %}<start_of_turn>model\n{% endif %}"
)
_SIZES = {
    "hidden_size": 32,
    "intermediate_size": 48,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "max_position_embeddings": 1024,
    "initializer_range": 0.2,
}
_ROPE = {"rope_type": "default", "rope_theta": 500.0}
_LLAMA3 = {"rope_type": "llama3", "factor": 8.0, "low_freq_factor": 1.0, "high_freq_factor": 4.0}
_YARN = {"rope_type": "yarn", "factor": 4.0}
_SHORT = {"original_max_position_embeddings": 256}
_WINDOW = {"head_dim": 16, "sliding_window": 12, "query_pre_attn_scalar": 24}
_GEMMA3 = {**_WINDOW, "layer_types": ["sliding_attention", "full_attention"]}
# By kind: the model's type, its own settings, and its template.
_KINDS = {
    "llama": ("llama", {"rope_parameters": _ROPE | _LLAMA3 | _SHORT}, CHATML),
    "mistral": ("mistral", {"rope_parameters": _ROPE, "sliding_window": None}, None),
    "qwen2": ("qwen2", {"rope_parameters": _ROPE, "tie_word_embeddings": True}, CHATML),
    "qwen3": ("qwen3", {"rope_parameters": _ROPE, "head_dim": 16}, CHATML),
    "gemma": ("gemma", {"rope_parameters": _ROPE, "head_dim": 16}, GEMMA),
    "gemma2": ("gemma2", {**_WINDOW, "final_logit_softcapping": 5.0}, GEMMA),
    "gemma3": ("gemma3_text", _GEMMA3, GEMMA),
    "gemma3_with_images": ("gemma3_text", _GEMMA3, GEMMA),
    "hunyuan": ("hunyuan_v1_dense", {"head_dim": 8}, CHATML),
    "qwen2_yarn": ("qwen2", {"rope_parameters": _ROPE | _YARN | _SHORT}, CHATML),
}
KINDS = tuple(_KINDS)
ONLY_IN_TORCH = ("hunyuan", "qwen2_yarn")


def _lines():
    grammar = Grammar("general")
    blocks = [block for n in range(10) for block in grammar.document(1, n).blocks]
    return [s[lang] for block in blocks for s in block.sentences for lang in ("en", "fr")]


def _byte_level():
    """As Llama 3's and Qwen's."""
    tokeniser = Tokenizer(models.BPE())
    tokeniser.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokeniser.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=600,
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        special_tokens=["<|endoftext|>", "<|im_start|>", "<|im_end|>"],
        show_progress=False,
    )
    tokeniser.train_from_iterator(_lines(), trainer)
    tokeniser.add_tokens(["<think>", "</think>"])
    return transformers.TokenizersBackend(tokenizer_object=tokeniser, eos_token="<|endoftext|>")


def _with_byte_fallback(adds_a_space):
    """As Gemma's, or with a space before the text as Mistral's and EuroLLM's."""
    tokeniser = Tokenizer(models.BPE(byte_fallback=True))
    steps = [decoders.Replace("▁", " "), decoders.ByteFallback(), decoders.Fuse()]
    if adds_a_space:
        tokeniser.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme="first")
        steps.append(decoders.Strip(" ", 1))
    else:
        tokeniser.normalizer = normalizers.Replace(" ", "▁")
        tokeniser.pre_tokenizer = pre_tokenizers.Split("▁", "merged_with_next")
    tokeniser.decoder = decoders.Sequence(steps)
    markers = ["<pad>", "<eos>", "<bos>", "<start_of_turn>", "<end_of_turn>"]
    bytes_ = [f"<0x{byte:02X}>" for byte in range(256)]
    trainer = trainers.BpeTrainer(
        vocab_size=600, special_tokens=markers + bytes_, show_progress=False
    )
    tokeniser.train_from_iterator(_lines(), trainer)
    # Only the markers are to stay special.
    plain = Tokenizer(tokeniser.model)
    for part in ("normalizer", "pre_tokenizer", "decoder"):
        setattr(plain, part, getattr(tokeniser, part))
    plain.add_special_tokens(markers)
    plain.post_processor = processors.TemplateProcessing("<bos> $A", special_tokens=[("<bos>", 2)])
    return transformers.TokenizersBackend(
        tokenizer_object=plain, bos_token="<bos>", eos_token="<eos>", pad_token="<pad>"
    )


def save_language_model(kind, folder, dtype=torch.float32):
    model_type, settings, template = _KINDS[kind]
    tokeniser = _byte_level() if template == CHATML else _with_byte_fallback(not template)
    tokeniser.chat_template = template
    config = transformers.AutoConfig.for_model(
        model_type,
        # Published tables have spare rows.
        vocab_size=len(tokeniser) + 5,
        bos_token_id=tokeniser.bos_token_id,
        eos_token_id=tokeniser.eos_token_id,
        pad_token_id=None,
        **_SIZES | settings,
    )
    torch.manual_seed(1)
    if kind == "gemma3_with_images":
        eye = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1}
        eye |= {"num_attention_heads": 1, "image_size": 16, "patch_size": 8}
        config = transformers.Gemma3Config(
            text_config=config, vision_config=eye, mm_tokens_per_image=4, initializer_range=0.2
        )
    network = transformers.AutoModelForCausalLM.from_config(config)
    for name, weight in network.named_parameters():
        # A norm of ones or a bias of zeros would hide a conversion that forgets it.
        if "norm" in name or "bias" in name:
            weight.data += 0.3 * torch.randn_like(weight)
    if kind.startswith("gemma"):
        # Its embeddings are scaled up and tied, so that it would only repeat its last piece.
        network.get_input_embeddings().weight.data /= 6
    network.to(dtype).save_pretrained(folder)
    if kind == "gemma2":
        # As Gemma 3's token for images, the last of these lies beyond the table.
        tokeniser.add_tokens([f"<spare{n}>" for n in range(6)], special_tokens=True)
    tokeniser.save_pretrained(folder)
    return folder

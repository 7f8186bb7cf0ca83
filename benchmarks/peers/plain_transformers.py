"""What a user of transformers would write. It imports nothing of ours.

plain_transformers.py translate MODEL < TEXT
plain_transformers.py adapt MODEL SETTINGS.json TRAIN DEV TEST     each a stem of .en and .fr files
"""

import json
import math
import sys
import tempfile
import time
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import torch

transformers: Any = import_module("transformers")
PROMPT = "translate English to French: "
Pairs = Sequence[tuple[str, str]]


class Settings(NamedTuple):
    batch_pairs: int
    lr: float
    warmup_updates: int
    lora_rank: int | None = None
    bf16: bool = False
    on_gpu: bool = False
    is_tuned: bool = True
    """With length grouping and no dropout, as ours. Otherwise the library's own defaults."""
    seed: int = 1
    epochs: int = 1


class Trained(NamedTuple):
    model: Any
    times: list[float]
    """At the start, and after each update."""


def load(folder: str, on_gpu: bool, **changes: object) -> tuple[Any, Any]:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder, **changes)
    return model.to("cuda" if on_gpu else "cpu"), transformers.AutoTokenizer.from_pretrained(folder)


def fine_tune(folder: str, pairs: Pairs, settings: Settings) -> Trained:
    model, tokeniser = load(
        folder, settings.on_gpu, **{"dropout_rate": 0.0} if settings.is_tuned else {}
    )
    if rank := settings.lora_rank:
        peft = import_module("peft")
        options = {"r": rank, "lora_alpha": rank, "target_modules": "all-linear"}
        model = peft.get_peft_model(model, peft.LoraConfig(task_type="SEQ_2_SEQ_LM", **options))
    tuned = {
        "per_device_train_batch_size": settings.batch_pairs,
        "train_sampling_strategy": "group_by_length",
        "optim": "adamw_torch_fused",
        "bf16": settings.bf16,
    }
    times: list[float] = []

    class Clock(transformers.TrainerCallback):  # type: ignore[misc]
        def on_step_end(self, *_: Any, **__: Any) -> None:
            if settings.on_gpu:
                torch.cuda.synchronize()
            times.append(time.perf_counter())

        on_train_begin = on_step_end

    with tempfile.TemporaryDirectory() as scratch:
        arguments = transformers.Seq2SeqTrainingArguments(
            scratch,
            num_train_epochs=settings.epochs,
            learning_rate=settings.lr,
            warmup_steps=settings.warmup_updates,
            seed=settings.seed,
            use_cpu=not settings.on_gpu,
            save_strategy="no",
            disable_tqdm=True,
            **tuned if settings.is_tuned else {},
        )
        trainer = transformers.Seq2SeqTrainer(
            model,
            arguments,
            transformers.DataCollatorForSeq2Seq(tokeniser),
            [dict(tokeniser(PROMPT + source, text_target=target)) for source, target in pairs],
            callbacks=[Clock()],
        )
        trainer.remove_callback(transformers.PrinterCallback)
        trainer.train()
    return Trained(model.eval(), times)


@torch.no_grad()
def loss(model: Any, tokeniser: Any, pairs: Pairs) -> float:
    """In bits for each target piece."""
    total = pieces = 0.0
    for source, target in pairs:
        inputs = tokeniser(PROMPT + source, text_target=target, return_tensors="pt").to(
            model.device
        )
        total += model(**inputs).loss.item() * inputs.labels.numel()
        pieces += inputs.labels.numel()
    return total / pieces / math.log(2)


def translate(model: Any, tokeniser: Any, lines: Sequence[str], batch_lines: int) -> list[str]:
    found: dict[str, str] = {}
    ordered = sorted(lines, key=len)
    for batch in (ordered[n : n + batch_lines] for n in range(0, len(lines), batch_lines)):
        inputs = tokeniser([PROMPT + line for line in batch], padding=True, return_tensors="pt")
        most = 2 * inputs.input_ids.shape[1] + 26
        ids = model.generate(
            **inputs.to(model.device), num_beams=4, early_stopping=True, max_new_tokens=most
        )
        found.update(zip(batch, tokeniser.batch_decode(ids, skip_special_tokens=True), strict=True))
    return [found[line] for line in lines]


def _pairs(stem: str) -> Pairs:
    sources, targets = (Path(f"{stem}.{lang}").read_text().splitlines() for lang in ("en", "fr"))
    return list(zip(sources, targets, strict=True))


def _adapt(folder: str, stated: str, train: str, dev: str, test: str) -> None:
    settings = Settings(**json.loads(Path(stated).read_bytes()))
    model = fine_tune(folder, _pairs(train), settings).model
    tokeniser = transformers.AutoTokenizer.from_pretrained(folder)
    print(f"dev loss {loss(model, tokeniser, _pairs(dev)):.3f}")
    model.save_pretrained(Path(stated).with_name("model"))
    sources, references = zip(*_pairs(test), strict=True)
    outputs = translate(model, tokeniser, sources, 128 if settings.on_gpu else 16)
    print(import_module("sacrebleu").corpus_bleu(outputs, [references]).score)


if __name__ == "__main__":
    if sys.argv[1] == "adapt":
        _adapt(*sys.argv[2:])
    else:
        loaded = load(sys.argv[2], torch.cuda.is_available())
        print(*translate(*loaded, sys.stdin.read().splitlines(), 16), sep="\n")

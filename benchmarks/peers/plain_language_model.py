"""What a user of transformers and TRL would write. It imports nothing of ours.

plain_language_model.py MODEL JOB.json     fine-tunes, and prints the seconds and the dev loss
"""

import json
import math
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import torch

transformers: Any = import_module("transformers")


def prompt(*texts: str) -> str:
    """Of sources and their translations in turn, which end with the source to translate."""
    labelled = (f"{('English', 'French')[n % 2]}: {text}" for n, text in enumerate(texts))
    return "\n".join(["Translate from English into French.", *labelled, "French:"])


def load(folder: str, dtype: torch.dtype, on_gpu: bool) -> tuple[Any, Any]:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    model = transformers.AutoModelForCausalLM.from_pretrained(
        folder, dtype=dtype, use_kernels=False
    )
    return model.to("cuda" if on_gpu else "cpu"), transformers.AutoTokenizer.from_pretrained(folder)


def translator(folder: str, on_gpu: bool) -> Callable[[Sequence[str], int], list[str]]:
    """Each line has an example's source, its translation and a source, with tabs between."""
    model, tokeniser = load(folder, torch.float32, on_gpu)
    tokeniser.padding_side = "left"
    ends = [n for n in range(len(tokeniser)) if "\n" in tokeniser.decode([n])]

    def translate(lines: Sequence[str], batch_lines: int) -> list[str]:
        found: dict[str, str] = {}
        ordered = sorted(lines, key=len)
        for batch in (ordered[n : n + batch_lines] for n in range(0, len(lines), batch_lines)):
            texts = [line.split("\t") for line in batch]
            inputs = tokeniser([prompt(*t) for t in texts], padding=True, return_tensors="pt")
            longest = max(len(tokeniser(source).input_ids) for *_, source in texts)
            ids = model.generate(
                **inputs.to(model.device),
                do_sample=False,
                max_new_tokens=3 * longest + 16,
                eos_token_id=[tokeniser.eos_token_id, *ends],
            )[:, inputs.input_ids.shape[1] :]
            found.update(zip(batch, tokeniser.batch_decode(ids, True), strict=True))
        return [found[line].partition("\n")[0].strip() for line in lines]

    return translate


def fine_tune(folder: str, job: dict[str, Any]) -> tuple[float, float]:
    """With length grouping, fused AdamW, and without the gradient checkpointing of its defaults."""
    trl, peft, datasets = map(import_module, ("trl", "peft", "datasets"))
    model, tokeniser = load(folder, torch.bfloat16 if job["bf16"] else torch.float32, job["on_gpu"])
    times: list[float] = []

    class Clock(transformers.TrainerCallback):  # type: ignore[misc]
        def on_step_end(self, *_: Any, **__: Any) -> None:
            if job["on_gpu"]:
                torch.cuda.synchronize()
            times.append(time.perf_counter())

        on_train_begin = on_step_end

    examples = [{"prompt": prompt(en), "completion": f" {fr}"} for en, fr in job["train"]]
    rank = job["lora_rank"]
    with tempfile.TemporaryDirectory() as scratch:
        arguments = trl.SFTConfig(
            scratch,
            num_train_epochs=1,
            per_device_train_batch_size=job["batch_pairs"],
            learning_rate=job["lr"],
            warmup_steps=job["warmup_updates"],
            seed=job["seed"],
            bf16=job["bf16"],
            use_cpu=not job["on_gpu"],
            train_sampling_strategy="group_by_length",
            optim="adamw_torch_fused",
            gradient_checkpointing=False,
            save_strategy="no",
            disable_tqdm=True,
        )
        trainer = trl.SFTTrainer(
            model,
            arguments,
            train_dataset=datasets.Dataset.from_list(examples),
            processing_class=tokeniser,
            peft_config=peft.LoraConfig(
                task_type="CAUSAL_LM", r=rank, lora_alpha=rank, target_modules="all-linear"
            ),
            callbacks=[Clock()],
        )
        trainer.train()
    return times[-1] - times[0], _loss(trainer.model.eval(), tokeniser, job["dev"])


@torch.no_grad()
def _loss(model: Any, tokeniser: Any, pairs: Sequence[Sequence[str]]) -> float:
    """In bits for each piece of the translations."""
    total = pieces = 0.0
    for source, target in pairs:
        asked = len(tokeniser(prompt(source)).input_ids)
        whole = tokeniser(f"{prompt(source)} {target}{tokeniser.eos_token}", return_tensors="pt")
        ids = whole.input_ids.to(model.device)
        scores = model(ids).logits[0, asked - 1 : -1].float()
        total += torch.nn.functional.cross_entropy(scores, ids[0, asked:], reduction="sum").item()
        pieces += len(scores)
    return total / pieces / math.log(2)


if __name__ == "__main__":
    print(json.dumps(fine_tune(sys.argv[1], json.loads(Path(sys.argv[2]).read_bytes()))))

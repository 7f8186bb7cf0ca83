"""From our settings to fairseq's command-line arguments."""

from argparse import ArgumentParser, Namespace
from typing import NoReturn

from mtadapt.config.schema.training import Architecture, Training
from mtadapt.errors import UserError, unknown
from mtadapt.families.fairseq.compat import fairseq
from mtadapt.families.fairseq.hybrid import transformer as hybrid
from mtadapt.store.files import Json

_TYING = {
    "none": [],
    "decoder": ["--share-decoder-input-output-embed"],
    "all": ["--share-all-embeddings"],
}
# Of fairseq's general options, the others steer its own loop, data and devices, and would be idle.
_GENERAL_OPTIONS = {"optimizer", "lr_scheduler", "criterion", "sentence_avg"}
_NEED_EPOCHS = {"reduce_lr_on_plateau", "manual", "force_anneal"}
_OUR_KEYS = {
    **{key: f"training.{key}" for key in ("lr", "clip_norm", "seed", "patience")},
    "max_update": "training.max_updates",
    "max_epoch": "training.max_epochs",
    "max_tokens": "training.batch_tokens",
    "update_freq": "training.batches_per_update",
    "validate_interval_updates": "training.validate_every",
    "arch": "architecture",
    **dict.fromkeys(("fp16", "bf16", "amp"), "resources.mixed_precision"),
}


def check_flags_off(architecture: Architecture | None, training: Training) -> None:
    """fairseq has no way to switch off a flag that another setting has switched on."""
    off = training.fairseq_flags_off
    ours = [*model_arguments(architecture or {}), *training_arguments(training)]
    parsed = parse(ours, training.fairseq_options | dict.fromkeys(off, False))
    for name in off:
        if getattr(parsed, name, False):
            _refuse(
                f"'{name}' cannot be false, as another setting gives it its value. Remove it, and "
                "change that setting, such as the architecture's `tie` or `pre_norm`."
            )


def parse(arguments: list[str], options: Json) -> Namespace:
    """`options` are the user's, which win. Each takes effect or is refused."""
    parser = fairseq.options.get_training_parser()
    parser.error = _refuse
    general = _names(parser) - _GENERAL_OPTIONS
    for name in options:
        if name in general:
            _refuse_idle(name)
    given = {name: value for name, value in options.items() if value is not False}
    # Ours may go unused, as Adam's do beside another optimiser.
    parsed: Namespace = fairseq.options.parse_args_and_arch(
        parser, [".", *arguments, *_as_arguments(given)], parse_known=True
    )[0]
    of_the_task = ArgumentParser()
    fairseq.tasks.translation.TranslationTask.add_args(of_the_task)
    for name, value in options.items():
        if name in _names(of_the_task) or {name, value} & _NEED_EPOCHS:
            _refuse_idle(name if value not in _NEED_EPOCHS else value)
        if name not in _names(parser):
            _refuse(unknown("option", name, _names(parser) - general - _names(of_the_task)))
    return parsed


def _names(parser: ArgumentParser) -> set[str]:
    return {flag.lstrip("-").replace("-", "_") for flag in parser._option_string_actions}


def _refuse(problem: str) -> NoReturn:
    raise UserError(f"training.fairseq: {problem}")


def _refuse_idle(name: str) -> NoReturn:
    advice = f"Set `{_OUR_KEYS[name]}` instead." if name in _OUR_KEYS else "Remove it."
    _refuse(f"'{name}' would have no effect, as mtadapt runs the loop and feeds the data. {advice}")


def _as_arguments(options: Json) -> list[str]:
    return [
        f"--{name.replace('_', '-')}{'' if value is True else f'={value}'}"
        for name, value in options.items()
    ]


def _kind_arguments(architecture: Architecture) -> list[str]:
    if not architecture.recurrent_layers:
        return ["--arch=transformer_wmt_en_de"]
    return [
        f"--arch={hybrid.ARCHITECTURE}",
        f"--recurrent-layers={architecture.recurrent_layers}",
        f"--chunk-size={architecture.chunk_size}",
        f"--directions={1 + architecture.bidirectional}",
    ]


def model_arguments(architecture: Architecture | Json) -> list[str]:
    """A checkpoint from elsewhere has a `shape` in fairseq's own terms."""
    if not isinstance(architecture, Architecture):
        return ["--arch=transformer", *_as_arguments(architecture)]
    arguments = [
        *_kind_arguments(architecture),
        f"--encoder-layers={architecture.encoder_layers}",
        f"--decoder-layers={architecture.decoder_layers}",
        *_TYING[architecture.tie],
    ]
    for half in ("encoder", "decoder"):
        arguments += [
            f"--{half}-embed-dim={architecture.width}",
            f"--{half}-ffn-embed-dim={architecture.feed_forward}",
            f"--{half}-attention-heads={architecture.heads}",
            *([f"--{half}-normalize-before"] if architecture.pre_norm else []),
        ]
    return arguments


def training_arguments(training: Training) -> list[str]:
    return [
        "--optimizer=adam",
        f"--adam-betas={tuple(training.adam_betas)}",
        "--lr-scheduler=inverse_sqrt",
        f"--lr={training.lr}",
        f"--warmup-updates={training.warmup_updates}",
        "--warmup-init-lr=1e-7",
        f"--clip-norm={training.clip_norm}",
        f"--dropout={training.dropout}",
        "--criterion=label_smoothed_cross_entropy",
        f"--label-smoothing={training.label_smoothing}",
        f"--max-tokens={training.batch_tokens}",
        f"--seed={training.seed}",
        # Some other schedules run down to it.
        *(
            [f"--max-update={training.max_updates}"]
            if "lr_scheduler" in training.fairseq_options
            else []
        ),
    ]

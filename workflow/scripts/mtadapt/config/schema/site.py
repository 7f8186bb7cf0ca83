"""A cluster's own settings."""

import re
import shlex
from typing import Annotated, Literal

from pydantic import AfterValidator, PositiveInt

from mtadapt.config.schema.base import Strict

# Snakemake finds its jobs and their logs by these.
_RESERVED = re.compile(
    r"--(job-name|output|error|comment|chdir|array|wrap|wait|export|clusters?)(=.*)?|-[JoeDaWM].*"
)


def _check_sbatch(options: str) -> str:
    words = shlex.split(options)
    if words and not words[0].startswith("-"):
        raise ValueError(f"give options as on sbatch's command line, such as --{words[0]}")
    reserved = [word.partition("=")[0] for word in words if _RESERVED.fullmatch(word)]
    if reserved:
        raise ValueError(f"Snakemake needs {reserved[0]} for itself; remove it")
    return options


SbatchOptions = Annotated[str, AfterValidator(_check_sbatch)]


class Site(Strict):
    cpu_partition: str | None = None
    gpu_partition: str | None = None
    account: str | None = None
    qos: str | None = None
    gpu_account: str | None = None
    gpu_qos: str | None = None
    gpu_constraint: str | None = None
    cpu_constraint: str | None = None
    gpu_type: str | None = None
    max_gpus: PositiveInt | None = None
    max_minutes: PositiveInt = 24 * 60
    max_memory_mb: PositiveInt | None = None
    setup: str | None = None
    gpu_option: Literal["gpus", "gres", "gpus-per-node"] = "gpus"
    memory_option: Literal["mem", "mem-per-cpu", "none"] = "mem"
    sbatch: SbatchOptions | None = None
    cpu_sbatch: SbatchOptions | None = None
    gpu_sbatch: SbatchOptions | None = None

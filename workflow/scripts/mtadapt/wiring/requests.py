"""From a site's settings and a job's size to the resources that Snakemake passes to sbatch."""

import shlex
from math import ceil
from pathlib import Path

from mtadapt.cluster import sizing
from mtadapt.config.layers import read_model
from mtadapt.config.schema.base import overlay
from mtadapt.config.schema.site import Site
from mtadapt.installation import ROOT
from mtadapt.store.specs import Spec


def load_site(overrides: Site) -> Site:
    """Lay the config's `site` over the working directory's site.yaml, or else the workflow's."""
    path = Path("slurm", "site.yaml")
    if not path.exists():
        path = ROOT / "profiles" / path
    return Site(**overlay(read_model(Site, path).stated(), overrides.stated()))


class Requests:
    """Each retry asks for twice as much as the attempt before, up to the site's limits."""

    def __init__(self, site: Site) -> None:
        self._site = site

    def placement(self, gpus: int) -> dict[str, object]:
        site = self._site
        wishes = {
            "slurm_partition": site.gpu_partition if gpus else site.cpu_partition,
            "constraint": site.gpu_constraint if gpus else site.cpu_constraint,
            "slurm_account": (gpus and site.gpu_account) or site.account,
            "qos": (gpus and site.gpu_qos) or site.qos,
            "gpu": gpus,
            "gpu_model": gpus and site.gpu_type,
            # Or SLURM may spread the GPUs over several machines.
            "nodes": gpus and 1,
        }
        return {name: value for name, value in wishes.items() if value}

    def options(self, gpus: int, gpu_type: str | None, megabytes: int, cpus: int) -> list[str]:
        """Word the GPUs and the memory as this site's sbatch wants, and add the site's options."""
        site = self._site
        stated = (site.sbatch, site.gpu_sbatch if gpus else site.cpu_sbatch)
        extra = [word for text in stated for word in shlex.split(text or "")]
        memory = {"mem": megabytes, "mem-per-cpu": ceil(megabytes / cpus)}.get(site.memory_option)
        ours = [f"--{site.memory_option}={memory}"] if memory else []
        cards = ":".join(filter(None, [gpu_type, str(gpus)]))
        if gpus and site.gpu_option == "gres":
            # sbatch would heed only the last --gres.
            others = [word.removeprefix("--gres=") for word in extra if word.startswith("--gres=")]
            return [*ours, *extra, f"--gres={','.join([f'gpu:{cards}', *others])}"]
        return [*ours, *([f"--{site.gpu_option}={cards}"] if gpus else []), *extra]

    def memory_mb(self, spec: Spec, gpus: int, attempt: int) -> int:
        wanted = sizing.memory_mb(spec, gpus) << (attempt - 1)
        return min(wanted, self._site.max_memory_mb or wanted)

    def minutes(self, spec: Spec, gpus: int, attempt: int) -> int:
        return min(sizing.minutes(spec, gpus) << (attempt - 1), self._site.max_minutes)

"""From a site's settings and a job's size to the resources that Snakemake passes to sbatch."""

import shlex
from math import ceil
from pathlib import Path

from mtadapt.cluster import sizing, slurm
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
    """Each retry asks for twice as much as the attempt before, up to the site's limits.

    GPUs, CPUs and memory are counted for each node.
    """

    def __init__(self, site: Site) -> None:
        self._site = site

    def placement(self, gpus: int, nodes: int = 1) -> dict[str, object]:
        site = self._site
        wishes = {
            "slurm_partition": self._partition(gpus),
            "constraint": site.gpu_constraint if gpus else site.cpu_constraint,
            "slurm_account": (gpus and site.gpu_account) or site.account,
            "qos": (gpus and site.gpu_qos) or site.qos,
            "gpu": gpus * nodes,
            "gpu_model": gpus and site.gpu_type,
            # Without even the one, SLURM may spread the GPUs over several machines.
            "nodes": (gpus or nodes > 1) and nodes,
        }
        return {name: value for name, value in wishes.items() if value}

    def why_over_the_limit(self, gpus: int, nodes: int) -> str | None:
        limit = self._site.max_gpus
        if limit and gpus * nodes > limit:
            return (
                f"A training on {nodes} nodes with {gpus} GPU(s) each is over the site's "
                f"`max_gpus` of {limit}. Raise that, or lower `resources.nodes`."
            )
        return None

    def why_never_granted(self, gpus: int, nodes: int) -> str | None:
        """SLURM would leave a job of too many nodes in its queue for ever."""
        if excess := self.why_over_the_limit(gpus, nodes):
            return excess
        partition = self._partition(gpus)
        most = slurm.most_nodes(partition)
        if most is not None and nodes > most:
            where = f"partition '{partition}'" if partition else "the default partition"
            return f"`resources.nodes` is {nodes}, but a job in {where} can have at most {most}."
        return None

    def _partition(self, gpus: int) -> str | None:
        return self._site.gpu_partition if gpus else self._site.cpu_partition

    def options(
        self, gpus: int, gpu_type: str | None, megabytes: int, cpus: int, nodes: int = 1
    ) -> list[str]:
        """Word the GPUs and the memory as this site's sbatch wants, and add the site's options."""
        site = self._site
        stated = (site.sbatch, site.gpu_sbatch if gpus else site.cpu_sbatch)
        extra = [word for text in stated for word in shlex.split(text or "")]
        memory = {"mem": megabytes, "mem-per-cpu": ceil(megabytes / cpus)}.get(site.memory_option)
        ours = [f"--{site.memory_option}={memory}"] if memory else []
        if nodes > 1:
            ours += slurm.one_task_each(nodes)
        kind = f"{gpu_type}:" if gpu_type else ""
        cards = f"{kind}{gpus}"
        if gpus and site.gpu_option == "gres":
            # sbatch would heed only the last --gres.
            others = [word.removeprefix("--gres=") for word in extra if word.startswith("--gres=")]
            return [*ours, *extra, f"--gres={','.join([f'gpu:{cards}', *others])}"]
        if gpus and site.gpu_option == "gpus":
            ours.append(f"--gpus={kind}{gpus * nodes}")
        if gpus and (site.gpu_option == "gpus-per-node" or nodes > 1):
            ours.append(f"--gpus-per-node={cards}")
        return [*ours, *extra]

    def memory_mb(self, spec: Spec, gpus: int, attempt: int, nodes: int = 1) -> int:
        wanted = sizing.memory_mb(spec, gpus, nodes) << (attempt - 1)
        return min(wanted, self._site.max_memory_mb or wanted)

    def minutes(self, spec: Spec, gpus: int, attempt: int, nodes: int = 1) -> int:
        return min(sizing.minutes(spec, gpus * nodes) << (attempt - 1), self._site.max_minutes)

"""An artefact as its job sees it: a folder and the spec inside."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from mtadapt.errors import UserError
from mtadapt.store.artefacts import SPEC
from mtadapt.store.digests import sha256_of
from mtadapt.store.files import Json, read_manifest
from mtadapt.store.stages import STAGES

PROGRESS = "progress.json"
USAGE = "usage.json"


@dataclass
class Job:
    folder: Path
    threads: int = 1
    gpus: int = 0
    """The most GPUs to use."""
    require_gpus: bool = False
    in_slurm: bool = False
    gpus_used: int = 0

    @cached_property
    def spec(self) -> Json:
        return read_manifest(self.folder / SPEC)

    @property
    def stage(self) -> str:
        return str(self.spec["stage"])

    @property
    def settings(self) -> Json:
        return dict(self.spec["settings"])

    @property
    def context(self) -> Json:
        return dict(self.spec["context"])

    @property
    def name(self) -> str:
        return str(self.context["name"])

    @property
    def fast_path(self) -> bool | None:
        return self.context.get("fast_path")

    @property
    def manifest(self) -> Path:
        return self.folder / STAGES[self.stage].manifest

    @property
    def receipt(self) -> Path:
        """A copy of the manifest that Snakemake does not know of, and so never deletes."""
        return self.folder / ".finished.json"

    def usable_gpus(self, visible: int) -> int:
        if self.require_gpus and visible < self.gpus:
            raise UserError(
                f"This job was given {self.gpus} GPU(s) but finds {visible}. Check the CUDA "
                "install (`make setup-cuda`) and the site's `setup` line, or set "
                "`resources: {gpus: 0}` to work on the CPU."
            )
        self.gpus_used = min(self.gpus, visible)
        return self.gpus_used

    def shard_of(self, lines: int) -> tuple[int, int]:
        """Where this job's share of so many lines starts and ends."""
        shard, shards = self.settings["shard"], self.settings["shards"]
        return lines * shard // shards, lines * (shard + 1) // shards

    def inputs(self, role: str) -> list[Path]:
        store = self.folder.parent.parent
        return [
            store / source["stored"] if "stored" in source else Path(source["raw"])
            for source in self.spec["inputs"].get(role, [])
        ]

    def input(self, role: str) -> Path:
        return self.inputs(role)[0]

    def optional_input(self, role: str) -> Path | None:
        return next(iter(self.inputs(role)), None)

    def check_raw_files(self) -> None:
        """Refuse to store, under one content's key, the result of another content."""
        for sources in self.spec["inputs"].values():
            for source in sources:
                if "raw" in source and sha256_of(Path(source["raw"])) != source["sha256"]:
                    raise UserError(
                        f"{source['raw']} has changed since this run started. Start it again."
                    )

"""A real SLURM, and Snakemake on it."""

import os
import re
import shutil
import signal
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

from prerequisites import needs
from projects import CHECKOUT

CAN_START = os.geteuid() == 0 and all(map(shutil.which, ("slurmctld", "slurmd", "munged")))
needs_slurm = needs(CAN_START, "root, and Debian's slurmctld, slurmd, slurm-client and munge")
SCRIPT = CHECKOUT / "tests/cluster/slurm.sh"
MODEL = "results/models/mine/model.pt"
FIELDS = (
    "JobID",
    "Comment",
    "Partition",
    "State",
    "tres-per-job",
    "Feature",
    "MinMemory",
    "TimeLimit",
)


class Cluster:
    def __init__(self, folder):
        self.folder = folder
        self.env = {
            **os.environ,
            "SLURM_CONF": str(folder / "slurm.conf"),
            "PATH": f"{folder / 'bin'}:{os.environ['PATH']}",
        }

    def ask(self, *command):
        return subprocess.check_output(command, env=self.env, text=True)

    def kill_node(self, node):
        """As if it lost power: its daemons and all that they started end at once."""
        doomed = [int((self.folder / f"slurmd-{node}.pid").read_text())]
        for process in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                variables = set((process / "environ").read_text(errors="replace").split("\0"))
                is_ours = f"SLURM_CONF={self.env['SLURM_CONF']}" in variables
                if is_ours and f"SLURMD_NODENAME={node}" in variables:
                    doomed.append(int(process.name))
                    parent = re.search(r"PPid:\s*(\d+)", (process / "status").read_text())[1]
                    if Path("/proc", parent, "comm").read_text() == "slurmstepd\n":
                        doomed.append(int(parent))
        for number in (signal.SIGSTOP, signal.SIGKILL):
            for pid in doomed:
                with suppress(ProcessLookupError):
                    os.kill(pid, number)

    def reboot_node(self, node):
        """Mark it as down, which SLURM would do after five minutes, and bring it back."""
        self.ask("scontrol", "update", f"NodeName={node}", "State=DOWN", "Reason=killed")
        subprocess.run(["slurmd", "-c", "-N", node], env=self.env, check=True)

    def jobs(self, project):
        """This project's jobs in order of submission, as SLURM reports them."""
        columns = ",".join(f"{field}:|" for field in (*FIELDS, "StdOut"))
        listing = self.ask(
            "squeue", "--noheader", "--states=all", "--sort=i", f"--Format={columns}"
        )
        rows = [line.split("|") for line in listing.splitlines() if str(project.folder) in line]
        jobs = [dict(zip(FIELDS, row, strict=False)) for row in rows]
        return [{**job, "rule": re.match("rule_(.+)_wildcards", job["Comment"])[1]} for job in jobs]

    def start(self, project, targets, *options):
        profile = ["--profile", CHECKOUT / "slurm", "--seconds-between-status-checks", "2"]
        with (project / "snakemake.log").open("a") as log:
            command = project.snakemake_command(*targets.split(), *profile, *options)
            return subprocess.Popen(
                command, cwd=project.folder, env=self.env, stdout=log, stderr=log
            )

    def finish(self, project, process, fails=False):
        try:
            process.wait(600)
        finally:
            process.kill()
        printed = (project / "snakemake.log").read_text()
        assert bool(process.returncode) == fails, printed[-4000:]
        return printed


@contextmanager
def running_cluster(**variables):
    # munge refuses a socket under a private folder, as pytest's are.
    folder = Path(subprocess.check_output(["mktemp", "-d"], text=True).strip())
    subprocess.run([SCRIPT, "start", folder], check=True, env=os.environ | variables)
    try:
        yield Cluster(folder)
    finally:
        subprocess.run([SCRIPT, "stop", folder], check=True)
        shutil.rmtree(folder, ignore_errors=True)


def progress(project):
    files = list(project.folder.glob("results/store/train/*/progress.json"))
    return project.json(files[0])["step"] if files else 0

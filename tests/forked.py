"""Snakemake and its steps in forks of this process, which spares each its seconds of imports."""

import gc
import json
import os
import shlex
import signal
import subprocess
import sys
import tempfile
import traceback
from contextlib import suppress
from importlib import import_module
from multiprocessing import Value
from pathlib import Path

import snakemake.cli

from mtadapt.cli.main import main
from mtadapt.stages import SPECS
from mtadapt.training.loop import TrainingLoop
from mtadapt.wiring.step_servers import StepServers, step_line
from projects import CHECKOUT

UPDATED = "updated.txt"
"""Lists the run of each update."""
_LATE_IMPORTS = (
    *("mtadapt.families.fairseq.family", "mtadapt.encoding.words.moses", "torch._dynamo"),
    *("mtadapt.cli.jobs", "mtadapt.cli.review", "mtadapt.wiring.planned", "snakemake.workflow"),
)


def warm_up():
    steps = (f"mtadapt.steps.{kind.stage.step.rpartition('.')[0]}" for kind in SPECS.values())
    for module in (*steps, *_LATE_IMPORTS):
        import_module(module)


def run_snakemake(project, *arguments, kill_at=None, fails=False, snakefile=CHECKOUT / "Snakefile"):
    """`kill_at` counts the files that steps put in place. Before that one, all processes die."""

    def work():
        _run_steps_in_forks(Value("i", kill_at or 0))
        where = ["--snakefile", str(snakefile), "--cores", "1"]
        snakemake.cli.main([*arguments, *where])

    return _checked(project, work, fails, may_be_killed=bool(kill_at))


def run_mtadapt(project, *arguments, fails=False):
    return _checked(project, lambda: _main(arguments), fails)


def updated_runs(project):
    """Those that have been trained since this was last asked."""
    runs = set(project.lines(UPDATED)) if (project / UPDATED).exists() else set()
    (project / UPDATED).unlink(missing_ok=True)
    return runs


def _checked(project, work, fails, may_be_killed=False):
    warm_up()
    with tempfile.TemporaryFile("w+") as output:

        def alone():
            os.setsid()
            os.chdir(project.folder)
            for descriptor in (1, 2):
                os.dup2(output.fileno(), descriptor)
            sys.stdout, sys.stderr = (os.fdopen(n, "w", 1) for n in (1, 2))
            import_module("logging").root.handlers.clear()
            work()

        code = _in_a_fork(alone)
        output.seek(0)
        printed = output.read()
    assert bool(code) == fails or (may_be_killed and code == -signal.SIGKILL), printed[-4000:]
    assert "Traceback" not in printed, printed[-4000:]
    return printed


def _in_a_fork(work):
    # A fork that collected an earlier test's translator would wait for threads that it lacks.
    gc.freeze()
    child = os.fork()
    if child:
        gc.unfreeze()
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    code = 0
    try:
        work()
    except SystemExit as stop:
        code = stop.code
        if not isinstance(code, int | None):
            print(code)
            code = 1
    except BaseException:
        traceback.print_exc()
        code = 1
    with suppress(OSError):
        sys.stdout.flush()
    os._exit(code or 0)


def _main(arguments):
    sys.argv = ["mtadapt", *map(str, arguments)]
    main()


def _run_steps_in_forks(files_left):
    replace, update = os.replace, TrainingLoop._update

    def fatal_replace(*paths):
        files_left.value -= 1
        if files_left.value == 0:
            os.killpg(0, signal.SIGKILL)
        replace(*paths)

    def noted_update(loop):
        with Path(UPDATED).open("a") as file:
            print(loop._folder.folder.parent.name, file=file)
        return update(loop)

    def step(arguments):
        os.replace, TrainingLoop._update = fatal_replace, noted_update
        _main(arguments)

    class ForkingPopen(subprocess.Popen):
        def __init__(self, command, *others, **options):
            if isinstance(command, str) and " -m mtadapt step " in command:
                words = shlex.split(command)
                has_failed = _in_a_fork(lambda: step(words[words.index("step") :]))
                command = "false" if has_failed else "true"
            super().__init__(command, *others, **options)

    subprocess.Popen = ForkingPopen
    StepServers.run = lambda _, job: not _in_a_fork(lambda: step(json.loads(step_line(job))))

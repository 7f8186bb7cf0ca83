"""The command that writes a system into a folder."""

import tempfile
from argparse import Namespace
from pathlib import Path

from mtadapt.cli.outputs import exiting_at_signals, outside_the_store
from mtadapt.cli.systems import NamedSystem
from mtadapt.errors import UserError
from mtadapt.exporting.folder import NOTHING_TAUGHT, Taught, require_empty
from mtadapt.exporting.plain import write_plain_export
from mtadapt.exporting.runnable import write_export
from mtadapt.exporting.small import Trial, Trials, require_shrinkable
from mtadapt.translator.description import Description

USUAL_ALLOWANCE = 0.5


def export(arguments: Namespace) -> None:
    if arguments.allowance is not None and not arguments.small:
        raise UserError("--allowance is what --small may lose. Add --small.")
    folder = outside_the_store(arguments.folder)
    require_empty(arguments.folder)
    system = NamedSystem(arguments, takes_an_export=False)
    if arguments.small:
        require_shrinkable(system.teaching)
    description, taught = system.description, NOTHING_TAUGHT
    if not arguments.frozen:
        system.catch_up()
        # Its model stays on the disk while this is held, whatever a server learns meanwhile.
        learnt = system.learnt()
        taught = Taught(system.teaching.log().contents(), len(learnt.record.learnt))
        if learnt.model:
            description = description.model_copy(update={"models": [str(learnt.model)]})
    with exiting_at_signals(), tempfile.TemporaryDirectory() as scratch:
        if arguments.small:
            system.make_protected_sets()
            on_cpu = system.device.without_gpus()
            trials = Trials(description, system.teaching, taught.log, on_cpu, Path(scratch))
            allowance = USUAL_ALLOWANCE if arguments.allowance is None else arguments.allowance
            description = _chosen(trials, allowance)
        if arguments.transformers:
            contents = write_plain_export(description, folder, taught)
        else:
            contents = write_export(description, folder, taught, may_learn=not arguments.small)
    print(f"Wrote {arguments.folder}. Its README.md says how to use it.\n\n{contents}")


def _chosen(trials: Trials, allowance: float) -> Description:
    sets = ", ".join(dev.name for dev in trials.teaching.guard)
    print(f"Translating {sets} on {trials.device.threads} thread(s), first as the system is:")
    tried: list[Trial] = []

    def report(trial: Trial) -> None:
        tried.append(trial)
        print(f"  {_line(trial)}", flush=True)

    before, after = trials.choose(allowance, report)
    if tried == [before]:
        print("There is no faster way to run it.")
    elif after is before:
        print(f"No faster choice is within {allowance:g} BLEU. To accept more, give --allowance.")
    print(f"\nBefore: {_line(before)}\nChosen: {_line(after)}\n")
    return after.description


def _line(trial: Trial) -> str:
    figures = f"{trial.megabytes:,.1f} MB, {trial.words_a_second:,.0f} words a second"
    return f"{trial.name}: {figures}, BLEU {trial.bleu:.2f}"

"""The command that writes a system into a folder."""

from argparse import Namespace

from mtadapt.cli.outputs import exiting_at_signals, outside_the_store
from mtadapt.cli.systems import NamedSystem
from mtadapt.exporting.folder import NOTHING_TAUGHT, Taught, require_empty
from mtadapt.exporting.plain import write_plain_export
from mtadapt.exporting.runnable import write_export


def export(arguments: Namespace) -> None:
    folder = outside_the_store(arguments.folder)
    require_empty(arguments.folder)
    system = NamedSystem(arguments, takes_an_export=False)
    description, taught = system.description, NOTHING_TAUGHT
    if not arguments.frozen:
        system.catch_up()
        # Its model stays on the disk while this is held, whatever a server learns meanwhile.
        learnt = system.learnt()
        taught = Taught(system.teaching.log().contents(), len(learnt.record.learnt))
        if learnt.model:
            description = description.model_copy(update={"models": [str(learnt.model)]})
    write = write_plain_export if arguments.transformers else write_export
    with exiting_at_signals():
        contents = write(description, folder, taught)
    print(f"Wrote {arguments.folder}. Its README.md says how to use it.\n\n{contents}")

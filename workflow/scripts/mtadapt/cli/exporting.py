"""The command that writes a system into a folder."""

from argparse import Namespace

from mtadapt.cli.naming import find_named
from mtadapt.cli.outputs import exiting_at_signals, outside_the_store
from mtadapt.exporting.folder import require_empty
from mtadapt.exporting.plain import write_plain_export
from mtadapt.exporting.runnable import write_export


def export(arguments: Namespace) -> None:
    folder = outside_the_store(arguments.folder)
    require_empty(arguments.folder)
    description = find_named(arguments).description
    write = write_plain_export if arguments.transformers else write_export
    with exiting_at_signals():
        contents = write(description, folder)
    print(f"Wrote {arguments.folder}. Its README.md says how to use it.\n\n{contents}")

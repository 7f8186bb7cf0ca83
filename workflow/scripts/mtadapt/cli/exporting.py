"""The command that writes a system into a folder."""

import signal
import sys
from argparse import Namespace

from mtadapt.cli.naming import describe_named
from mtadapt.cli.outputs import outside_the_store
from mtadapt.exporting.folder import require_empty
from mtadapt.exporting.plain import write_plain_export
from mtadapt.exporting.runnable import write_export


def export(arguments: Namespace) -> None:
    folder = outside_the_store(arguments.folder)
    require_empty(arguments.folder)
    description = describe_named(arguments)
    # As at Ctrl-C, what is half written is then removed.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    contents = (write_plain_export if arguments.transformers else write_export)(description, folder)
    print(f"Wrote {arguments.folder}. Its README.md says how to use it.\n\n{contents}")

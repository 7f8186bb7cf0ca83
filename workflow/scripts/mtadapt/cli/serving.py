"""The command that translates over HTTP."""

import os
from argparse import Namespace

from mtadapt.cli.systems import NamedSystem
from mtadapt.installation import KEY_VARIABLE
from mtadapt.server.serving import listening, run


def serve(arguments: Namespace) -> None:
    key = arguments.api_key or os.environ.get(KEY_VARIABLE)
    with listening(arguments.host, arguments.port, key) as socket:
        system = NamedSystem(arguments)
        run(system.open, lambda: [file.path for file in system.aids()], socket, key)

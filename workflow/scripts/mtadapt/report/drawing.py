"""Pictures through Graphviz."""

import shutil
import subprocess

from mtadapt.errors import UserError


def render(dot: str, file_format: str) -> bytes:
    if not shutil.which("dot"):
        raise UserError("Drawing needs Graphviz's `dot`. Install graphviz, or ask for a .dot file.")
    command = ["dot", f"-T{file_format}"]
    drawn = subprocess.run(command, input=dot.encode(), capture_output=True, check=False)
    if drawn.returncode:
        raise UserError(f"dot failed: {drawn.stderr.decode().strip()}")
    return drawn.stdout

"""The causes of a failed run, which Snakemake's own messages bury."""

from pathlib import Path


def errors_since(started: float, logs: Path) -> list[str]:
    """The last line of each log that this run has written, if it is a plain message."""
    fresh = [log for log in sorted(logs.glob("*/*.log")) if log.stat().st_mtime >= started]
    ends = (log.read_text("utf-8", "replace").rstrip().rpartition("\n")[2] for log in fresh)
    return [line for line in ends if "] error: " in line]

"""A mistake in `make bench` is named before anything is measured."""

import subprocess
import sys

import pytest

from projects import CHECKOUT


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["serch"], "did you mean 'search'?"),
        (["architectures"], "architectures runs only with --gpu"),
        (["search", "--gpu"], "search runs only without --gpu"),
        (["search", "--rounds", "0", "cleaning"], "--rounds must be at least 1"),
        (["search", "--mirror", "README.md"], "README.md is not a folder"),
    ],
)
def test_bad_arguments_are_refused(arguments, message):
    command = [sys.executable, "-m", "benchmarks", *arguments]
    result = subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True, check=False)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr

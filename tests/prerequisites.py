"""Tests that need what a laptop may lack are skipped without it, but fail in CI."""

import os
import shutil

import pytest

_SKIPS_NOTHING = bool(os.environ.get("MTADAPT_SKIP_NOTHING"))


def needs(is_present, what):
    """A mark for a test or a module."""
    return pytest.mark.skipif(not is_present and not _SKIPS_NOTHING, reason=f"needs {what}")


def require(is_present, what):
    """The same for a fixture, or for the rest of a test."""
    if not is_present:
        (pytest.fail if _SKIPS_NOTHING else pytest.skip)(f"needs {what}")


needs_gettext = needs(shutil.which("msgfmt"), "gettext")
needs_graphviz = needs(shutil.which("dot"), "Graphviz")

"""Regular expressions that every supported Python reads alike."""

import re
from importlib import import_module
from pkgutil import walk_packages

import mtadapt.corpora.formats
import mtadapt.documents
import mtadapt.formats
import mtadapt.translator

PACKAGES = (mtadapt.corpora.formats, mtadapt.documents, mtadapt.formats, mtadapt.translator)


def test_no_group_is_repeated_possessively_by_re():
    """Before 3.11.5, as in Debian 12, `re` gets `(?:…)*+` wrong. `(?>(?:…)*)` means the same."""
    names = [m.name for p in PACKAGES for m in walk_packages(p.__path__, f"{p.__name__}.")]
    values = [value for name in names for value in vars(import_module(name)).values()]
    patterns = [value.pattern for value in values if isinstance(value, re.Pattern)]
    assert len(patterns) > 100
    assert not [p for p in patterns if isinstance(p, str) and re.search(r"(?<!\\)\)[*+?]\+", p)]

"""Every stage, declared once. Each file has the stages of the rule file of its name."""

from importlib import import_module
from pkgutil import iter_modules

from mtadapt.store.specs import SPECS

__all__ = ["SPECS"]

for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")

"""A user's own Python functions: loading them, and knowing all that their results depend on."""

from mtadapt.own_code.loading import OwnFunction
from mtadapt.own_code.source import digest_of

__all__ = ["OwnFunction", "digest_of"]

"""Moved to `models/hub.py`."""

from mtadapt.models.hub import comets_whereabouts, find_comets_encoder, whereabouts

__all__ = ["comets_whereabouts", "find_comets_encoder", "whereabouts"]

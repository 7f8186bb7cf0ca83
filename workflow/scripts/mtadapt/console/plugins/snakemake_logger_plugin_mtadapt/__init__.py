"""Snakemake finds a logger by its package's name. `mtadapt run` puts this one on the path."""

from mtadapt.console.events import Follower

LogHandler = Follower

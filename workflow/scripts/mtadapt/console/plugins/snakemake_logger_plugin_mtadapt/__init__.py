"""Snakemake finds a logger by its package's name. `mtadapt run` puts this one on the path."""

from logging import LogRecord

from snakemake_interface_logger_plugins.base import LogHandlerBase

from mtadapt.console.events import Follower


class LogHandler(LogHandlerBase):  # type: ignore[misc]
    writes_to_stream = has_filter = has_formatter = True
    writes_to_file = needs_rulegraph = False

    def __post_init__(self) -> None:
        self._follower = Follower(self.common_settings.dryrun)

    def emit(self, record: LogRecord) -> None:
        self._follower.take(record)

    def close(self) -> None:
        self._follower.end()
        super().close()

"""A cluster's own settings."""

from pydantic import PositiveInt

from mtadapt.config.schema.base import Strict


class Site(Strict):
    cpu_partition: str | None = None
    gpu_partition: str | None = None
    account: str | None = None
    qos: str | None = None
    gpu_account: str | None = None
    gpu_qos: str | None = None
    gpu_constraint: str | None = None
    cpu_constraint: str | None = None
    gpu_type: str | None = None
    max_gpus: PositiveInt | None = None
    max_minutes: PositiveInt = 24 * 60
    max_memory_mb: PositiveInt | None = None
    setup: str | None = None

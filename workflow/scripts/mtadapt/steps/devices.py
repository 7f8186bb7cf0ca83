"""The `Device` of a job that runs a model."""

from mtadapt.device import Device, count_gpus, tune_process
from mtadapt.errors import UserError
from mtadapt.installation import ADVICE_ON_OLD_GPUS
from mtadapt.store.jobs import Job


def take_device(
    job: Job, *, fast_path: bool | None = None, mixed_precision: bool | None = None
) -> Device:
    """Give a job the cards that it asked for and finds, and tune its process."""
    gpus = job.usable_gpus(count_gpus()) if job.gpus else 0
    return tune_process(
        Device(gpus=gpus, threads=job.threads, fast_path=fast_path, mixed_precision=mixed_precision)
    )


def take_torch_device(
    job: Job, *, fast_path: bool | None = None, mixed_precision: bool | None = None
) -> Device:
    """As `take_device`, but without any cards that the installed torch cannot use."""
    from mtadapt.models.torch_device import gpu_problem, start_torch  # noqa: PLC0415

    device = take_device(job, fast_path=fast_path, mixed_precision=mixed_precision)
    if job.require_gpus and device.on_gpu and (problem := gpu_problem()):
        raise UserError(problem, ADVICE_ON_OLD_GPUS)
    device = start_torch(device)
    job.usable_gpus(device.gpus)
    return device

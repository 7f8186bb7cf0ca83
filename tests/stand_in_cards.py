"""What stands in for a card in training: the CPU, and torch's `meta` device."""

from contextlib import contextmanager, nullcontext
from unittest import mock

import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from mtadapt.device import Device
from mtadapt.models.protocols import Worker
from mtadapt.training.capture import Captured
from mtadapt.training.updates import Updates


class PaddingWorker(Worker):
    """Takes a card's fast path on any device."""

    pads_batches = True


class Meta(Device):
    """Its tensors have no values, so reading one back raises an error."""

    torch_name = "meta"


def updated(learner, batches):
    """Take one plain update, and give its loss."""
    updates = Updates(learner, Worker())
    updates.take(updates.collate(batches))
    return updates.loss()


class OnOneDevice(TorchDispatchMode):
    """Refuses what a capture refuses and `meta` may let pass: any mixing with the host's memory."""

    def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
        result = operation(*args, **(kwargs or {}))
        tensors = [x for x in tree_leaves([args, kwargs, result]) if isinstance(x, torch.Tensor)]
        # One number on the host is an argument of the kernel, unless it is copied.
        is_copy = "copy" in str(operation)
        devices = {tensor.device.type for tensor in tensors if tensor.ndim or is_copy}
        if len(devices) > 1:
            raise RuntimeError(f"{operation} mixes devices")
        return result


class RecordedGraph(TorchDispatchMode):
    """Acts as a CUDA graph: recording changes nothing, and a replay runs no Python of the model's.

    It repeats each operation on the very tensors that it was recorded with.
    """

    def __init__(self):
        super().__init__()
        self._calls, self._before = [], []

    def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
        if operation._schema.is_mutable:
            self._before += [(tensor, tensor.clone()) for tensor in tree_leaves(args[0])]
        result = operation(*args, **(kwargs or {}))
        if not operation.is_view and torch.Tag.inplace_view not in operation.tags:
            self._calls.append((operation, args, kwargs or {}, result))
        return result

    @contextmanager
    def recording(self, *_):
        with self:
            yield
        for tensor, values in reversed(self._before):
            tensor.data.copy_(values)

    @torch.no_grad()
    def replay(self):
        for operation, args, kwargs, recorded in self._calls:
            results = operation(*args, **kwargs)
            for place, result in zip(tree_leaves(recorded), tree_leaves(results), strict=True):
                if isinstance(place, torch.Tensor):
                    place.data.copy_(result)


def record_graphs(monkeypatch):
    """Make the CPU go through all our code for capturing."""
    stand_ins = {
        "CUDAGraph": RecordedGraph,
        "graph": RecordedGraph.recording,
        "graph_pool_handle": mock.Mock(),
        "Stream": type("Stream", (mock.Mock,), {}),
        "current_stream": mock.Mock(),
        "stream": nullcontext,
    }
    for name, stand_in in stand_ins.items():
        monkeypatch.setattr(torch.cuda, name, stand_in)
    monkeypatch.setattr(Updates, "_static_passes", lambda self: Captured(self._learner.backward))

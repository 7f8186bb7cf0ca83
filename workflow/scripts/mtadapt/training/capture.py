"""A batch's forward and backward passes as a CUDA graph, which the card replays in one launch."""

from collections.abc import Callable
from typing import NamedTuple

import torch

from mtadapt.errors import UserError
from mtadapt.models.examples import Batch, Shape

TURN_IT_OFF = "Set `resources: {fast_path: false}`, and run again: the training resumes."

Passes = Callable[[Batch], torch.Tensor]


class _Graph(NamedTuple):
    graph: torch.cuda.CUDAGraph
    batch: Batch
    result: torch.Tensor


class Captured:
    """Calls `passes` once for each shape. They must add to gradients that stay where they are."""

    def __init__(self, passes: Passes) -> None:
        self._passes = passes
        self._graphs: dict[Shape, _Graph] = {}
        # One graph runs at a time, so all can share their memory.
        self._pool = torch.cuda.graph_pool_handle()
        self._stream = torch.cuda.Stream()  # type: ignore[no-untyped-call]

    def warm_up(self, batch: Batch) -> None:
        """Really run the passes, as libraries set themselves up in ways that no graph can hold."""
        self._stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(self._stream):
            self._passes(batch)
        torch.cuda.current_stream().wait_stream(self._stream)

    def __call__(self, batch: Batch) -> torch.Tensor:
        """The result holds until the next call."""
        if batch.shape not in self._graphs:
            self._graphs[batch.shape] = self._capture(batch)
        captured = self._graphs[batch.shape]
        for place, tensor in zip(captured.batch.tensors, batch.tensors, strict=True):
            place.copy_(tensor)
        captured.graph.replay()
        return captured.result

    def _capture(self, batch: Batch) -> _Graph:
        graph = torch.cuda.CUDAGraph()
        source, inputs, labels = (tensor.clone() for tensor in batch.tensors)
        places = Batch(source, inputs, labels, batch.unpadded)
        try:
            # NCCL's own thread asks the card questions meanwhile.
            with torch.cuda.graph(graph, self._pool, self._stream, "thread_local"):
                result = self._passes(places)
        except torch.OutOfMemoryError:
            raise
        except RuntimeError as error:
            cause = str(error.__context__ or error).partition("\n")[0]
            raise UserError(
                f"The GPU could not capture an update: {cause}\n{TURN_IT_OFF}"
            ) from error
        return _Graph(graph, places, result)

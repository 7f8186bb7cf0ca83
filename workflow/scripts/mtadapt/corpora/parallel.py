"""Working on batches in several processes, without reading far ahead."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any, TypeVar

Batch = TypeVar("Batch")
Result = TypeVar("Result")

_inherited: dict[str, Callable[[Any], Any]] = {}


def each_with_result(
    work: Callable[[Batch], Result], batches: Iterable[Batch], processes: int
) -> Iterator[tuple[Batch, Result]]:
    """In order. Workers are forked, so they share what `work` holds; it must not hold torch."""
    if processes == 1:
        yield from ((batch, work(batch)) for batch in batches)
        return
    _inherited["work"] = work
    pending: deque[tuple[Batch, Future[Result]]] = deque()
    with ProcessPoolExecutor(processes, get_context("fork")) as pool:
        for batch in batches:
            pending.append((batch, pool.submit(_work, batch)))
            if len(pending) > 2 * processes:
                oldest, future = pending.popleft()
                yield oldest, future.result()
        yield from ((batch, future.result()) for batch, future in pending)


def _work(batch: Any) -> Any:
    return _inherited["work"](batch)

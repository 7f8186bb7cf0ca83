"""Following a beam search's hypotheses without reordering their keys and values at each step.

A sentence's cache holds the keys of all its beams, and a mask shows each hypothesis those of its
own ancestors. When the cache is full, the entries that have no descendant are dropped.
"""

import torch
from torch import Tensor
from torch.nn import functional

# A multiple of the search's steps between looks, so that a GPU is waited for once for both.
STEPS_OF_ROOM = 12


class Ancestry:
    """Caches have a place for each unfinished sentence, in an order of their own."""

    def __init__(self, sentences: int, beam: int, device: torch.device) -> None:
        self.beam = beam
        self._places = self._sentence_at = torch.arange(sentences, device=device)
        self._itself = torch.eye(beam, dtype=torch.bool, device=device)
        self._visible = self._itself.new_empty(sentences * beam, 0)
        """(hypotheses, entries): whether the entry is an ancestor's."""
        self._steps = 0
        self._moves: tuple[Tensor, Tensor] | None = None
        self._kept: Tensor | None = None
        self.follow(torch.arange(sentences * beam, device=device))

    def follow(self, parents: Tensor) -> None:
        """Go on with these hypotheses, of which each unfinished sentence has `beam`."""
        sentences, self._visible = len(parents) // self.beam, self._visible[parents]
        self._moves = self._kept = None
        if sentences < len(self._places):
            self._close_gaps(self._places[parents[:: self.beam] // self.beam])
        if self._steps % STEPS_OF_ROOM == 0:
            self._drop_the_childless()
        self._visible = torch.cat([self._visible, self._itself.repeat(sentences, 1)], 1)
        self._steps += 1

    def _close_gaps(self, places: Tensor) -> None:
        every, is_beyond = torch.arange(len(places), device=places.device), places >= len(places)
        freed = every[~torch.isin(every, places)]
        self._moves = freed, places[is_beyond]
        self._places = places.masked_scatter(is_beyond, freed)
        self._sentence_at = self._places.argsort()

    def _drop_the_childless(self) -> None:
        visible = torch.unflatten(self._visible, 0, (len(self._places), self.beam))
        is_needed = visible.any(1)  # (sentences, entries)
        kept = is_needed.argsort(descending=True, stable=True)[:, : int(is_needed.sum(1).max())]
        self._visible = visible.take_along_dim(kept[:, None], 2).flatten(0, 1)
        self._kept = kept[self._sentence_at]

    def without_finished(self, cache: Tensor) -> Tensor:
        """To be called on each cache after each `follow`."""
        if self._moves:
            freed, beyond = self._moves
            cache[freed] = cache[beyond]
        return cache[: len(self._places)]

    def with_room(self, cache: Tensor) -> Tensor:
        """The same, for a cache of the shape (places, ..., entries, width)."""
        cache = self.without_finished(cache)
        if self._kept is None:
            return cache
        *outer, entries, width = cache.shape
        if not entries:
            return cache.new_empty(*outer, STEPS_OF_ROOM * self.beam, width)
        kept = functional.pad(self._kept, (0, STEPS_OF_ROOM * self.beam))
        starts = entries * torch.arange(cache[..., 0, 0].numel(), device=cache.device)
        rows = (starts.view(len(kept), -1, 1) + kept[:, None]).flatten()
        return cache.view(-1, width).index_select(0, rows).view(*outer, -1, width)

    def mask(self) -> Tensor:
        """True where self-attention may look. Its last entries are the newest step's."""
        return self.by_place(self._visible)[:, None]

    def by_place(self, by_hypothesis: Tensor) -> Tensor:
        """From (hypotheses, ...) to (places, beam, ...)."""
        return torch.unflatten(by_hypothesis, 0, (-1, self.beam))[self._sentence_at]

    def by_hypothesis(self, by_place: Tensor) -> Tensor:
        return by_place[self._places].flatten(0, 1)

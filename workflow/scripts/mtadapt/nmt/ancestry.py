"""Following a beam search's hypotheses without reordering their keys and values.

A sentence's cache holds every beam's keys, step after step, and a mask shows each hypothesis
those of its own ancestors. Only a finished sentence's place in the cache is ever refilled.
"""

import torch
from torch import Tensor


class Ancestry:
    def __init__(self, sentences: int, beam: int, device: torch.device) -> None:
        self.beam = beam
        self._places = self._sentence_at = torch.arange(sentences, device=device)
        self._own = torch.eye(beam, device=device).log()
        self._visible = self._own.new_empty(sentences * beam, 0)
        self._freed = self._refilled_from = self._places[:0]

    def follow(self, parents: Tensor) -> None:
        """Go on with these hypotheses, of which each unfinished sentence has `beam`."""
        sentences = len(parents) // self.beam
        self._freed = self._refilled_from = self._places[:0]
        if sentences < len(self._places):
            self._close_gaps(self._places[parents[:: self.beam] // self.beam])
        self._visible = torch.cat([self._visible[parents], self._own.repeat(sentences, 1)], 1)

    def _close_gaps(self, places: Tensor) -> None:
        every, is_beyond = torch.arange(len(places), device=places.device), places >= len(places)
        self._freed, self._refilled_from = every[~torch.isin(every, places)], places[is_beyond]
        self._places = places.masked_scatter(is_beyond, self._freed)
        self._sentence_at = self._places.argsort()

    def without_finished(self, cache: Tensor) -> Tensor:
        """To be called on each cache after each `follow`."""
        if len(self._freed):
            cache[self._freed] = cache[self._refilled_from]
        return cache[: len(self._places)]

    def mask(self) -> Tensor:
        """To add to self-attention's scores."""
        return self.by_place(self._visible)[:, None]

    def by_place(self, by_hypothesis: Tensor) -> Tensor:
        """Place by beam."""
        return torch.unflatten(by_hypothesis, 0, (-1, self.beam))[self._sentence_at]

    def by_hypothesis(self, by_place: Tensor) -> Tensor:
        return by_place[self._places].flatten(0, 1)

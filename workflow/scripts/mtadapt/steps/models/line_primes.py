"""The primes of a dev or test set, which are those that `mtadapt translate` would find."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby
from pathlib import Path

import numpy as np

from mtadapt.corpora.corpus import Segment
from mtadapt.device import Device
from mtadapt.encoding.framing import Framing, Pair
from mtadapt.retrieval import neighbours
from mtadapt.retrieval.datastore import Datastore
from mtadapt.stages.models import DecodeSpec, ImportPretrainedSpec
from mtadapt.stages.retrieval import EmbedSentencesSpec, EmbedSpec, MatchWordsSpec
from mtadapt.store.artefacts import folders_of
from mtadapt.translator.description import PrimingDescription
from mtadapt.translator.markup.sentences import Sentence
from mtadapt.translator.priming import require_primable
from mtadapt.translator.searched_datastore import SearchedDatastore, query_of


class LinePrimes:
    """A job has searched for each whole line. The sentences of a line are searched for here."""

    def __init__(self, spec: DecodeSpec, framing: Framing, device: Device) -> None:
        assert spec.priming and spec.neighbours
        if isinstance(spec.models[0].spec, ImportPretrainedSpec):
            require_primable(framing, spec.models[0].name)
        self._spec, self._framing, self._device = spec, framing, device
        self._searches = [search.spec for search in spec.neighbours.spec.searches]
        self._settings = spec.priming
        if spec.threshold:
            chosen = spec.threshold.result()["min_sim"]
            least = math.inf if chosen is None else chosen
            self._settings = spec.priming.model_copy(update={"min_sim": least})
        self.datastore = Datastore(folders_of(spec.datastore), self._settings, framing)
        self.hits = np.array(neighbours.load(spec.neighbours.folder))
        """Of each line, or else the nearest of those of its sentences, once they are known."""

    def of_lines(self) -> Iterator[Pair]:
        return self.datastore.primes(self.hits.copy())

    def of_sentences(self, sentences: Sequence[tuple[Segment, Sentence]]) -> Iterator[Pair]:
        """Each sentence comes with the line that it is a part of, whose numbers start from 1."""
        queries = [query_of(sentence, self._spec.headings) for _, sentence in sentences]
        hits = self._searched.hits_in_a_test(queries, [line.texts[0] for line, _ in sentences])
        for line, rows in groupby(range(len(hits)), lambda row: sentences[row][0].line):
            of_the_line = hits[list(rows)].reshape(1, -1)
            self.hits[line - 1] = neighbours.best_of(of_the_line, self.hits.shape[1])[0]
        return self.datastore.primes(hits)

    @cached_property
    def _searched(self) -> SearchedDatastore:
        search, settings = self._searches[0], self._settings
        priming = PrimingDescription(
            m=settings.m,
            min_sim=settings.min_sim,
            taggings=list(settings.taggings),
            store=list(map(str, folders_of(self._spec.datastore))),
            shards=[str(each.shard.folder) for each in self._searches],
            word_method=search.method if isinstance(search, MatchWordsSpec) else None,
        )
        shard = search.shard.spec
        if isinstance(shard, EmbedSpec):
            priming.encoder, priming.encoder_tags = str(shard.model.folder), shard.tags
        elif isinstance(shard, EmbedSentencesSpec):
            priming.sentence_model = str(shard.files.folder)
        return SearchedDatastore(priming, Path(), self._framing, self._device)

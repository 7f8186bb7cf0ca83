"""Finding primes for text that no job has searched for."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from mtadapt.config.schema.retrieval import PrimeSettings, WordMethod
from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.reading.headings import heading_key
from mtadapt.corpora.reading.running_text import sentences_of
from mtadapt.corpora.text import one_line
from mtadapt.decoding.encoder import CTranslate2Encoder
from mtadapt.device import Device
from mtadapt.encoding.framing import Framing
from mtadapt.models.bundle import Bundle
from mtadapt.retrieval import neighbours
from mtadapt.retrieval.datastore import Datastore
from mtadapt.retrieval.index_shards import Embedder, IndexShard
from mtadapt.retrieval.matching import Matcher
from mtadapt.retrieval.sentence_models import SentenceEmbedder
from mtadapt.retrieval.word_index import Lines, WordIndex
from mtadapt.store.files import read_manifest
from mtadapt.store.model_files import FILES
from mtadapt.translator.description import Description, PrimingDescription
from mtadapt.translator.markup.sentences import Sentence
from mtadapt.translator.memory import Memory, nearest_in
from mtadapt.translator.memory_parts import match_of
from mtadapt.translator.origins import Match

Search = Callable[[Sequence[Segment], int], Iterator[neighbours.Hits]]
"""The hits of each shard. Nothing here is scored, so a line's own pair is its best neighbour."""


LEAST_MATCH_OF_A_MEMORY = 0.6
"""From a memory that comes with the text, unless the system has its own threshold for that."""
LEAST_MATCH_OF_AN_EARLIER_SOURCE = 0.4
"""Lower, as the file itself says that the message was made of it."""


class Primer:
    """Primes a sentence with its earlier version, a memory's pair or the datastore's neighbours."""

    def __init__(
        self, description: Description, base: Path, framing: Framing, device: Device, memory: Memory
    ) -> None:
        priming = description.priming
        self._description, self._framing, self._memory = description, framing, memory
        self._datastore = priming and _SearchedDatastore(priming, base, framing, device)
        self._is_fuzzy = bool(priming and priming.word_method == "fuzzy")
        self._least = (priming and self._is_fuzzy and priming.min_sim) or LEAST_MATCH_OF_A_MEMORY

    def primed(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """Give each sentence its prime, which then serves for every try at translating it."""
        if not sentences or not (self._datastore or self._description.is_primed):
            return list(sentences)
        queries = list(map(self._query, sentences))
        texts, primed = [query.texts[0] for query in queries], list(sentences)
        if self._datastore:
            hits = self._datastore.hits(queries)
            for number, prime in enumerate(self._datastore.primes(hits)):
                nearest = next(self._datastore.nearest(hits[number]), None)
                match = match_of(texts[number], *nearest[1:]) if nearest else None
                primed[number] = primed[number]._replace(prime=prime, match=match)
        for number, of_a_memory in enumerate(nearest_in(self._memory.files, texts)):
            # A heading is never primed.
            if not queries[number].heading:
                primed[number] = self._with_best(primed[number], texts[number], of_a_memory)
        return primed

    def _with_best(self, sentence: Sentence, text: str, of_a_memory: Match | None) -> Sentence:
        """Of pairs that are as near, the earlier version comes first, and the datastore last."""
        rivals = [
            (match, LEAST_MATCH_OF_AN_EARLIER_SOURCE) for match in self._earlier(sentence, text)
        ]
        if of_a_memory:
            rivals.append((of_a_memory, self._least))
        is_comparable = self._is_fuzzy and sentence.prime.source
        to_beat = sentence.match.percent if sentence.match and is_comparable else 0
        usable = [m for m, least in rivals if m.percent >= max(round(100 * least), to_beat)]
        if not usable:
            return sentence
        best = max(usable, key=lambda match: match.percent)
        segment = Segment((one_line(best.source), one_line(best.translation)), 0)
        pairs = self._framing.pairs([segment], self._description.tagging)
        return sentence._replace(prime=self._framing.prime(pairs), match=best)

    def _earlier(self, sentence: Sentence, text: str) -> list[Match]:
        """The message as it was, and each of its sentences if both sides have as many."""
        if not sentence.earlier:
            return []
        sides = zip(map(one_line, sentence.earlier), self._framing.langs, strict=True)
        sources, targets = (list(sentences_of(side, lang)) for side, lang in sides)
        pairs = zip(sources, targets, strict=True) if len(sources) == len(targets) else ()
        return [match_of(text, *pair) for pair in (*pairs, sentence.earlier)]

    def _query(self, sentence: Sentence) -> Segment:
        text = one_line(sentence.spelt(sentence.text))
        is_heading = heading_key(text) in self._description.headings
        return Segment((text,), 0, section=sentence.section, heading=is_heading)


class _SearchedDatastore(Datastore):
    def __init__(
        self, priming: PrimingDescription, base: Path, framing: Framing, device: Device
    ) -> None:
        self._m = priming.m
        settings = PrimeSettings(
            langs=framing.langs, taggings=priming.taggings, m=priming.m, min_sim=priming.min_sim
        )
        super().__init__([base / part for part in priming.datastore], settings, framing)
        shards = [base / folder for folder in priming.shards]
        self._sizes = [read_manifest(shard / "keys.json")["lines"] for shard in shards]
        if priming.word_method:
            self._search = _by_words(list(map(WordIndex.open, shards)), priming.word_method)
        else:
            self._search = _by_embeddings(shards, _embedder(priming, base, device))

    def hits(self, segments: Sequence[Segment]) -> neighbours.Hits:
        return neighbours.across_shards(self._search(segments, self._m), self._sizes, self._m)


def _by_words(indexes: Sequence[WordIndex], method: WordMethod) -> Search:
    matchers = [Matcher(index, method) for index in indexes]

    def search(segments: Sequence[Segment], k: int) -> Iterator[neighbours.Hits]:
        queries = Lines.of(segments)
        return (matcher.nearest(queries, k, with_twins=True) for matcher in matchers)

    return search


def _by_embeddings(shards: Sequence[Path], embedder: Embedder | SentenceEmbedder) -> Search:
    # Only some exports have FAISS.
    from mtadapt.retrieval.search import Index  # noqa: PLC0415

    indexes = [Index(IndexShard(shard), on_gpu=False) for shard in shards]

    def search(segments: Sequence[Segment], k: int) -> Iterator[neighbours.Hits]:
        queries = embedder.embed(segments)
        return (index.nearest(queries, k, with_twins=True) for index in indexes)

    return search


def _embedder(
    priming: PrimingDescription, base: Path, device: Device
) -> Embedder | SentenceEmbedder:
    if priming.sentence_model:
        return SentenceEmbedder(base / priming.sentence_model / FILES, device.without_gpus())
    assert priming.encoder
    bundle = Bundle.open(base / priming.encoder, device.threads)
    converted, symbols = bundle.converted_encoder, bundle.vocabulary.symbols(bundle.langs).source
    encoder = (
        CTranslate2Encoder(converted, symbols, device.threads)
        if converted.exists()
        else bundle.load_encoder(device.without_gpus())
    )
    return Embedder(encoder, bundle.framing(), priming.encoder_tags)

"""Finding primes for text that no job has searched for."""

from collections.abc import Sequence
from pathlib import Path

from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.reading.running_text import sentences_of
from mtadapt.corpora.text import one_line
from mtadapt.device import Device
from mtadapt.encoding.framing import Framing
from mtadapt.errors import UserError
from mtadapt.translator.description import Description
from mtadapt.translator.markup.sentences import Sentence
from mtadapt.translator.memory import Memory, nearest_in
from mtadapt.translator.memory_parts import match_of
from mtadapt.translator.origins import Match
from mtadapt.translator.searched_datastore import SearchedDatastore, query_of

LEAST_MATCH_OF_A_MEMORY = 0.6
"""From a memory that comes with the text, unless the system has its own threshold for that."""
LEAST_MATCH_OF_AN_EARLIER_SOURCE = 0.4
"""Lower, as the file itself says that the message was made of it."""


def require_primable(framing: Framing, system: str) -> None:
    """Refuse `priming` for a model as published, unless it has a prompt that can show matches."""
    if not framing.can_prime:
        reason = "its prompt has no place for them" if framing.prompter else "it was not trained to"
        raise UserError(
            f"'{system}' cannot use matches, as {reason}. Remove `priming`, or give it to a system "
            "that is fine-tuned `from` this one."
        )


class Primer:
    """Primes a sentence with its earlier version, a memory's pair or the datastore's neighbours."""

    def __init__(
        self, description: Description, base: Path, framing: Framing, device: Device, memory: Memory
    ) -> None:
        priming = description.priming
        self._description, self._framing, self._memory = description, framing, memory
        self._datastore = priming and SearchedDatastore(priming, base, framing, device)
        self._is_fuzzy = bool(priming and priming.word_method == "fuzzy")
        self._least = (priming and self._is_fuzzy and priming.min_sim) or LEAST_MATCH_OF_A_MEMORY

    def primed(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """Give each sentence its prime, which then serves for every try at translating it."""
        if not sentences or not (self._datastore or self._description.is_primed):
            return list(sentences)
        queries = [query_of(sentence, self._description.headings) for sentence in sentences]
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
        shown = [(one_line(best.source), one_line(best.translation))]
        priming = self._description.priming
        if priming and self._framing.prompter:
            # A language model gains from each match, so only the farthest gives way.
            others = self._framing.task(*sentence.prime).matches
            shown = list(dict.fromkeys([*shown, *others]))[: priming.m]
        segments = [Segment(texts, 0) for texts in shown]
        pairs = self._framing.pairs(segments, self._description.tagging)
        return sentence._replace(prime=self._framing.prime(pairs), match=best)

    def _earlier(self, sentence: Sentence, text: str) -> list[Match]:
        """The message as it was, and each of its sentences if both sides have as many."""
        if not sentence.earlier:
            return []
        sides = zip(map(one_line, sentence.earlier), self._framing.langs, strict=True)
        sources, targets = (list(sentences_of(side, lang)) for side, lang in sides)
        pairs = zip(sources, targets, strict=True) if len(sources) == len(targets) else ()
        return [match_of(text, *pair) for pair in (*pairs, sentence.earlier)]

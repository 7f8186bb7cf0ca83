"""Telling whether learning has made a model worse on its dev set."""

import random

from mtadapt.config.schema.decoding import Decoding
from mtadapt.corpora.corpus import Segment
from mtadapt.encoding.framing import Framing
from mtadapt.learning.examples import Examples, Shown
from mtadapt.learning.lessons import Course
from mtadapt.metrics import SIGNIFICANT
from mtadapt.metrics.scores import scored
from mtadapt.metrics.significance import paired_gain
from mtadapt.models.search import Engine
from mtadapt.translator.translator import Translator

DEV_PIECES = 1000
"""In the dev sentences' targets. Every step waits for their translation."""
LONGEST_DEV_SENTENCE = 48
"""A search takes as many turns as its longest sentence has pieces."""


class Guard:
    """Translates some dev sentences, and tests them as a table tests a row against its baseline."""

    def __init__(self, examples: Examples, framing: Framing, course: Course) -> None:
        self._framing, self._tagging = framing, course.tagging
        self.sample = _sample(examples, course)
        self._dev = examples.primed(self.sample, ())

    def outputs(self, engine: Engine) -> list[str]:
        translator = Translator(engine, self._framing, Decoding(beam=1))
        segments = [Segment((each.source,), 0, section=each.section) for each in self._dev]
        primes = [each.prime for each in self._dev]
        answers = translator.translate_segments(segments, self._tagging, None, primes)
        return [answer.text for _, answer in answers]

    def objection(self, outputs: list[str], latest: list[str], trained: list[str]) -> str:
        """Say how the outputs are worse beyond noise, or give an empty text if they are not.

        Many steps may each lose too little to show, so the trained model stays a rival.
        """
        if not outputs:
            return ""
        references, lang = [[each.target for each in self._dev]], self._framing.langs[1]
        ours = scored("chrf", outputs, references, lang)
        for rival, theirs in (("the last step", latest), ("training", trained)):
            gain = paired_gain(scored("chrf", theirs, references, lang), ours)
            if gain.value < 0 and gain.p < SIGNIFICANT:
                return f"the dev chrF would be {-gain.value:.1f} lower than after {rival}"
        return ""


def _sample(examples: Examples, course: Course) -> list[Shown]:
    sample, pieces = [], 0
    for pair in random.Random(0).sample(course.dev, len(course.dev)):
        for example in examples.of(pair):
            if len(example.pair.target) <= LONGEST_DEV_SENTENCE:
                sample.append(example)
                pieces += len(example.pair.target)
        if pieces >= DEV_PIECES:
            break
    return sample

"""What went wrong in the translations of one test set, for the report to show."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, islice, pairwise

import numpy as np
from stopwordsiso import stopwords

from mtadapt.corpora.corpus import Corpus
from mtadapt.encoding.tags import SECTIONS
from mtadapt.languages import bare, is_chinese
from mtadapt.metrics.numbers import number_faults
from mtadapt.metrics.scores import read_statistics
from mtadapt.stages.results import ScoreSpec
from mtadapt.store.artefacts import Artefact
from mtadapt.store.files import Json, stored_lines
from mtadapt.words import count_words, words_and_numbers

LONGEST_OF_BANDS = (10, 20, 30, 50)
MOST_WORDS_LISTED = 20
GENERAL_LINES_READ = 50_000
# A word is the domain's if it is so many times as frequent in the references as in general text.
_TIMES_AS_FREQUENT = 3
_LEAST_LETTERS = 3
_SECTION_NAMES = {
    "H1": "title",
    "INT": "introduction",
    "OBJ": "objectives",
    "MaM": "methods",
    "RES": "results",
    "CON": "conclusion",
    "ABS": "abstract",
    "US": "no section",
}


class AnalysedSet:
    def __init__(self, corpus: Corpus, langs: Sequence[str], general: Iterable[Corpus]) -> None:
        segments, self._lang, self._langs = list(corpus.segments(langs)), langs[1], langs
        self._sources, self._references = (
            [segment.texts[n] for segment in segments] for n in (0, 1)
        )
        self._words = [Counter(self._words_of(line)) for line in self._references]
        self._general = self._general_words(general)
        self._of_the_domain = self._domain_words()
        bands, sections = defaultdict(list), defaultdict(list)
        for number, segment in enumerate(segments):
            bands[bisect_left(LONGEST_OF_BANDS, count_words(segment.texts[0], langs[0]))].append(
                number
            )
            sections[segment.section].append(number)
        self._groups = {
            "length": {_band_name(band): bands[band] for band in sorted(bands)},
            "section": {
                f"{_SECTION_NAMES[section]} ({section})": sections[section]
                for section in SECTIONS
                if section in sections
            },
        }
        self._systems: Json = {}

    def add(self, name: str, score: Artefact[ScoreSpec]) -> None:
        outputs = list(stored_lines(score.spec.translation.path))
        bleu, chrf, *numbers = (
            read_statistics(score.folder, metric, self._lang)
            for metric in ("bleu", "chrf", "numbers_kept", "units_kept")
        )
        is_faulty = sum(kept.statistics[:, 0] != 100 * kept.statistics[:, 1] for kept in numbers)
        faults = (
            (n, number_faults(self._sources[n], outputs[n], self._langs))
            for n in np.flatnonzero(is_faulty).tolist()
        )
        self._systems[name] = {
            "lines": outputs,
            "chrf": [round(score, 1) for score in chrf.each_line()],
            "groups": {
                kind: [round(bleu.of(lines), 2) for lines in groups.values()]
                for kind, groups in self._groups.items()
            },
            "missed": self._missed(outputs),
            "numbers": {number: "; ".join(found) for number, found in faults if found},
        }

    def for_a_page(self) -> Json:
        return {
            "source": self._sources,
            "reference": self._references,
            "has_general_text": bool(self._general),
            "groups": {
                kind: [[name, len(lines)] for name, lines in groups.items()]
                for kind, groups in self._groups.items()
            },
            # As pairs, since a page's JSON has its keys sorted.
            "systems": list(self._systems.items()),
        }

    def _missed(self, outputs: Sequence[str]) -> list[tuple[str, int, int, list[int]]]:
        """Each word, how often it is missed, how often the references have it, and where."""
        missed, lines = Counter[str](), defaultdict(list)
        for number, (wanted, output) in enumerate(zip(self._words, outputs, strict=True)):
            for word, count in (wanted - Counter(self._words_of(output))).items():
                if word in self._of_the_domain:
                    missed[word] += count
                    lines[word].append(number)
        return [
            (word, count, self._of_the_domain[word], lines[word])
            for word, count in missed.most_common(MOST_WORDS_LISTED)
        ]

    def _general_words(self, general: Iterable[Corpus]) -> Counter[str]:
        sides = (corpus.side(self._lang) for corpus in general if self._lang in corpus.langs)
        lines = islice(chain.from_iterable(sides), GENERAL_LINES_READ)
        return Counter(word for line in lines for word in self._words_of(line))

    def _domain_words(self) -> dict[str, int]:
        """Stop words never count, as a genre's tenses and connectives can be frequent too."""
        counts = Counter(word for line in self._words for word in line.elements())
        common = {word for entry in stopwords(bare(self._lang)) for word in self._words_of(entry)}
        times = _TIMES_AS_FREQUENT * counts.total() / max(self._general.total(), 1)
        least_letters = 0 if is_chinese(self._lang) else _LEAST_LETTERS
        return {
            word: count
            for word, count in counts.items()
            if count >= times * self._general[word]
            if len(word) >= least_letters and word not in common
        }

    def _words_of(self, line: str) -> list[str]:
        """In Chinese, most words have two characters."""
        words = [word for word in words_and_numbers(line) if not word[0].isdigit()]
        return [a + b for a, b in pairwise(words)] if is_chinese(self._lang) else words


def _band_name(band: int) -> str:
    if band == len(LONGEST_OF_BANDS):
        return f"over {LONGEST_OF_BANDS[-1]} words"
    return f"{(0, *LONGEST_OF_BANDS)[band] + 1} to {LONGEST_OF_BANDS[band]} words"

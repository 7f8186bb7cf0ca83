"""A sentence, with the codes that lie in it."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mtadapt.encoding.framing import Pair
from mtadapt.translator.markup.inline import Code, Earlier
from mtadapt.translator.origins import Match
from mtadapt.translator.translator import NO_PRIME

FIRST_MARK = 0xF0000
MARK = re.compile("[\U000f0000-\U0010ffff]")
"""One private character, which stands in a text for a code that is a word."""


class Placed(NamedTuple):
    offset: int
    code: Code


class Sentence(NamedTuple):
    text: str
    section: str
    place: str
    codes: Sequence[Placed] = ()
    words: Mapping[str, Code] = {}
    """By their marks, in the order of the text."""
    prime: Pair = NO_PRIME
    match: Match | None = None
    """The pair that its prime was made of."""
    earlier: Earlier | None = None
    context: str | None = None
    """Both are its passage's."""
    is_second_try: bool = False
    """Whether its first translation failed a check, so that it is translated in another way."""
    before: tuple[str, ...] = ()
    """The last few sentences of its document."""

    def spelt(self, text: str) -> str:
        """With each mark as a reader sees it."""
        return text.translate({ord(mark): code.text for mark, code in self.words.items()})

"""The docs' pages, and the code blocks in them."""

import re
from typing import NamedTuple

from markdown_it import MarkdownIt

from projects import CHECKOUT

PAGES = [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]


class Block(NamedTuple):
    language: str
    text: str

    @property
    def file(self):
        """The reader is to save it, if its first line is a comment that names a file."""
        named = re.match(r"# (\w+\.(yaml|py))\n", self.text)
        return named and named[1]


def tokens_of(page):
    return MarkdownIt().enable("table").parse(page.read_text())


def blocks_of(page):
    return [Block(token.info, token.content) for token in tokens_of(page) if token.type == "fence"]

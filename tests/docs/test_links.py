"""Every link of the docs leads to a file, and to a heading in it."""

import re
from itertools import pairwise

import pytest

from doc_pages import PAGES, tokens_of


def anchors(page):
    headings = (
        text.content
        for opening, text in pairwise(tokens_of(page))
        if opening.type == "heading_open"
    )
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    inline = (child for token in tokens_of(page) for child in token.children or ())
    addresses = (token.attrs.get("href") or token.attrs.get("src") for token in inline)
    return [address for address in addresses if address and "://" not in address]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_no_link_is_broken(page):
    def is_broken(link):
        name, _, anchor = link.partition("#")
        file = page.parent / name if name else page
        return not file.exists() or (anchor and anchor not in anchors(file))

    assert not list(filter(is_broken, links(page)))


def test_the_readme_leads_to_every_page():
    assert {f"docs/{page.name}" for page in PAGES[1:]} <= set(links(PAGES[0]))

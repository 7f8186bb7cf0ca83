"""Every link of the docs leads to a file, and to a heading in it."""

import re
from itertools import pairwise

import pytest

from doc_pages import PAGES, tokens_of


def anchors(page):
    headings = (b.content for a, b in pairwise(tokens_of(page)) if a.type == "heading_open")
    return {re.sub(r"[^\w\- ]", "", own.lower()).replace(" ", "-") for own in headings}


def links(page):
    inline = (child for token in tokens_of(page) for child in token.children or ())
    addresses = (own.attrs.get("href") or own.attrs.get("src") for own in inline)
    return [own for own in addresses if own and "://" not in own]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_no_link_is_broken(page):
    def is_broken(link):
        name, _, anchor = link.partition("#")
        file = page.parent / name if name else page
        return not file.exists() or (anchor and anchor not in anchors(file))

    assert not list(filter(is_broken, links(page)))


def test_the_readme_leads_to_every_page():
    assert {f"docs/{page.name}" for page in PAGES[1:]} <= set(links(PAGES[0]))

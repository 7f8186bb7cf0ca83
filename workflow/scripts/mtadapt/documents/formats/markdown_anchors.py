"""Keeping the links to a heading alive, from any file, when its text is translated.

A site makes a heading's anchor from its text. So a translated heading states the old one.
"""

import re
import unicodedata
from collections import Counter
from dataclasses import replace

import regex

from mtadapt.documents.formats.markdown_rules import ATTRIBUTES
from mtadapt.documents.formats.slots import Slot
from mtadapt.translator.markup.inline import Code, Pieces, Role

_ID = re.compile(r"[{\s:*](?:#|id=)\S")
_NOT_IN_A_SLUG = regex.compile(r"[^\p{L}\p{M}\p{N}\p{Pc} -]")


class Anchors:
    """Follows the headings of one page, as those with the same text are numbered."""

    def __init__(self, is_for_hugo: bool) -> None:
        """Hugo leaves HTML out, and GitHub would show an id in braces."""
        self._is_for_hugo = is_for_hugo
        self._of_github, self._of_mkdocs = Counter[str](), Counter[str]()

    def kept_by(self, heading: Slot, attributes: str) -> Slot:
        """Give the heading's slot, which the `attributes` in braces follow, with its old anchor."""
        if _ID.search(attributes):
            return heading
        github, mkdocs = _slugs(heading.pieces)
        old = [_numbered(github, "-", self._of_github), _numbered(mkdocs, "_", self._of_mkdocs)]

        def spell(pieces: Pieces) -> str | None:
            text = heading.spell(pieces)
            if text is None:
                return None
            if not github or old == _slugs(pieces):
                return text + attributes
            if self._is_for_hugo:
                stated = " ".join([f"#{old[0]}", *attributes.strip(" {}").split()])
                return f"{text} {{{stated}}}"
            anchors = "".join(f'<a id="{slug}"></a>' for slug in dict.fromkeys(old) if slug)
            return text + anchors + attributes

        return replace(heading, end=heading.end + len(attributes), spell=spell)


def split_heading(content: str) -> tuple[str, str]:
    """Part a heading's text from the attributes in braces that end it."""
    start = content.rfind("{")
    if start < 0 or not ATTRIBUTES.fullmatch(content, start):
        return content, ""
    # MDX needs the brace escaped.
    text = content[:start].removesuffix("\\").rstrip()
    # Those that touch a link or a picture are its own.
    if content[:start].endswith((")", "]", "`")) and "#" not in content[start:]:
        return content, ""
    return text, content[len(text) :]


def _slugs(pieces: Pieces) -> list[str]:
    """That of GitHub, Hugo and Docusaurus, and that of MkDocs."""
    words = (p if isinstance(p, str) else p.text for p in pieces if not _is_unseen(p))
    text = "".join(words).lower()
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return [
        _NOT_IN_A_SLUG.sub("", text).replace(" ", "-"),
        re.sub(r"[-\s]+", "-", re.sub(r"[^\w\s-]", "", plain).strip()),
    ]


def _is_unseen(piece: str | Code) -> bool:
    return isinstance(piece, Code) and piece.role is not Role.WORD and not piece.is_text


def _numbered(slug: str, joiner: str, counts: Counter[str]) -> str:
    counts[slug] += 1
    return f"{slug}{joiner}{counts[slug] - 1}" if slug and counts[slug] > 1 else slug

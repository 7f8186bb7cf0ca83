"""Cutting a translated subtitle into its cues, and each cue into its lines."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

import regex

from mtadapt.languages import UNSPACED
from mtadapt.translator.markup.inline import (
    Code,
    Pieces,
    Role,
    merged,
    partners,
    read_aloud,
    with_placeholders_as_text,
)

# No line starts with a closing sign or a dash, ends with an opening one, or parts a number.
_GAP = regex.compile(
    rf"(?:(?<=[^\s\p{{Ps}}\p{{Pi}}¿¡]) +(?!(?<=\d )\d)|(?<={UNSPACED}|[，、。！？])(?={UNSPACED}))"
    r"(?=[^\s\p{Pe}\p{Pf}\p{Pd}\p{M}.,:;!?%…])"
)
_FOR_A_STOP, _FOR_A_COMMA, _FOR_A_SHORT_WORD = 14, 9, 4
"""How many characters a cut is moved to follow punctuation, or not to follow an article."""
_MOST_TRIED = 20


def shared_out(pieces: Pieces, ends: Sequence[Code]) -> list[Pieces]:
    """Cut a sentence at the best gaps near the codes that end its cues.

    If it has too few words for that, the last ones stay on the screen.
    """
    atoms: Pieces = []
    wanted = []
    for atom in _atoms(pieces):
        if atom in ends:
            wanted.append(len(atoms))
        else:
            atoms.append(atom)
    shares = _cut(atoms, wanted, may_part_spans=False)
    return shares + shares[-1:] * (len(ends) + 1 - len(shares))


def wrapped(pieces: Pieces, line_ends: Sequence[str]) -> Pieces:
    """Cut a cue into as many lines as it had, of about the same length, if it has the words."""
    atoms, count = _atoms(pieces), len(line_ends) + 1
    wanted = [len(atoms) * number // count for number in range(1, count)]
    first, *others = _cut(atoms, wanted, may_part_spans=all(end.isspace() for end in line_ends))
    for end, line in zip(line_ends, others, strict=False):
        first += [Code(Role.BREAK, end), *line]
    return first


def _atoms(pieces: Pieces) -> Pieces:
    """Each character and each code by itself."""
    whole = with_placeholders_as_text(pieces)
    return [atom for piece in whole for atom in (piece if isinstance(piece, str) else [piece])]


def _cut(atoms: Pieces, wanted: Sequence[int], may_part_spans: bool) -> list[Pieces]:
    gaps = _gaps(atoms, may_part_spans)
    places = [start for start, _, _ in gaps]
    chosen, first = [], 0
    for number, place in enumerate(wanted[: len(gaps)]):
        last = len(gaps) - (min(len(wanted), len(gaps)) - number)
        near = min(max(bisect_left(places, place), first), last)
        tried = range(max(first, near - _MOST_TRIED), min(last, near + _MOST_TRIED) + 1)
        _, best = min((abs(places[n] - place) - gaps[n][2], n) for n in tried)
        chosen.append(gaps[best][:2])
        first = best + 1
    bounds = pairwise([(0, 0), *chosen, (len(atoms), 0)])
    return [merged(atoms[start:end]) for (_, start), (end, _) in bounds]


def _gaps(atoms: Pieces, may_part_spans: bool) -> list[tuple[int, int, int]]:
    """Where each gap between two words starts and ends, and how good it is to cut at."""
    places = [place for place, atom in enumerate(atoms) if isinstance(atom, str)]
    text = read_aloud(atom for atom in atoms if isinstance(atom, str))
    pairs = {} if may_part_spans else partners([a for a in atoms if isinstance(a, Code)])
    depths, closings = [0], set(pairs.values())
    for atom in atoms:
        depths.append(depths[-1] + (atom in pairs) - (atom in closings))
    gaps = []
    for gap in _GAP.finditer(text):
        start = places[gap.start()]
        end = places[gap.end() - 1] + 1 if gap[0] else start
        if end - start == len(gap[0]) and not depths[start]:
            gaps.append((start, end, _worth(text[max(gap.start() - 4, 0) : gap.start()])))
    return gaps


def _worth(before: str) -> int:
    if regex.search(r"\p{Sentence_Terminal}$", before):
        return _FOR_A_STOP
    if regex.search(r"\p{Terminal_Punctuation}$", before):
        return _FOR_A_COMMA
    return -_FOR_A_SHORT_WORD if regex.search(r"(?:^| )\p{L}{1,3}$", before) else 0

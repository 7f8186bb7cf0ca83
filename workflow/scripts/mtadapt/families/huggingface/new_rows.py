"""The embeddings that a child's new characters, tags and separators start from.

A copy of a common character's row would be as likely as that character, and give `hémœglobine`.
A model was pretrained to put its unknown symbol just where it lacked a character, so a new
character starts near that one, and only leans towards the character that it looks like.
A typographic mark is the exception: it belongs wherever the model reads or writes its ASCII form.
"""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace

import torch

from mtadapt.encoding.subwords.pretrained import SPACE_MARK
from mtadapt.encoding.subwords.punctuation import ASCII_MARKS
from mtadapt.encoding.symbols import UNK
from mtadapt.families.huggingface.checkpoints import OUTPUT_BIAS, Checkpoint

LEANING = 0.6
# Enough to tell the new rows apart, so that a model can copy them from the source.
NOISE = 0.5


def with_new_rows(parent: Checkpoint, symbols: Sequence[str]) -> Checkpoint:
    child = parent.for_symbols(symbols)
    absent = set(child.absent)
    new = [row for row in range(child.original, len(symbols)) if symbols[row] in absent]
    known = {symbol: row for row, symbol in enumerate(symbols[: child.original])}
    likes = {row: _likeness(symbols[row], known) for row in new}
    weights, seeded = dict(child.weights), torch.Generator().manual_seed(0)
    for name in child.tables:
        table = weights[name] = weights[name].clone()
        spread, mean = torch.std_mean(table[: child.original], dim=0)
        for row, shares in likes.items():
            noise = NOISE * spread * torch.randn(len(mean), generator=seeded)
            table[row] = (
                mean + noise + sum(share * (table[r] - mean) for r, share in shares.items())
            )
    if OUTPUT_BIAS in weights:
        bias = weights[OUTPUT_BIAS]  # (1, symbols)
        weights[OUTPUT_BIAS] = bias.index_fill(1, torch.tensor(new, dtype=torch.long), bias.mean())
    still_absent = [symbol for symbol in child.absent if symbol in known]
    return replace(child, weights=weights, absent=still_absent)


def _likeness(symbol: str, known: dict[str, int]) -> dict[int, float]:
    """How far to go from the mean row towards each of some others."""
    if len(symbol) > 1:
        return {}
    ascii_form = ASCII_MARKS.get(symbol, symbol).strip(" ")
    if ascii_form in known:
        return {known[ascii_form]: 1.0}
    normalised = unicodedata.normalize("NFKC", symbol).replace(" ", SPACE_MARK)
    parts = unicodedata.normalize("NFKD", symbol).replace(" ", SPACE_MARK)
    alike = [known[part] for part in parts if part in known and not unicodedata.combining(part)]
    if not alike:
        return {UNK: 1.0}
    was_unknown = not all(part in known for part in normalised)
    return dict.fromkeys(alike, LEANING / len(alike)) | ({UNK: LEANING} if was_unknown else {})

"""A table as Markdown, as LaTeX and for a terminal. Its text stays text in each."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from mtadapt.report.presentation import Presented, Signs

_LATEX = str.maketrans(
    {
        **{mark: f"\\{mark}" for mark in "&%$#_{}"},
        # After a row's end, these would be read as its arguments.
        **{mark: f"{{{mark}}}" for mark in "[]*"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)
_LATEX_SIGNS = Signs(r"$\pm$", r"$\uparrow$", r"$\downarrow$")


def markdown(table: Presented) -> Iterator[str]:
    header, *rows = (list(map(_as_markdown, row)) for row in table.as_text())
    rule = ["---:" if table.is_numeric(title) else "---" for title in table.header]
    yield from (f"| {' | '.join(row)} |" for row in [header, rule, *rows])
    if legend := table.legend():
        yield f"\n{_as_markdown(legend)}"


def _as_markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", text)


def latex(table: Presented) -> Iterator[str]:
    """A tabular that needs no package."""
    if legend := table.legend(_LATEX_SIGNS):
        yield "% " + legend.replace("%", r"\%")
    alignment = "".join("r" if table.is_numeric(title) else "l" for title in table.header)
    yield rf"\begin{{tabular}}{{{alignment}}}"
    yield r"\hline"
    yield " & ".join(title.translate(_LATEX) for title in table.header) + r" \\ \hline"
    for row in table.rows:
        cells = (replace(cell, text=cell.text.translate(_LATEX)) for cell in row)
        yield " & ".join(cell.as_text(_LATEX_SIGNS) for cell in cells) + r" \\"
    yield r"\hline"
    yield r"\end{tabular}"


def aligned(rows: Sequence[Sequence[str]]) -> str:
    """For a terminal."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def in_blocks(rows: Sequence[Sequence[str]], width: int) -> Iterator[list[list[str]]]:
    """As many columns at a time as fit the width, each time after the first column."""
    widths = [max(map(len, column)) + 2 for column in zip(*rows, strict=True)]
    blocks: list[list[int]] = [[0]]
    for column in range(1, len(widths)):
        if blocks[-1][1:] and sum(widths[n] for n in [*blocks[-1], column]) > width + 2:
            blocks.append([0])
        blocks[-1].append(column)
    return ([[row[n] for n in block] for row in rows] for block in blocks)

"""The audit as one web page, which needs no other file."""

from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from mtadapt.report.audit import COLUMNS, Audit
from mtadapt.store.files import write_lines


def write_page(audit: Audit, data: str, without: Sequence[str], path: Path) -> None:
    environment = Environment(
        loader=PackageLoader("mtadapt.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    leaks = [
        row
        for row in audit.tables["overlap"]
        if row["routes"] != "unused"
        and (row.get("lines_after_cleaning") or row.get("documents_after_cleaning"))
    ]
    page = environment.get_template("audit.html").render(
        tables=audit.tables, columns=COLUMNS, leaks=leaks, data=data, without=without
    )
    write_lines(path, [page])

"""Web pages that need no other file."""

from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from mtadapt.store.files import write_lines


def write_page(path: Path, **content: object) -> None:
    """From the template of the same name."""
    environment = Environment(
        loader=PackageLoader("mtadapt.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.tests["ending"] = str.endswith
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False}
    write_lines(path, [environment.get_template(path.name).render(content)])

"""The systems behind a target, with the corpora and other systems that they come from."""

import shutil
import subprocess
from collections import defaultdict
from collections.abc import Iterator, Sequence

from mtadapt.errors import UserError
from mtadapt.plan.plan import Plan
from mtadapt.plan.systems import System

_PREAMBLE = """digraph systems {
  graph [rankdir=LR, fontname=Helvetica, nodesep=0.3, ranksep=0.55, bgcolor=white]
  node [fontname=Helvetica, fontsize=11, shape=box, style=filled, color="#888888"]
  edge [fontname=Helvetica, fontsize=9, color="#999999", arrowsize=0.7]"""
_SYSTEM = 'style="filled,rounded", fillcolor="#cfe2f7", color="#24598f"'
_PARENT = 'label="fine-tuned", color="#24598f", fontcolor="#24598f", penwidth=2, weight=8'
_TRANSLATOR = 'label="translates", color="#b3600a", fontcolor="#b3600a", style=dashed, weight=4'


def systems_dot(plan: Plan, systems: Sequence[System]) -> str:
    """Corpora that are used in exactly the same places share a box."""
    uses: defaultdict[str, set[str]] = defaultdict(set)
    lines = [_PREAMBLE]
    for system in systems:
        lines.append(f'"{system.name}" [label=<{_system_label(system)}>, {_SYSTEM}]')
        if system.parent:
            lines.append(f'"{system.parent.name}" -> "{system.name}" [{_PARENT}]')
        for corpus in system.train:
            uses[corpus].add(f'"{system.name}"')
    derived = [name for name in uses if _sources(plan, name)]
    for name in derived:
        for source in _sources(plan, name):
            if source not in derived and _sources(plan, source):
                derived.append(source)
            uses[source].add(f'"corpus {name}"')
        if recipe := plan.catalogue[name].translate:
            lines.append(f'"{recipe.system}" -> "corpus {name}" [{_TRANSLATOR}]')
    boxes = defaultdict(list)
    for name, users in uses.items():
        boxes[name if name in derived else frozenset(users)].append(name)
    for names in boxes.values():
        lines += _corpus_box(names, uses[names[0]], is_derived=names[0] in derived)
    return "\n  ".join(lines) + "\n}\n"


def _sources(plan: Plan, name: str) -> list[str]:
    """What a retrieved or translated corpus is made from."""
    corpus = plan.catalogue[name]
    names = corpus.translate.corpora if corpus.translate else []
    if corpus.retrieve:
        names = [*corpus.retrieve.pool, *corpus.retrieve.queries]
    return plan.catalogue.expand(names, name)


def _system_label(system: System) -> str:
    size = system.architecture
    facts = [f"{'→'.join(system.langs)}, width {size.width}"]
    if system.tags.levels:
        facts.append(f"tags: {', '.join(system.tags.levels)}")
    return f'<b>{system.name}</b><br/><font point-size="9">{"<br/>".join(facts)}</font>'


def _corpus_box(names: list[str], users: set[str], is_derived: bool) -> Iterator[str]:
    label, colour = "\\n".join(names), "#fde7c8" if is_derived else "#f3f3f3"
    yield f'"corpus {names[0]}" [label="{label}", fillcolor="{colour}"]'
    for user in sorted(users):
        yield f'"corpus {names[0]}" -> {user}'


def render(dot: str, file_format: str) -> bytes:
    if not shutil.which("dot"):
        raise UserError("Drawing needs Graphviz's `dot`. Install graphviz, or ask for a .dot file.")
    drawn = subprocess.run(
        ["dot", f"-T{file_format}"], input=dot.encode(), capture_output=True, check=False
    )
    if drawn.returncode:
        raise UserError(f"dot failed: {drawn.stderr.decode().strip()}")
    return drawn.stdout

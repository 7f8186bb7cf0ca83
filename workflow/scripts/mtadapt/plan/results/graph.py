"""The systems behind a target, with the corpora and other systems that they come from."""

import html
import textwrap
from collections.abc import Iterator, Sequence

from mtadapt.config.schema.references import references
from mtadapt.config.systems.system import Ensemble, System
from mtadapt.plan.plan import Plan
from mtadapt.plan.results.sharing import shareable

_PREAMBLE = """digraph systems {
  graph [fontname=Helvetica, nodesep=0.35, ranksep=0.4, bgcolor=white]
  node [fontname=Helvetica, fontsize=12, shape=box, style=filled, margin="0.12,0.08"]
  edge [fontname=Helvetica, fontsize=9, color="#b3600a", fontcolor="#b3600a", arrowsize=0.7]"""
_SYSTEM = 'style="filled,rounded", fillcolor="#dcebfa", color="#24598f"'
_CORPUS = 'fillcolor="#fde7c8", color="#b3600a"'
_PARENT = 'label=" fine-tuned", color="#24598f", fontcolor="#24598f", penwidth=2, weight=8'
_TRANSLATOR = 'label=" translates", style=dashed, weight=4'
_ENCODER = 'label=" keys", style=dotted, color="#2f7a3d", fontcolor="#2f7a3d"'
_RANKER = 'label=" scores", style=dashed'
_ENSEMBLE = 'style="filled,rounded", fillcolor="#e6dcfa", color="#59249f"'
LABEL_WIDTH = 34


def systems_dot(plan: Plan, systems: Sequence[System], ensembles: Sequence[Ensemble]) -> str:
    """Only corpora that a method makes get a box: arrows from all would hide the method."""
    lines = [line for system in systems for line in _system(plan, system)]
    lines += [line for ensemble in ensembles for line in _ensemble(plan, ensemble)]
    return "\n  ".join([_PREAMBLE, *dict.fromkeys(lines)]) + "\n}\n"


def _ensemble(plan: Plan, ensemble: Ensemble) -> Iterator[str]:
    node = f'"{ensemble.name}"'
    yield f"{node} [label=<<b>{ensemble.name}</b><br/>ensemble>, {_ENSEMBLE}]"
    for member in ensemble.members:
        yield f'"{plan.trainer_of(member.name)}" -> {node} [color="#59249f"]'


def _system(plan: Plan, system: System) -> Iterator[str]:
    size, node = system.architecture, f'"{system.name}"'
    shape = "a checkpoint's model"
    pretrained = system.lineage()[0].pretrained
    if pretrained:
        shape = html.escape(shareable(pretrained.name))
    if system.endpoint:
        shape = f"{html.escape(shareable(system.endpoint.model))}, at an endpoint"
    if system.training.lora:
        shape += f", LoRA of rank {system.training.lora.rank}"
    if size:
        shape = f"{size.encoder_layers}+{size.decoder_layers} layers, width {size.width}"
    facts = [f"{'→'.join(system.langs)}, {shape}"]
    if size and size.recurrent_layers:
        facts.append(f"{size.recurrent_layers} of them ON-LSTM")
    if system.tags.levels:
        facts.append(f"tags: {', '.join(system.tags.levels)}")
    if system.priming:
        facts.append(f"primed with {system.priming.m} of {system.priming.k} neighbours")
    if system.adapt:
        facts.append(f"on the neighbours of {system.adapt.to} in")
    retriever = system.retrievers.adapting or system.retrievers.priming
    corpora = system.train
    if retriever and system.adapt:
        corpora = plan.catalogue.expand(retriever.datastore, retriever.where)
    yield f"{node} [label={_label(system.name, facts, corpora)}, {_SYSTEM}]"
    if retriever and retriever.encoder:
        yield f'"{plan.trainer_of(retriever.encoder)}" -> {node} [{_ENCODER}]'
    if system.parent:
        yield f'"{plan.trainer_of(system.parent.name)}" -> {node} [{_PARENT}]'
    yield from _derived_corpora(plan, corpora, node)


def _derived_corpora(plan: Plan, names: Sequence[str], user: str) -> Iterator[str]:
    for name in names:
        corpus, node = plan.catalogue[name], f'"corpus {name}"'
        if corpus.select or not corpus.is_derived:
            continue
        for reference in references(corpus):
            if reference.kind == "system":
                edge = _TRANSLATOR if corpus.translate else _RANKER
                yield f'"{plan.trainer_of(reference.names[0])}" -> {node} [{edge}]'
        facts, sources = _method(plan, name), plan.catalogue.expand(corpus.pool, name)
        yield f"{node} [label={_label(name, facts, sources)}, {_CORPUS}]"
        yield f"{node} -> {user}"
        yield from _derived_corpora(plan, sources, node)


def _method(plan: Plan, name: str) -> list[str]:
    """Say how a derived corpus is made, in words that lead up to its pool."""
    corpus = plan.catalogue[name]
    if corpus.translate:
        return ["new targets for" if corpus.translate.forward else "back-translation of"]
    if corpus.retrieve:
        queries = plan.catalogue.expand(corpus.retrieve.queries, name)
        return [f"BM25 hits of {', '.join(queries)} in"]
    assert corpus.rank
    by_seed = [] if corpus.rank.system else [f"by nearness to {', '.join(corpus.rank.seed)}:"]
    return [*by_seed, "ranks {:.0%} to {:.0%} of".format(*corpus.rank.share)]


def _label(title: str, facts: Sequence[str], corpora: Sequence[str]) -> str:
    """Names hold no character that is special in Graphviz's HTML."""
    listed = textwrap.wrap(", ".join(corpora), LABEL_WIDTH, break_long_words=False)
    details = "<br/>".join([*facts, *(f"<i>{line}</i>" for line in listed)])
    return f'<<b>{title}</b><br/><font point-size="9">{details}</font>>'

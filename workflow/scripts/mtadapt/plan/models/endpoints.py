"""Planning an endpoint, and saying before anything runs how much text will go to which address."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from mtadapt.config.systems.system import System
from mtadapt.stages.endpoints import AskForCorpusSpec, AskForTestSpec, DescribeEndpointSpec
from mtadapt.stages.kinds import langs_of
from mtadapt.stages.sizes import text_bytes
from mtadapt.store.artefacts import Artefact
from mtadapt.store.specs import Spec


@dataclass
class _Sent:
    jobs: int = 0
    source_bytes: float = 0.0
    other_bytes: float = 0.0
    has_terms: bool = False


def described_endpoint(system: System) -> DescribeEndpointSpec:
    """One small folder is both its model and its vocabulary."""
    assert system.endpoint
    return DescribeEndpointSpec(endpoint=system.endpoint, langs=system.langs, family=system.family)


def text_to_be_sent(due: Iterable[Artefact[Spec]]) -> list[str]:
    """Return a sentence for each address that these jobs will ask."""
    by_address = defaultdict[str, _Sent](_Sent)
    for job in due:
        spec = job.spec
        if not isinstance(spec, AskForTestSpec | AskForCorpusSpec):
            continue
        model = spec.models[0].spec
        assert isinstance(model, DescribeEndpointSpec)
        sent, source = by_address[model.endpoint.url], _source_bytes(job, spec)
        sent.jobs += 1
        sent.source_bytes += source
        if isinstance(spec, AskForTestSpec):
            sides_of_matches = 2 * spec.priming.m if spec.priming else 0
            sent.other_bytes += source * (sides_of_matches + (spec.decoding.sentences_before or 0))
            sent.has_terms |= bool(spec.glossary)
    return [_in_words(url, sent) for url, sent in sorted(by_address.items())]


def _source_bytes(job: Artefact[Spec], spec: AskForTestSpec | AskForCorpusSpec) -> float:
    """A size is that of all the languages of the corpus that the text was taken from."""
    corpus = spec.corpus if isinstance(spec, AskForTestSpec) else next(spec.corpus.upstream())
    return text_bytes(job) / len(langs_of(corpus))


def _in_words(url: str, sent: _Sent) -> str:
    parts = [f"about {_size(sent.source_bytes)} of text to translate"]
    if sent.other_bytes:
        parts.append(f"about {_size(sent.other_bytes)} of matches and earlier sentences")
    if sent.has_terms:
        parts.append("its terms from the glossary")
    return (
        f"{sent.jobs:,} job(s) will send to {url}: {', and '.join(parts)}. "
        "A prompt whose answer is stored is not sent again."
    )


def _size(count: float) -> str:
    return f"{count / 1e6:,.1f} MB" if count >= 1e6 else f"{max(count / 1e3, 1):,.0f} kB"

"""How much text a job works on, as far as can be told before anything has run."""

from functools import cache
from typing import Any

from mtadapt.stages.corpora import HoldOutSpec, SelectSpec
from mtadapt.stages.kinds import ShardSpec
from mtadapt.stages.sources import DownloadSpec, ImportCorpusSpec, SynthesiseSpec
from mtadapt.store.artefacts import Artefact, RawFile, artefact_of

BYTES_A_TOKEN = 7
"""A batch counts the longer side of a pair, and this many bytes of both sides make one token."""
_BYTES_A_LINE, _BYTES_A_DOCUMENT, _BYTES_UNTIL_DOWNLOADED = 300, 1500, 1e6
# Markup and comments take up most of such a file.
_BYTES_PER_BYTE_OF_TEXT = {"tmx": 3, "xliff": 3, "po": 2}
_TEXT_ROLES = ("text", "corpus", "corpora", "shards", "pool", "mixture", "parts")


@cache
def text_bytes(job: Artefact[Any]) -> float:
    """Return the size of a job's text: known for users' files, and guessed from there on."""
    spec = job.spec
    if isinstance(spec, SynthesiseSpec):
        return _BYTES_A_DOCUMENT * spec.documents / len(spec.langs)
    if isinstance(spec, DownloadSpec):
        return sum(p.stat().st_size for p in job.folder.glob(spec.file)) or _BYTES_UNTIL_DOWNLOADED
    total = 0.0
    for source in (source for role in _TEXT_ROLES for source in spec.inputs().get(role, [])):
        upstream = artefact_of(source)
        if upstream:
            total += text_bytes(upstream)
        elif isinstance(source, RawFile) and source.path.exists():
            total += source.path.stat().st_size
    if isinstance(spec, ImportCorpusSpec):
        return total / _BYTES_PER_BYTE_OF_TEXT.get(spec.format, 1)
    if isinstance(spec, SelectSpec):
        total *= spec.share[1] - spec.share[0]
        return min(total, spec.sample * _BYTES_A_LINE) if spec.sample else total
    if isinstance(spec, HoldOutSpec):
        return min(total, spec.lines * _BYTES_A_LINE)
    return total / spec.shards if isinstance(spec, ShardSpec) else total

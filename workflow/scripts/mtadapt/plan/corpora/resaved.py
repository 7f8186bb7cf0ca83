"""Recognising a corpus whose file has changed while its text has not, as a workbook's does."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from mtadapt.corpora.corpus import SIDECAR, text_file
from mtadapt.installation import PACKAGE
from mtadapt.stages.sources import ImportCorpusSpec
from mtadapt.store.artefacts import Artefact, RawFile
from mtadapt.store.digests import sha256_of
from mtadapt.store.integrity import Receipt
from mtadapt.store.store import Store, key_of

MOST_BYTES_TO_TRY = 100_000_000


def note_if_resaved(store: Store, name: str, spec: ImportCorpusSpec) -> None:
    """Import a changed file once on trial. If the text is stored already, that folder serves."""
    if store.holds(spec) or (key := key_of(spec)) in store.aliases:
        return
    files = [file for own in spec.inputs().values() for file in own]
    sizes = [file.path.stat().st_size for file in files if isinstance(file, RawFile)]
    if len(sizes) < len(files) or sum(sizes) > MOST_BYTES_TO_TRY:
        return
    earlier = [own for own in store.finished(ImportCorpusSpec, name) if _is_alike(own, spec)]
    if not earlier:
        return
    with tempfile.TemporaryDirectory() as scratch:
        trial = Artefact[ImportCorpusSpec](Path(scratch, spec.stage.name, f"{name}-{key}"))
        trial.name, trial.spec = name, spec
        store.write_spec(trial)
        # A process of its own, as a plan loads no step. A failure is for the real job to report.
        step = [
            sys.executable,
            "-P",
            "-m",
            "mtadapt",
            "step",
            str(trial.manifest),
            "--log",
            os.devnull,
        ]
        environment = os.environ | {"PYTHONPATH": str(PACKAGE.parent)}
        if not subprocess.run(step, env=environment, capture_output=True, check=False).returncode:
            text = _text(trial)
            store.aliases.record(
                key, next((own.key for own in earlier if _text(own) == text), None)
            )


def _is_alike(earlier: Artefact[ImportCorpusSpec], spec: ImportCorpusSpec) -> bool:
    """A new `revision`, or a corrected reader, has the corpus read again."""
    is_current = earlier.stored_spec["version"] == spec.stage.version
    return is_current and earlier.spec.revision == spec.revision


def _text(corpus: Artefact[ImportCorpusSpec]) -> object:
    """As it was imported, even if it has been damaged since."""
    if not (receipt := Receipt.read(corpus)):
        return None
    langs = receipt.result["langs"]
    names = [SIDECAR, *map(text_file, langs)]
    if listed := receipt.checksums:
        return langs, [listed[name].sha256 for name in names]
    paths = [corpus.folder / name for name in names]
    return langs, [path.exists() and sha256_of(path) for path in paths]

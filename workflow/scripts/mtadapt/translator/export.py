"""A folder that translates alone: models, any datastore, and the code that runs them."""

import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from string import Template

from mtadapt.encoding.symbols import BPE_CODES
from mtadapt.installation import PACKAGE, PRETRAINED_FAMILY, versions
from mtadapt.models.bundle import CHECKPOINT, MANIFEST, Bundle
from mtadapt.models.conversion import convert
from mtadapt.models.protocols import Family
from mtadapt.store.files import atomic_path, write_lines, write_manifest
from mtadapt.translator.description import DESCRIPTION, Description, PrimingDescription
from mtadapt.translator.terms.glossary import Glossary

_OF_THE_WORKFLOW = shutil.ignore_patterns(
    ".*", "spec.json", "usage.json", "checkpoints", "tensorboard", "*-int8", CHECKPOINT
)
_ALL_BUT_THE_TEXT = shutil.ignore_patterns(".*", "spec.json", "usage.json", "removed.tsv")
_Ignore = Callable[[str, list[str]], Iterable[str]]
_NOT_NEEDED_CODE = shutil.ignore_patterns(
    "__pycache__",
    "workflow",
    "templates",
    "plan",
    "report",
    "steps",
    "wiring",
    "demo",
    "doctor",
    "console",
)
_ALWAYS = (
    *("ctranslate2", "langcodes", "numpy", "pydantic", "regex", "sentence-splitter"),
    *("rapidfuzz", "sentencepiece", "xxhash"),
    # For documents, glossaries and memories
    *("defusedxml", "lxml", "markdown-it-py", "openpyxl", "polib", "srt", "webvtt-py", "xopen"),
    # For the server
    *("python-multipart", "starlette", "uvicorn"),
)
_FOR_BPE = ("jieba", "sacremoses", "subword-nmt")
_README = Template("""# $system ($direction)

This folder is all that the translator needs, with Python 3.11 or 3.12. In it, run:

```sh
$install
python -m mtadapt translate . < document.txt
python -m mtadapt translate . leaflet.docx -o translated.docx --glossary terms.csv
python -m mtadapt serve .
```

From Python, in this folder or wherever mtadapt is installed:

```python
import mtadapt
translator = mtadapt.load("path/to/this/folder")
print(translator.translate("Some text."))
```$datastore""")
_HOLDS_A_DATASTORE = (
    "\n\nThe system is primed, so this folder holds the sentences of its translation memory."
)


def write_export(description: Description, destination: Path) -> None:
    with filling(destination) as folder:
        export = description.model_copy(deep=True)
        export.models = _copy_all(description.models, folder, "models")
        bundles = [Bundle.open(Path(source)) for source in description.models]
        needs_family = len(bundles) > 1 or not bundles[0].converted.exists()
        for bundle, place in zip(bundles, export.models, strict=True):
            copy = Bundle.open(folder / place)
            # A pretrained model is too large to hold twice for the sake of a GPU without cuBLAS.
            if needs_family or bundle.family_name != PRETRAINED_FAMILY:
                bundle.family.copy_weights(bundle.checkpoint, copy.checkpoint)
            if description.decode.int8:
                _copy_int8(bundle, copy)
        if priming := export.priming:
            priming.datastore = _copy_all(priming.datastore, folder, "store")
            priming.shards = _copy_all(priming.shards, folder, "index")
            if priming.encoder:
                encoder, priming.encoder = Bundle.open(Path(priming.encoder)), "encoder"
                _copy_encoder(encoder, folder / priming.encoder)
                needs_family |= not encoder.converted.exists()
            if priming.sentence_model:
                (priming.sentence_model,) = _copy_all([priming.sentence_model], folder, "encoder")
        export.memory = _copy_all(description.memory, folder, "memory", _ALL_BUT_THE_TEXT)
        if description.glossary:
            Glossary.read(Path(description.glossary), description.langs)
            export.glossary = f"glossary{''.join(Path(description.glossary).suffixes)}"
            shutil.copyfile(description.glossary, folder / export.glossary)
        write_manifest(folder / DESCRIPTION, export.model_dump(by_alias=True))
        shutil.copytree(PACKAGE, folder / PACKAGE.name, ignore=_NOT_NEEDED_CODE)
        _write_instructions(description, folder, bundles[0].family if needs_family else None)


@contextmanager
def filling(destination: Path) -> Iterator[Path]:
    """An empty folder stays the same folder, as a shell may be in it or a disk mounted on it."""
    whole = destination / ".export" if destination.exists() else destination
    with atomic_path(whole) as scratch:
        yield scratch
    if whole != destination:
        for path in whole.iterdir():
            path.rename(destination / path.name)
        whole.rmdir()


def _copy_all(
    sources: Iterable[str], folder: Path, kind: str, ignore: _Ignore = _OF_THE_WORKFLOW
) -> list[str]:
    places = {f"{kind}/{number}": source for number, source in enumerate(sources)}
    for place, source in places.items():
        shutil.copytree(source, folder / place, ignore=ignore)
    return list(places)


def _copy_int8(source: Bundle, copy: Bundle) -> None:
    if source.converted_int8.exists():
        shutil.copytree(source.converted_int8, copy.converted_int8)
    elif source.converted.exists():
        convert(source.load().ctranslate2_spec(), copy.converted_int8, int8=True)


def _copy_encoder(source: Bundle, place: Path) -> None:
    source.vocabulary.copy_to(place, source.langs)
    shutil.copyfile(source.folder / MANIFEST, place / MANIFEST)
    if source.converted.exists():
        spec = source.load().ctranslate2_spec(encoder_only=True)
        convert(spec, Bundle.open(place).converted_encoder)
    else:
        source.family.copy_weights(source.checkpoint, place / CHECKPOINT)


def _for_retrieval(priming: PrimingDescription) -> list[str]:
    if priming.word_method:
        return []
    return ["faiss-cpu", *(["sentence-transformers"] if priming.sentence_model else [])]


def _write_instructions(description: Description, folder: Path, family: Family | None) -> None:
    needed = (
        *_ALWAYS,
        *(_FOR_BPE if any(folder.rglob(BPE_CODES)) else ()),
        *(family.packages if family else ()),
        *(_for_retrieval(description.priming) if description.priming else ()),
    )
    # A local suffix, as in +cpu, is found on no public index.
    pins = {name: f"=={version.partition('+')[0]}" for name, version in versions(needed).items()}
    write_lines(folder / "requirements.txt", (name + pins.get(name, "") for name in sorted(needed)))
    install = "pip install -r requirements.txt"
    readme = _README.substitute(
        system=description.system,
        direction="-".join(description.langs),
        install=f"{install}\n{family.install}" if family and family.install else install,
        datastore=_HOLDS_A_DATASTORE if description.priming or description.memory else "",
    )
    write_lines(folder / "README.md", [readme])

"""A folder that translates alone: models, any store, and the code that runs them."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from string import Template

from mtadapt.encoding.symbols import BPE_CODES
from mtadapt.encoding.vocabulary import Vocabulary
from mtadapt.installation import INSTALL_FAIRSEQ, PACKAGE, versions
from mtadapt.store.files import Json, atomic_path, read_manifest, write_lines, write_manifest
from mtadapt.translator.bundle import CHECKPOINT, CONVERTED, CONVERTED_ENCODER

DESCRIPTION = "translator.json"
_OF_THE_WORKFLOW = shutil.ignore_patterns(
    ".*", "spec.json", "usage.json", "checkpoints", "tensorboard", CHECKPOINT
)
_NOT_NEEDED_CODE = shutil.ignore_patterns(
    *(
        "__pycache__",
        "workflow",
        "templates",
        "formats",
        "plan",
        "report",
        "steps",
        "wiring",
        "demo",
    )
)
_ALWAYS = ("ctranslate2", "numpy", "sentence-splitter", "sentencepiece", "xxhash")
_FOR_BPE = ("jieba", "regex", "sacremoses", "subword-nmt")
_FOR_FAIRSEQ = ("bitarray", "hydra-core", "omegaconf", "sacrebleu", "torch", "tqdm")
_README = Template("""# $system ($direction)

This folder is all that the translator needs, with Python 3.11 or 3.12. In it, run:

```sh
$install
python -m mtadapt translate . < document.txt
```

From Python, in this folder or wherever mtadapt is installed:

```python
import mtadapt
translator = mtadapt.load("path/to/this/folder")
print(translator.translate("Some text."))
```$store""")
_HOLDS_A_STORE = (
    "\n\nThe system is primed, so `store/` holds the sentences of its translation memory."
)


def write_export(description: Json, destination: Path) -> None:
    with _filling(destination) as folder:
        models = [
            _copy_bundle(m, folder, f"models/{n}") for n, m in enumerate(description["models"])
        ]
        needs_fairseq = len(models) > 1 or not (folder / models[0] / CONVERTED).exists()
        if priming := description["priming"]:
            priming = {
                **priming,
                "store": _copy_all(priming["store"], folder, "store"),
                "shards": _copy_all(priming["shards"], folder, "index"),
                "encoder": _copy_encoder(Path(priming["encoder"]), folder, "encoder"),
            }
            needs_fairseq |= not (folder / "encoder" / CONVERTED_ENCODER).exists()
        write_manifest(folder / DESCRIPTION, {**description, "models": models, "priming": priming})
        shutil.copytree(PACKAGE, folder / PACKAGE.name, ignore=_NOT_NEEDED_CODE)
        _write_instructions(description, folder, needs_fairseq)


@contextmanager
def _filling(destination: Path) -> Iterator[Path]:
    """An empty folder stays the same folder, as a shell may be in it or a disk mounted on it."""
    whole = destination / ".export" if destination.exists() else destination
    with atomic_path(whole) as scratch:
        yield scratch
    if whole != destination:
        for path in whole.iterdir():
            path.rename(destination / path.name)
        whole.rmdir()


def _copy_all(sources: Iterable[str], folder: Path, kind: str) -> list[str]:
    places = {f"{kind}/{number}": source for number, source in enumerate(sources)}
    for place, source in places.items():
        shutil.copytree(source, folder / place, ignore=_OF_THE_WORKFLOW)
    return list(places)


def _copy_bundle(source: str | Path, folder: Path, place: str) -> str:
    from mtadapt.nmt.checkpoints import copy_weights  # noqa: PLC0415

    shutil.copytree(source, folder / place, ignore=_OF_THE_WORKFLOW)
    copy_weights(Path(source, CHECKPOINT), folder / place / CHECKPOINT)
    return place


def _copy_encoder(source: Path, folder: Path, place: str) -> str:
    from mtadapt.nmt.conversion import convert_encoder  # noqa: PLC0415
    from mtadapt.nmt.models import load_model  # noqa: PLC0415

    if not (source / CONVERTED).exists():
        return _copy_bundle(source, folder, place)
    vocabulary, langs = Vocabulary(source), read_manifest(source / "bundle.json")["langs"]
    vocabulary.copy_to(folder / place, langs)
    shutil.copyfile(source / "bundle.json", folder / place / "bundle.json")
    symbols = vocabulary.symbols(langs)
    model = load_model(source / CHECKPOINT, symbols)
    convert_encoder(model, symbols, folder / place / CONVERTED_ENCODER)
    return place


def _write_instructions(description: Json, folder: Path, needs_fairseq: bool) -> None:
    needed = (
        *_ALWAYS,
        *(_FOR_BPE if any(folder.rglob(BPE_CODES)) else ()),
        *(_FOR_FAIRSEQ if needs_fairseq else ()),
        *(["faiss-cpu"] if description["priming"] else []),
    )
    # A local suffix, as in +cpu, is found on no public index.
    pins = {name: f"=={version.partition('+')[0]}" for name, version in versions(needed).items()}
    write_lines(folder / "requirements.txt", (name + pins.get(name, "") for name in sorted(needed)))
    install = "pip install -r requirements.txt"
    readme = _README.substitute(
        system=description["system"],
        direction="-".join(description["langs"]),
        install=f"{install}\n{INSTALL_FAIRSEQ}" if needs_fairseq else install,
        store=_HOLDS_A_STORE if description["priming"] else "",
    )
    write_lines(folder / "README.md", [readme])

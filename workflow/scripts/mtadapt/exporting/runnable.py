"""A folder that translates alone: models, any datastore, and the code that runs them."""

import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path
from string import Template

from mtadapt.config.families import Declaration
from mtadapt.corpora.corrections_log import Contents, Log
from mtadapt.corrections.teaching import EXPORTED_LOG
from mtadapt.encoding.binary import EncodedCorpus
from mtadapt.encoding.symbols import BPE_CODES, CHAT_TEMPLATE
from mtadapt.exporting.folder import NOTHING_TAUGHT, Taught, contents_in_words, filling, public_name
from mtadapt.exporting.runtime import copy_code, requirements
from mtadapt.models.bundle import MANIFEST, Bundle
from mtadapt.models.conversion import convert, convert_bundle, spec_of
from mtadapt.store.files import read_manifest, write_lines, write_manifest
from mtadapt.store.model_files import FILES
from mtadapt.translator.bilingual_files import write_tmx
from mtadapt.translator.description import (
    CODE,
    DESCRIPTION,
    README,
    REQUIREMENTS,
    Description,
    PrimingDescription,
)
from mtadapt.translator.memory import corpora_of
from mtadapt.translator.memory_parts import write_pairs
from mtadapt.translator.terms.glossary import Glossary

# Only what is listed leaves the store, as a job's other files may quote the user's text.
_OF_A_DATASTORE = ("encoded.json", "sections", "ids.*", "lengths.*")
_OF_AN_INDEX = ("keys.json", "*.npy")
_GLOSSARY = "glossary.tmx"
_FOR_BPE = ("jieba", "sacremoses", "subword-nmt")
_FOR_A_CHAT = ("jinja2", "tokenizers")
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
```

$contents""")


def write_export(
    description: Description,
    destination: Path,
    taught: Taught = NOTHING_TAUGHT,
    may_learn: bool = True,
) -> str:
    """Write the folder, and return what it holds, in words.

    Unless it `may_learn`, it has no trainable weights beside those that translate.
    """
    with filling(destination) as folder:
        export = description.model_copy(deep=True)
        bundles = [Bundle.open(Path(source)) for source in description.models]
        export.models = [f"models/{number}" for number in range(len(bundles))]
        for bundle, place in zip(bundles, export.models, strict=True):
            copy = _copy_vocabulary(bundle, folder / place)
            if bundles[1:]:
                _copy_member(bundle, copy)
            elif not bundle.declaration.is_served:
                _copy_model(bundle, copy, bool(description.decode.int8), may_learn)
        needs_family = not copy.is_converted
        contents = [f"The model{'s' if bundles[1:] else ''}. {taught.learnt_text}"]
        if bundles[0].declaration.is_served:
            contents = ["The address of an endpoint, to which every text is sent. No key."]
        if parent := read_manifest(bundles[0].folder / MANIFEST).get("pretrained"):
            licence = f"the licence {parent['licence']}" if parent["licence"] else "its own licence"
            contents.append(f"Weights that come from {public_name(parent)}, under {licence}.")
        priming = export.priming
        if priming:
            pairs = sum(EncodedCorpus(Path(part)).lines for part in priming.datastore)
            contents.append(
                f"The datastore that primes the system: {pairs:,} sentence pairs, which whoever "
                "has the folder can read."
            )
            priming.datastore = _copy_all(priming.datastore, folder, "store", _OF_A_DATASTORE)
            priming.shards = _copy_all(priming.shards, folder, "index", _OF_AN_INDEX)
            if priming.encoder:
                encoder, priming.encoder = Bundle.open(Path(priming.encoder)), "encoder"
                _copy_encoder(encoder, folder / priming.encoder)
                needs_family |= not encoder.converted.exists()
            if priming.sentence_model:
                _copy_tree(Path(priming.sentence_model, FILES), folder / "encoder" / FILES)
                priming.sentence_model = "encoder"
        export.memory = [f"memory/{number}" for number in range(len(description.memory))]
        export.saved_files = {}
        if export.memory:
            places = (folder / place for place in export.memory)
            saved = sum(map(write_pairs, places, corpora_of(description, Path())))
            contents.append(
                f"The memory for exact matches: all {saved:,} pairs of the datastore's corpora "
                "that people translated, as readable text. That includes the pairs that cleaning "
                "or your own filters removed, and any that were held out for dev and test sets."
            )
        if description.glossary:
            terms = Glossary.read(Path(description.glossary), description.langs).pairs()
            write_tmx(folder / _GLOSSARY, description.langs, terms)
            export.glossary = _GLOSSARY
            contents.append(
                f"The glossary's {len(terms):,} term(s), and no other part of its file."
            )
        export.sizes = _sizes(folder, export.folders())
        if taught.log.standing:
            contents.append(_copy_log(taught.log, folder / EXPORTED_LOG))
            export.sizes[EXPORTED_LOG] = (folder / EXPORTED_LOG).stat().st_size
        write_manifest(folder / DESCRIPTION, export.model_dump(by_alias=True))
        copy_code(folder / CODE)
        in_words = contents_in_words([*contents, "mtadapt's code for translating."])
        family = bundles[0].declaration if needs_family else None
        _write_instructions(description, folder, family, in_words)
    return in_words


def _copy_log(log: Contents, place: Path) -> str:
    """Copy only the entries in force, without their origins, and say so."""
    place.parent.mkdir(exist_ok=True)
    copy, corrections, terms = Log(place, log.langs), log.pairs("correction"), log.pairs("term")
    copy.add("correction", corrections, "export")
    copy.add("term", terms, "export")
    return (
        f"The {len(corrections):,} correction(s) and {len(terms):,} term(s) that the system was "
        "taught, as readable text, but none that was replaced or taken back."
    )


def _copy_all(
    sources: Iterable[str], folder: Path, kind: str, patterns: Sequence[str]
) -> list[str]:
    places = {f"{kind}/{number}": Path(source) for number, source in enumerate(sources)}
    for place, source in places.items():
        (folder / place).mkdir(parents=True)
        for pattern in patterns:
            for path in source.glob(pattern):
                shutil.copyfile(path, folder / place / path.name)
    return list(places)


def _copy_tree(source: Path, place: Path) -> None:
    """`shutil.copytree` would go on after a full disk, and then list every file that failed."""
    place.mkdir(parents=True)
    for path in source.iterdir():
        if path.is_dir():
            _copy_tree(path, place / path.name)
        else:
            shutil.copyfile(path, place / path.name)


def _copy_vocabulary(source: Bundle, place: Path) -> Bundle:
    source.vocabulary.copy_to(place, source.langs)
    manifest = read_manifest(source.folder / MANIFEST)
    if manifest.get("pretrained"):
        manifest["pretrained"]["name"] = public_name(manifest["pretrained"])
    write_manifest(place / MANIFEST, manifest)
    return Bundle.open(place)


def _copy_member(source: Bundle, copy: Bundle) -> None:
    """An ensemble is searched in torch. Of a conversion, it reads only whether it `breaks_off`."""
    source.copy_weights(copy.checkpoint)
    if source.breaks_off:
        copy.converted.mkdir()
        shutil.copyfile(source.converted / "config.json", copy.converted / "config.json")


def _copy_model(source: Bundle, copy: Bundle, int8: bool, may_learn: bool) -> None:
    """Copy the weights in the one precision that translates."""
    if source.is_adapter:
        convert_bundle(source, copy.converted)
    # A language model is rounded as it is loaded.
    elif source.is_converted and (source.chat or not int8):
        _copy_tree(source.converted, copy.converted)
    elif source.converted_int8.exists():
        _copy_tree(source.converted_int8, copy.converted_int8)
    elif source.is_converted:
        convert(spec_of(source.load()), copy.converted_int8, int8=True)
    if not copy.is_converted or (may_learn and source.declaration.exports_both_forms):
        source.copy_weights(copy.checkpoint)


def _copy_encoder(source: Bundle, place: Path) -> None:
    copy = _copy_vocabulary(source, place)
    if source.converted.exists():
        convert(spec_of(source.load(), encoder_only=True), copy.converted_encoder)
    else:
        source.copy_weights(copy.checkpoint)


def _sizes(folder: Path, places: Iterable[str]) -> dict[str, int]:
    paths = sorted(path for place in places for path in (folder / place).rglob("*"))
    return {str(path.relative_to(folder)): path.stat().st_size for path in paths if path.is_file()}


def _for_retrieval(priming: PrimingDescription) -> list[str]:
    if priming.word_method:
        return []
    return ["faiss-cpu", *(["sentence-transformers"] if priming.sentence_model else [])]


def _write_instructions(
    description: Description, folder: Path, family: Declaration | None, contents: str
) -> None:
    further = (
        *(_FOR_BPE if any(folder.rglob(BPE_CODES)) else ()),
        *(_FOR_A_CHAT if any(folder.rglob(CHAT_TEMPLATE)) else ()),
        *(family.export_packages if family else ()),
        *(_for_retrieval(description.priming) if description.priming else ()),
    )
    write_lines(folder / REQUIREMENTS, requirements(further))
    install = "pip install -r requirements.txt"
    readme = _README.substitute(
        system=description.system,
        direction="-".join(description.langs),
        install=f"{install}\n{family.install}" if family and family.install else install,
        contents=contents,
    )
    write_lines(folder / README, [readme])

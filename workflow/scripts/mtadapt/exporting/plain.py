"""An export that needs only transformers, for a system that descends from a pretrained model."""

from pathlib import Path
from string import Template
from typing import cast

from mtadapt.encoding.tags import TagScheme
from mtadapt.errors import UserError
from mtadapt.exporting.folder import NOTHING_TAUGHT, Taught, contents_in_words, filling, public_name
from mtadapt.models.bundle import MANIFEST, Bundle
from mtadapt.models.protocols import ExportsToTransformers
from mtadapt.store.files import read_manifest, write_lines
from mtadapt.translator.description import Description

_README = Template("""---
language: [$languages]
$licence---

# $system ($direction)

A model for transformers, which mtadapt made from $parent. It translates one sentence at a time:

```python
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

folder = "path/to/this/folder"
tokenizer = AutoTokenizer.from_pretrained(folder)
model = AutoModelForSeq2SeqLM.from_pretrained(folder)
inputs = tokenizer($prefix + "A sentence.", return_tensors="pt")
print(tokenizer.decode(model.generate(**inputs)[0], skip_special_tokens=True))
```

Use this folder's tokeniser, as the ids are not the parent's.

Check doses and signs. Unlike `mtadapt translate`, transformers neither carries over nor reports a
character that the model lacks or saw too seldom, such as `≥` or `⁶`. It may drop or change one.

$contents""")


def write_plain_export(
    description: Description, destination: Path, taught: Taught = NOTHING_TAUGHT
) -> str:
    """Write the folder, and return what it holds, in words."""
    bundle, *others = (Bundle.open(Path(folder)) for folder in description.models)
    is_supported = bundle.declaration.exports_to_transformers
    obstacles = {
        "does not descend from a `pretrained` model": not is_supported,
        "is an ensemble": others,
        "is primed from a memory": description.priming,
        "has a glossary": description.glossary,
    }
    for obstacle, holds in obstacles.items():
        if holds:
            raise UserError(
                f"'{description.system}' {obstacle}, so it cannot be a plain transformers folder. "
                "Export it without --transformers."
            )
    family = cast(ExportsToTransformers, bundle.family)
    manifest = read_manifest(bundle.folder / MANIFEST)
    names = TagScheme(**manifest.get("tags", {})).names
    tags = {slot: name for slot, name in enumerate(names) if slot in (bundle.slots or ())}
    decode, parent = description.decode, manifest["pretrained"]
    beams = {"num_beams": decode.beam, "length_penalty": decode.length_penalty}
    contents = contents_in_words([f"The model. {taught.learnt_text}"])
    if taught.log.standing:
        contents += "\nIt lacks the exact matches and terms that the system was taught."
    with filling(destination) as folder:
        prompt = family.write_plain_folder(bundle, tags, beams if decode.beam > 1 else {}, folder)
        lead = prompt + "".join(
            tags.get(slot, "") for slot in description.tagging.slots(description.section)
        )
        readme = _README.substitute(
            system=description.system,
            direction="-".join(description.langs),
            languages=", ".join(map(repr, description.langs)),
            licence=f"license: {parent['licence']!r}\n" if parent["licence"] else "",
            parent="@".join(filter(None, [public_name(parent), parent["commit"]])),
            prefix=repr(lead and f"{lead} "),
            contents=contents,
        )
        write_lines(folder / "README.md", [readme])
    return contents

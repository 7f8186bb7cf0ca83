"""Checks on the scores of pretrained models, for Medline 20 English to French.

python -m benchmarks.pretrained rescore t5_base_stock t5_base_full
python -m benchmarks.pretrained generate SYSTEM google-t5/t5-small

Both read the translations of a project, which must have `data: public`.
"""

import argparse
import sys
from collections.abc import Mapping, Sequence
from itertools import compress
from pathlib import Path

from benchmarks.measuring import run
from mtadapt.corpora.text import batched
from mtadapt.metrics.scores import bleu
from mtadapt.models.limits import MOST_SOURCE_PIECES
from mtadapt.store.files import stored_lines, write_lines

# As released, each of these lines has its neighbour's reference.
SHIFTED = range(432 - 1, 453)
PROMPT, BEAM, LINES_AT_ONCE = "translate English to French: ", 4, 16


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=["rescore", "generate"])
    parser.add_argument("names", nargs="+")
    parser.add_argument("--results", type=Path, default=Path("results"))
    arguments = parser.parse_args()
    corpus = arguments.results / "corpora" / "medline20_en2fr"
    sides = [corpus / f"imported.{lang}" for lang in ("en", "fr")]
    run(sys.executable, "-m", "mtadapt", "run", *sides)
    sources, references = (list(stored_lines(side)) for side in sides)

    def translations(system: str) -> list[str]:
        return list(stored_lines(arguments.results / "translations" / system / "medline20.txt"))

    if arguments.check == "generate":
        system, model = arguments.names
        outputs = {system: translations(system), "generate": generated(model, sources)}
        write_lines(arguments.results / "generate.txt", outputs["generate"])
        compare_where_spelt(model, sources, outputs, references)
    else:
        outputs = {system: translations(system) for system in arguments.names}
    print("system\tas_released\twithout_shifted_lines\tapostrophes_alike\tboth")
    for name, lines in outputs.items():
        print(name, *(f"{score:.2f}" for score in rescored(lines, references)), sep="\t")


def rescored(outputs: Sequence[str], references: Sequence[str]) -> list[float]:
    def prepared(lines: Sequence[str], unshifted: bool, alike: bool) -> list[str]:
        kept = (line for n, line in enumerate(lines) if not (unshifted and n in SHIFTED))
        return [line.replace("’", "'") if alike else line for line in kept]

    return [
        bleu(prepared(outputs, unshifted, alike), prepared(references, unshifted, alike), "fr")
        for alike in (False, True)
        for unshifted in (False, True)
    ]


def compare_where_spelt(
    name: str,
    sources: Sequence[str],
    outputs: Mapping[str, Sequence[str]],
    references: Sequence[str],
) -> None:
    """We carry over what the tokeniser loses and cut very long lines. `generate` does neither."""
    from mtadapt.models.transformers_library import transformers  # noqa: PLC0415

    tokeniser = transformers.AutoTokenizer.from_pretrained(name)
    spelt = [
        len(ids) <= MOST_SOURCE_PIECES and tokeniser.decode(ids).split() == line.split()
        for line, ids in zip(
            sources, tokeniser(sources, add_special_tokens=False).input_ids, strict=True
        )
    ]
    for system, lines in outputs.items():
        score = bleu(list(compress(lines, spelt)), list(compress(references, spelt)), "fr")
        print(f"{system}: {score:.2f} on the {sum(spelt)} lines that the tokeniser spells exactly")


def generated(name: str, sources: Sequence[str]) -> list[str]:
    """By transformers alone, with the settings that T5's config gives for translation."""
    from mtadapt.models.transformers_library import transformers  # noqa: PLC0415

    tokeniser = transformers.AutoTokenizer.from_pretrained(name)
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(name)
    found: dict[str, str] = {}
    for batch in batched(sorted(set(sources), key=len), LINES_AT_ONCE):
        inputs = tokeniser([PROMPT + line for line in batch], padding=True, return_tensors="pt")
        ids = model.generate(**inputs, num_beams=BEAM, early_stopping=True, max_length=300)
        found.update(zip(batch, tokeniser.batch_decode(ids, skip_special_tokens=True), strict=True))
    return [found[line] for line in sources]


if __name__ == "__main__":
    main()

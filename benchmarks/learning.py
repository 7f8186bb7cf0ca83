"""What learning from corrections saves: python -m benchmarks.learning TUTORIAL MIRROR [STREAM…]

TUTORIAL is the tutorial's folder, which has the systems `stock` and `tuned`. Each stream becomes
a test set there, which the workflow translates with `decode.learn_every`, and frozen.
"""

import argparse
import random
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import polib
import yaml

from mtadapt.metrics.scores import scored
from mtadapt.metrics.significance import paired_gain
from mtadapt.store.files import read_manifest, stored_lines, write_lines

LINES, EVERY, SWAPPED_SHARE = 400, 20, 0.1
WORDS = range(3, 41)
_XOURNAL = "catalogues/po/fr.po"
Pairs = list[tuple[str, str]]


class Stream(NamedTuple):
    system: str
    path: str
    """In the mirror."""
    is_swapped: bool = False


STREAMS = {
    "psql": Stream("stock", "postgresql/po/psql.fr.po"),
    "xournal": Stream("tuned", _XOURNAL),
    "swapped": Stream("tuned", _XOURNAL, is_swapped=True),
    "medline19": Stream("stock", "wmt-biomed-en-fr/Sentence level test sets/medline19_en2fr"),
}


def pairs_of(path: Path) -> Pairs:
    """Give a catalogue's first one-line messages of a fair length, or all of a pair of files."""
    if path.suffix != ".po":
        sources, targets = (stored_lines(Path(f"{path}.{lang}")) for lang in ("en", "fr"))
        return list(zip(sources, targets, strict=True))
    messages = ((e.msgid, e.msgstr) for e in polib.pofile(str(path)).translated_entries())
    return [
        (source.strip(), target.strip())
        for source, target in messages
        if target and "\n" not in source + target and len(source.split()) in WORDS
    ][:LINES]


def with_swaps(pairs: Pairs) -> Pairs:
    """Give a share of the sources each the translation of another of them."""
    places = random.Random(1).sample(range(len(pairs)), round(SWAPPED_SHARE * len(pairs)))
    givers = dict(zip(places, [*places[1:], *places[:1]], strict=True))
    return [(source, pairs[givers.get(n, n)][1]) for n, (source, _) in enumerate(pairs)]


def add_streams(project: Path, mirror: Path) -> Path:
    """Write the streams into a project, and a config that has a table for each."""
    config: dict[str, dict[str, object]] = {"corpora": {}, "systems": {}, "tables": {}}
    (project / "streams").mkdir(exist_ok=True)
    for name, (system, path, is_swapped) in STREAMS.items():
        pairs = pairs_of(mirror / path)
        sides = zip(*(with_swaps(pairs) if is_swapped else pairs), strict=True)
        for lang, lines in zip(("en", "fr"), sides, strict=True):
            write_lines(project / "streams" / f"{name}.{lang}", lines)
        corpus = {"path": f"streams/{name}.{{lang}}", "role": "test", "protect": False}
        config["corpora"][name] = corpus
        config["systems"][f"{system}_learning"] = {"like": system, "decode": {"learn_every": EVERY}}
        # Its own references are wrong, so `report` scores it.
        if not is_swapped:
            table = {"systems": [f"{system}_learning"], "tests": [name], "metrics": ["bleu", "ter"]}
            config["tables"][name] = table | {"with_gains": True}
    (project / "learning.yaml").write_text(yaml.safe_dump(config))
    return project / "learning.yaml"


def translations_of(name: str) -> list[str]:
    """Name the targets of the frozen system and of the one that learns."""
    system, _, is_swapped = STREAMS[name]
    tests = {system: "xournal" if is_swapped else name, f"{system}_learning": name}
    return [f"results/translations/{each}/{test}.txt" for each, test in tests.items()]


def report(name: str, project: Path, pairs: Pairs) -> None:
    """Score against the true references, also with the exact repeats left to the frozen system."""
    paths = [project / target for target in translations_of(name)]
    frozen, learning = (list(stored_lines(path)) for path in paths)
    counts = read_manifest(paths[1].resolve().with_suffix(".json"))["learning"]
    repeats, doubted = set(counts["repeats"]), set(counts["doubted"])
    by_the_model = [(frozen if n + 1 in repeats else learning)[n] for n in range(len(pairs))]
    references = [target for _, target in pairs]
    print(f"{name}, from {STREAMS[name].system}: {len(pairs)} lines")
    for metric in ("bleu", "ter"):
        before, after, without = (
            scored(metric, lines, [references], "fr") for lines in (frozen, learning, by_the_model)
        )
        gain = paired_gain(before, after)
        print(
            f"  {metric}: {before.score:.2f} frozen, {after.score:.2f} learning, "
            f"{gain.value:+.2f} ± {gain.ci:.2f}, p = {gain.p:.2g}; "
            f"{after.score - without.score:+.2f} of that is from {len(repeats)} exact repeat(s)"
        )
    print(f"  {counts['learnt']} learnt, {len(doubted)} doubted, {counts['steps_undone']} undone")
    given = stored_lines(project / "streams" / f"{name}.fr")
    wrong = {n for n, line in enumerate(given, 1) if line != references[n - 1]}
    if offered := {n for n in wrong if n <= (len(pairs) - 1) // EVERY * EVERY}:
        print(
            f"  of the {len(offered)} swapped pairs offered, {len(offered & doubted)} were doubted"
        )


def measure(project: Path, mirror: Path, names: Sequence[str]) -> None:
    config = add_streams(project, mirror)
    targets = [target for name in names for target in translations_of(name)]
    targets += [f"results/tables/{name}.tsv" for name in names if not STREAMS[name].is_swapped]
    command = [sys.executable, "-m", "mtadapt", "run", *dict.fromkeys(targets), "--cores", "1"]
    subprocess.run([*command, "--configfile", config.name], cwd=project, check=True)
    for name in names:
        report(name, project, pairs_of(mirror / STREAMS[name].path))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tutorial", type=Path)
    parser.add_argument("mirror", type=Path)
    parser.add_argument("streams", nargs="*", help=f"of {', '.join(STREAMS)}; by default all")
    arguments = parser.parse_args()
    if not set(arguments.streams) <= set(STREAMS):
        parser.error(f"the streams are {', '.join(STREAMS)}")
    measure(arguments.tutorial, arguments.mirror, arguments.streams or list(STREAMS))


if __name__ == "__main__":
    main()

"""What --small and a student save: python -m benchmarks.small_exports TUTORIAL MIRROR POSTGRESQL

TUTORIAL is the tutorial's folder, with the PostgreSQL memory. POSTGRESQL is the folder where a
later version is installed, whose messages the teacher translates.
"""

import argparse
import re
import sys
import tempfile
import time
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from statistics import median

import mtadapt
from benchmarks.measuring import run
from mtadapt.metrics.scores import scored
from mtadapt.metrics.significance import paired_gain
from mtadapt.store.files import stored_lines, write_lines

CONFIG = Path(__file__).resolve().with_suffix(".yaml")
EXPORTS = {
    "plain": ["tuned"],
    "small": ["tuned", "--small"],
    "small, losing 1": ["tuned", "--small", "--allowance=1"],
    "untaught": ["untaught", "--small"],
    "student": ["student", "--small"],
}
_STRING = re.compile(rb"[\t -~]{12,}")
_MESSAGE = re.compile(r'(?=.*[a-z]{3,} [a-z]{2,})[A-Za-z"%][^ ]*( [^ ]+){2,}')
_CODE = re.compile(r"  |pg_catalog\.|[{}\\]")


def messages_in(programs: Sequence[Path], held_out: Collection[str]) -> list[str]:
    """The strings that read like prose, but for those with the letters of a held-out line."""
    barred = set(map(_letters, held_out))
    strings = (found for path in programs for found in _STRING.findall(path.read_bytes()))
    lines = {string.decode().removeprefix("%s: ") for string in strings}
    prose = (line for line in lines if _MESSAGE.match(line) and not _CODE.search(line))
    return sorted(line for line in prose if _letters(line) not in barred)


def _letters(line: str) -> str:
    return re.sub(r"\W", "", line.lower())


def exported(project: Path, folder: Path) -> Iterator[tuple[str, Path]]:
    command = [sys.executable, "-m", "mtadapt"]
    models = [f"results/models/{system}/bundle.json" for system, *_ in EXPORTS.values()]
    run(*command, "run", *dict.fromkeys(models), "--configfile", CONFIG, cwd=project)
    for name, (system, *options) in EXPORTS.items():
        arguments = [system, folder / name, *options, "--threads=1", "--configfile", CONFIG]
        print(name, run(*command, "export", *arguments, cwd=project).output.split("Wrote")[0])
        yield name, folder / name


def compare(exports: dict[str, Path], test: Path, rounds: int) -> None:
    """The exports take turns on one thread. Loading a model is not timed."""
    sources, references = (list(stored_lines(test.with_suffix(end))) for end in (".en", ".fr"))
    seconds: dict[str, list[float]] = {name: [] for name in exports}
    scores = {}
    for name, folder in rounds * list(exports.items()):
        translator = mtadapt.load(folder, threads=1)
        translator.translate("The model is loaded.")
        started = time.perf_counter()
        lines = translator.translate("\n".join(sources)).split("\n")
        seconds[name].append(time.perf_counter() - started)
        scores[name] = scored("bleu", lines, [references], "fr")
    words = sum(len(line.split()) for line in sources)
    print("export\tMB\twords_a_second\ttimes_as_fast\tBLEU\tgain")
    for name, folder in exports.items():
        size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
        ratio = median(p / own for p, own in zip(seconds["plain"], seconds[name], strict=True))
        gain = paired_gain(scores["plain"], scores[name])
        figures = f"{size / 1e6:.1f}\t{words / median(seconds[name]):.0f}\t{ratio:.1f}"
        print(f"{name}\t{figures}\t{scores[name].score:.2f}\t{gain.value:+.2f} ± {gain.ci:.2f}")
    gain = paired_gain(scores["untaught"], scores["student"])
    print(f"The student against its control: {gain.value:+.2f} ± {gain.ci:.2f}, p = {gain.p:.2g}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("tutorial", "mirror", "postgresql"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    sets = arguments.mirror / "postgresql"
    programs = [*arguments.postgresql.glob("bin/*"), *arguments.postgresql.glob("lib/*.so")]
    if not programs:
        parser.error(f"{arguments.postgresql} has no programs in bin/")
    held_out = [*stored_lines(sets / "dev.en"), *stored_lines(sets / "test.en")]
    write_lines(arguments.tutorial / "sources.en", messages_in(programs, held_out))
    with tempfile.TemporaryDirectory() as scratch:
        compare(dict(exported(arguments.tutorial, Path(scratch))), sets / "test", arguments.rounds)


if __name__ == "__main__":
    main()

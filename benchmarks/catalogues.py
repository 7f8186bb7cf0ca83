"""Real catalogues, emptied and translated again: python -m benchmarks.catalogues [--export EXPORT]

They are those of Debian's git, coreutils, gnupg-l10n and libgtk-3-common. gettext's programs and
polib make the inputs and judge the outputs, so that no code of mtadapt judges itself.
"""

import argparse
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, product
from pathlib import Path
from typing import Any, NamedTuple

import polib

from benchmarks.measuring import run
from mtadapt.corpora.formats.saved_pairs import SavedPair
from mtadapt.translator.markup.inline import Passage
from mtadapt.translator.memory import Memory
from mtadapt.translator.memory_parts import Part
from tests.stand_in_models import hostile, stand_in

LOCALES = Path("/usr/share/locale")
DOMAINS = ("git", "coreutils", "gnupg2", "gtk30", "gtk30-properties")
LANGS = ("fr", "de")
_FIELD = re.compile(r'^(msgctxt|msgid|msgid_plural) ((?:".*"\n)+)', re.MULTILINE)
_CALLS = {
    ("msgid",): "gettext({})",
    ("msgctxt", "msgid"): "pgettext({}, {})",
    ("msgid", "msgid_plural"): "ngettext({}, {}, n)",
    ("msgctxt", "msgid", "msgid_plural"): "npgettext({}, {}, {}, n)",
}
_DIRECTIVE = re.compile(
    r"%(?:%|(?:\d+\$)?([-+ #0']*[\d*]*(?:\.[\d*]+)?(?:hh|ll|[hlLjzt])?(?:[a-zA-Z]|<\w+>)))"
)
_ACCESS_KEY = re.compile(r"_[^\W_]")


class Case(NamedTuple):
    name: str
    lang: str
    saved: Path
    emptied: Path


def prepared(compiled: Path, lang: str, scratch: Path) -> Case:
    """A compiled catalogue has lost its format flags, which xgettext tells again."""
    name = f"{compiled.stem}.{lang}"
    saved, emptied, template = (scratch / f"{name}.{end}" for end in ("po", "empty.po", "pot"))
    saved.write_bytes(_gettext("msgunfmt", compiled.read_bytes()))
    calls = []
    for entry in _gettext("msgconv", saved.read_bytes(), "-t", "UTF-8").decode().split("\n\n")[1:]:
        keywords, strings = zip(*_FIELD.findall(entry), strict=True)
        calls.append(_CALLS[keywords].format(*strings))
    source = ";\n".join(calls).encode()
    template.write_bytes(_gettext("xgettext", source, "-LC", "--from-code=UTF-8", "--no-location"))
    header = saved.read_bytes().partition(b"\n\n")[0] + b"\n"
    emptied.write_bytes(_gettext("msgmerge", header, "--quiet", after=[template]))
    return Case(name, lang, saved, emptied)


def from_itself(case: Case) -> bool:
    """Tell whether each message comes back from its own catalogue as it was, without the model."""
    translator = stand_in(langs=("en", case.lang), memories=[case.saved])
    written = translator.translate_document(case.emptied.read_bytes(), case.emptied.name).content
    expected, found = _compiled(case.saved.read_bytes()), _compiled(written)
    calls = len(translator.engine.asked)
    same = len(expected & found)
    print(f"{case.name}: {same} of {len(expected)} messages as saved, {calls} calls to the model")
    return expected == found and not calls


def by_a_hostile_model(case: Case, seed: int = 1) -> bool:
    """Tell whether the file is valid, and has a comment at each loss."""
    translator = stand_in(hostile(seed), ("en", case.lang))
    written = translator.translate_document(case.emptied.read_bytes(), case.emptied.name).content
    command = ["msgfmt", "--check", "--use-fuzzy", "--output-file=/dev/null", "-"]
    checked = subprocess.run(command, input=written, capture_output=True, check=False)
    entries = polib.pofile(_gettext("msgconv", written, "-t", "UTF-8", "--no-wrap").decode())
    counts: Counter[str] = Counter()
    for entry in entries:
        verdict = verdict_on(entry, has_keys=case.name.startswith("gtk30."))
        counts[verdict] += 1
        if verdict == "lost in silence":
            print(f"  {entry.msgid!r} became {entry.msgstr or entry.msgstr_plural!r}")
    summary = ", ".join(f"{count} {verdict}" for verdict, count in sorted(counts.items()))
    print(f"{case.name}: msgfmt -c {'fails' if checked.returncode else 'passes'}; {summary}")
    if checked.returncode:
        print(checked.stderr.decode(errors="replace")[-2000:])
    return not checked.returncode and not counts["lost in silence"]


def verdict_on(entry: Any, has_keys: bool) -> str:
    translations = list(entry.msgstr_plural.values()) or [entry.msgstr]
    is_flagged = "mtadapt: to check:" in entry.tcomment
    if not any(translations):
        return "left untranslated and flagged" if is_flagged else "lost in silence"
    for source, translation in zip((entry.msgid, entry.msgid_plural), translations, strict=False):
        lacks_directive = "c-format" in entry.flags and _directives(source) - _directives(
            translation
        )
        lacks_key = has_keys and _ACCESS_KEY.search(source) and not _ACCESS_KEY.search(translation)
        if lacks_directive or lacks_key:
            return "lost and flagged" if is_flagged else "lost in silence"
    return "with every placeholder and key"


def by_the_command(case: Case, export: Path) -> None:
    output = case.emptied.with_suffix(".out.po")
    command = ("translate", export.resolve(), case.emptied, "--memory", case.saved, "-o", output)
    timed = run(sys.executable, "-m", "mtadapt", *command, "--threads", 1)
    print(
        f"{case.name}: the command takes {timed.seconds:.1f} s ({timed.cpu_seconds:.1f} s of CPU)"
    )


def nearest_matches(case: Case, pairs: int) -> None:
    """In a memory of the other installed catalogues."""
    saved = list(islice(_installed_pairs(but=case.name.partition(".")[0]), pairs))
    passages = [Passage([entry.msgid], "") for entry in polib.pofile(str(case.emptied))]
    start = time.process_time()
    memory = Memory([Part(saved, Path())])
    memory.nearest(passages[:1])
    indexed = time.process_time()
    memory.nearest(passages)
    each = 1000 * (time.process_time() - indexed) / len(passages)
    print(
        f"{len(saved):,} pairs are indexed in {indexed - start:.1f} s of CPU, and each of "
        f"{case.name}'s {len(passages):,} messages gets its nearest in {each:.2f} ms"
    )


def _installed_pairs(but: str) -> Iterator[SavedPair]:
    for lang in LANGS:
        for path in sorted(LOCALES.glob(f"{lang}/LC_MESSAGES/*.mo")):
            if path.stem != but and not path.stem.startswith("iso_"):
                yield from (
                    SavedPair(e.msgid, e.msgstr) for e in polib.mofile(str(path)) if e.msgstr
                )


def _directives(text: str) -> Counter[str]:
    return Counter(filter(None, _DIRECTIVE.findall(text)))


def _compiled(catalogue: bytes) -> set[bytes]:
    """Each message, as a program would find it."""
    spelt = _gettext("msgunfmt", _gettext("msgfmt", catalogue, "--use-fuzzy"))
    return set(spelt.strip().split(b"\n\n")[1:])


def _gettext(program: str, content: bytes, *options: str, after: Sequence[Path] = ()) -> bytes:
    command = [program, *options, "-o", "-", "-", *map(str, after)]
    return subprocess.run(command, input=content, capture_output=True, check=True).stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--export", type=Path, help="from English to French, to time the command")
    parser.add_argument("--only", choices=["memory", "hostile", "nearest"])
    parser.add_argument("--domains", nargs="+", default=DOMAINS)
    arguments, verdicts = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as scratch:
        for domain, lang in product(arguments.domains, LANGS):
            compiled = LOCALES / lang / "LC_MESSAGES" / f"{domain}.mo"
            if not compiled.exists():
                sys.exit(f"There is no {compiled}. Install its package, with its translations.")
            case = prepared(compiled, lang, Path(scratch))
            if arguments.only in (None, "memory"):
                verdicts.append(from_itself(case))
                if arguments.export and case.name == "git.fr":
                    by_the_command(case, arguments.export)
            if arguments.only in (None, "hostile"):
                verdicts.append(by_a_hostile_model(case))
            if arguments.only in (None, "nearest") and case.name == "git.fr":
                nearest_matches(case, 100_000)
    sys.exit(not all(verdicts))


if __name__ == "__main__":
    main()

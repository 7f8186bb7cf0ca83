"""How well tags and terms come through t5-small: python -m benchmarks.documents EXPORT MIRROR"""

import argparse
import html
import re
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import sacrebleu
from lxml import etree
from sacremoses import MosesDetokenizer

import mtadapt
from mtadapt.formats.xml import Element
from mtadapt.translator.terms.glossary import Term, uses

_TERM = re.compile(r'<term [^>]*src="([^"]*)" tgt="([^"]*)">')


def tags(export: Path, mirror: Path, lines: int | None) -> None:
    """On EUR-Lex's dev-glossary, where a `<g>` marks the same term on both sides."""
    sources, references = (
        (mirror / f"eurlex/data/dev-glossary.{lang}").read_text().splitlines()[:lines]
        for lang in ("en", "fr")
    )
    units = "".join(
        f'<trans-unit id="{number}"><source>{line}</source></trans-unit>'
        for number, line in enumerate(sources)
    )
    xliff = f'<xliff version="1.2"><file source-language="en"><body>{units}</body></file></xliff>'
    translator, start = mtadapt.load(export), time.monotonic()
    translated = etree.fromstring(translator.translate_document(xliff.encode(), "a.xlf").content)
    middle = time.monotonic()
    bare = translator.translate("\n".join(map(_text, translated.iter("source")))).split("\n")
    print(f"{middle - start:.0f} s with tags, {time.monotonic() - middle:.0f} s without")
    gold = [etree.fromstring(f"<a>{line}</a>") for line in references]
    whole = exact = judged = 0
    # A unit that is left untranslated has no target.
    nothing = etree.Element("target")
    targets = [next(unit.iter("target"), nothing) for unit in translated.iter("trans-unit")]
    for source, target, reference in zip(translated.iter("source"), targets, gold, strict=True):
        whole += sorted(_ids(source)) == sorted(_ids(target))
        held = dict(zip(_ids(target), map(_text, target.iter("g")), strict=True))
        for name, term in zip(_ids(reference), map(_text, reference.iter("g")), strict=True):
            if len(re.findall(rf"(?<!\w){re.escape(term)}(?!\w)", _text(target))) == 1:
                judged, exact = judged + 1, exact + (held.get(name) == term)
    print(f"{whole} of {len(gold)} segments keep their tags")
    print(f"{exact} of {judged} spans hold exactly the term ({exact / max(judged, 1):.1%})")
    for name, outputs in (("with tags", map(_text, targets)), ("bare", bare)):
        print(f"BLEU {name}: {_bleu(list(outputs), list(map(_text, gold))):.2f}")


def terms(export: Path, mirror: Path, lines: int | None) -> None:
    """On WMT21's terminology set. The glossary has each marked term, with the forms it allows."""
    marked, references = (
        re.findall(r"<seg [^>]*>(.*?)</seg>", path.read_text())[:lines]
        for path in sorted((mirror / "wmt21-terminology/data").glob("dev.en-fr.*.sgm"))
    )
    wanted = [
        [
            Term(_plain(source, "en"), tuple(_plain(form, "fr") for form in forms.split("|")))
            for source, forms in _TERM.findall(line)
        ]
        for line in marked
    ]
    allowed: dict[str, dict[str, None]] = defaultdict(dict)
    for term in (term for terms_of_line in wanted for term in terms_of_line):
        allowed[term.source.lower()] |= dict.fromkeys(term.forms)
    text = "\n".join(_plain(line, "en") for line in marked)
    with tempfile.TemporaryDirectory() as scratch:
        rows = (f"{source}\t{'|'.join(forms)}\n" for source, forms in allowed.items())
        path = Path(scratch, "terms.tsv")
        path.write_text("".join(["en\tfr\n", *rows]))
        for glossary in (None, path):
            start = time.monotonic()
            outputs = mtadapt.load(export, glossary=glossary).translate(text, "lines").split("\n")
            used = sum(
                min(terms_of_line.count(term), len(list(uses(term, output))))
                for terms_of_line, output in zip(wanted, outputs, strict=True)
                for term in set(terms_of_line)
            )
            total = sum(map(len, wanted))
            bleu = _bleu(outputs, [_plain(reference, "fr") for reference in references])
            print(
                f"{'with' if glossary else 'without'} the glossary of {len(allowed)}: {used} of "
                f"{total} terms ({used / total:.1%}), "
                f"BLEU {bleu:.2f}, "
                f"{time.monotonic() - start:.0f} s",
                flush=True,
            )


def _plain(tokenised: str, lang: str) -> str:
    tokens = html.unescape(re.sub(r"</?term[^>]*>", "", tokenised)).split()
    return re.sub(r"(?<=\w') (?=\w)", "", MosesDetokenizer(lang).detokenize(tokens))


def _text(element: Element) -> str:
    return "".join(map(str, element.itertext()))


def _ids(element: Element) -> list[str]:
    return [span.get("id", "") for span in element.iter("g")]


def _bleu(outputs: list[str], references: list[str]) -> float:
    return float(sacrebleu.corpus_bleu(outputs, [references]).score)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("export", type=Path)
    parser.add_argument("mirror", type=Path)
    parser.add_argument("--only", choices=["tags", "terms"])
    parser.add_argument("--lines", type=int)
    arguments = parser.parse_args()
    for measure in (test for test in (tags, terms) if arguments.only in (None, test.__name__)):
        measure(arguments.export, arguments.mirror, arguments.lines)

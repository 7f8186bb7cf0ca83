"""The checks find what a faulty writer or model would leave, and raise no false alarm."""

import io
import random
import re
import subprocess
import zipfile

import docx
import pytest

from mtadapt.documents.checks.files import Versions, breaches_in
from mtadapt.documents.checks.format_strings import format_fault
from mtadapt.documents.checks.segments import findings_in
from mtadapt.documents.formats import names
from mtadapt.errors import UserError
from mtadapt.models.search import Hypothesis
from mtadapt.translator.flags import faults_of
from mtadapt.translator.markup.inline import Code, Passage, Role
from prerequisites import needs_gettext
from stand_in_models import stand_in

PRINTF = ["%s", "%d", "%u", "%f", "%ld", "%-10s", "%.*s", "%%", "%1$s", "%2$s", "%1$d", "%2$d"]
DIRECTIVES = {
    **dict.fromkeys(("objc", "awk", "lua", "elisp", "librep", "tcl", "perl", "php"), PRINTF),
    **dict.fromkeys(("javascript", "java-printf", "object-pascal", "gcc-internal"), PRINTF),
    **dict.fromkeys(("qt", "kde", "smalltalk", "ycp"), ("%1", "%2", "%3", "%L1")),
    **dict.fromkeys(("lisp", "scheme"), ("~A", "~D", "~%")),
    "c": [*PRINTF, "%<PRIu64>", "%zu", "%m", "%1$*2$d"],
    "python": [*PRINTF[:8], "%(a)s", "%(b)d"],
    "ruby": [*PRINTF, "%{a}", "%<b>d"],
    "boost": [*PRINTF, "%1%", "%2%"],
    "python-brace": ["{a}", "{0}", "{a.b}", "{a:>4}", "{{", "}}"],
    "perl-brace": ["{a}", "{b}"],
    "java": ["{0}", "{1}", "{0,number}", "''", "'{'"],
    "csharp": ["{0}", "{1:N}", "{{", "}}"],
    "sh": ["$a", "${b}"],
    "qt-plural": ["%n"],
}


def mangled(chance, directives):
    source = chance.choices(directives, k=chance.randint(0, 3))
    translation = [directive for directive in source if chance.random() < 0.85]
    if chance.random() < 0.3:
        chance.shuffle(translation)
    if chance.random() < 0.4:
        translation.append(chance.choice([*directives, *"%${}'~", "% d", "%y"]))
    return " w ".join(["w", *source]), " v ".join(["v", *translation])


@needs_gettext
@pytest.mark.parametrize("language", DIRECTIVES)
def test_no_format_string_passes_that_msgfmt_refuses(language):
    chance = random.Random(language)
    pairs = [mangled(chance, DIRECTIVES[language]) for _ in range(300)]
    rows = ['msgid "" msgstr "Plural-Forms: nplurals=2; plural=n!=1;\\n"']
    for number, (source, text) in enumerate(pairs):
        plural = f'msgid_plural "{source}" msgstr[0] "{text}" msgstr[1] "{source}"'
        sides = plural if number % 2 else f'msgstr "{text}"'
        rows += [f"#, {language}-format", f'msgctxt "{number}" msgid "{source}" {sides}']
    command = ["msgfmt", "-c", "-o", "/dev/null", "-"]
    run = subprocess.run(
        command, input="\n".join(rows), capture_output=True, text=True, check=False
    )
    said = run.stderr
    refused = {(int(n) - 3) // 2 for n in re.findall(r"^<stdin>:(\d+):", said, re.MULTILINE)} - {-1}
    found = {n for n, pair in enumerate(pairs) if format_fault(language, *pair, bool(n % 2))}
    assert refused and refused <= found
    assert not any(format_fault(language, source, source) for source, _ in pairs)


ICU = "{n, plural, =0 {No dog} one {# dog} other {# dogs of {owner}}}"


@pytest.mark.parametrize(
    ("flag", "source", "translation", "verdict"),
    [
        ("c-format", "Give %s to %d", "À %2$d, donner %1$s", None),
        ("c-format", "%-10s has %i", "%-14s a %'d", None),
        ("c-format", "Give %s to %d", "À %d, donner %s", "breaks"),
        ("c-format", "Five per cent", "5 % de", "breaks"),
        ("no-c-format", "%d/%m", "%e %b", None),
        ("", "Give %s to %s", "À %2$s, donner %1$s", None),
        ("", "50%sure", "sûr à 50 %", None),
        ("", "Open %s", "Ouvrir", "flagged"),
        ("", "Done\n", "Fini", "breaks"),
        ("", "\nDone", "Fini", "breaks"),
        ("", "Done", "…", "breaks"),
        ("", ICU, ICU.replace("one {", "few {# psa} one {"), None),
        ("", ICU, ICU.replace("of {", "d'{"), "breaks"),
        ("", ICU, ICU.replace("other", "autre"), "breaks"),
        ("", ICU, ICU.replace("=0 {No dog} ", ""), "breaks"),
        ("", ICU, ICU[:-1], "breaks"),
        ("", "<b>A</b> <i>b</i>", "<i>B</i> <b>a</b>", None),
        ("", "<b>A</b> <i>b</i>", "<b>A <i></b>b</i>", "breaks"),
        ("", "<b>A</b> dog", "Un chien", "breaks"),
        ("", "<b>A</b> and b", "<b>A</b> & b", "breaks"),
        ("", "git add <file>", "git add <fichier>", None),
        ("", "Pre_ferences", "_Préférences", None),
        ("", "_Open", "開く(_O)", None),
        ("", "Save &as", "Enregistrer sous", "flagged"),
        ("", "_Open it", "_Ouvrir _le", "flagged"),
        ("", "Give a file_name", "Donnez un nom", None),
        ("", "Fish &amp; chips", "Poisson et frites", None),
    ],
)
def test_a_message_is_judged_by_its_syntax(flag, source, translation, verdict):
    passage = Passage([source], "line 1", "", syntax=frozenset({flag}))
    findings = findings_in(passage, [translation])
    found = "breaks" if any(finding.breaks for finding in findings) else findings and "flagged"
    assert (found or None) == verdict


def test_codes_must_all_come_back_nested():
    bold, italic = ([Code(role, name=n) for role in (Role.OPENS, Role.CLOSES)] for n in "bi")
    passage = Passage([bold[0], "A", bold[1], italic[0], "b", italic[1]], "line 1")
    assert not findings_in(passage, [italic[0], "B", italic[1], bold[0], "a", bold[1]])
    assert findings_in(passage, [bold[0], italic[0], "B", bold[1], italic[1]])[0].breaks
    assert findings_in(passage, [bold[0], "B", bold[1]])[0].breaks


def test_the_digits_of_a_placeholder_are_no_number():
    assert not list(faults_of("Give %s to %-8s {0}", "À %2$-12s, donner %1$s {0}", ("en", "fr")))
    assert next(faults_of("%s has 2", "%1$s a 3", ("en", "fr"))).detail == "2 became 3"


PO = '#: a.c:1\nmsgid "A"\nmsgstr "Un\\033"\n\n#, c-format\nmsgid "%d dogs"\nmsgstr ""\n'
XLIFF = (
    '<xliff><file original="a"><trans-unit id="1"><source>A</source><target>Un</target>'
    '</trans-unit><trans-unit id="2"><source>A <x id="1"/></source><note>Hm</note></trans-unit>'
    '<trans-unit id="3" translate="no"><source>B</source></trans-unit></file></xliff>'
)
PAGE = '<p>A <a href="/a">dog</a></p>\n<ul><li>A cat</li></ul>\n<script>run("now")</script>'
MARKDOWN = "# A dog\n\nA `cat` in [a house](a.md)\n\n```\nthe code\n```\n"
SRT = "1\n00:00:01,000 --> 00:00:02,000\nA <i>dog</i>\n\n2\n00:00:03,000 --> 00:00:04,000\nA cat\n"


@pytest.mark.parametrize(
    ("format_", "before", "old", "new", "place"),
    [
        ("po", PO, 'msgstr ""', 'msgstr "%d chiens"', None),
        ("po", PO, 'msgstr ""', 'msgstr "%%d chiens"', "line 6"),
        ("po", PO, 'msgstr ""', 'msgstr "%d chiens\\n"', "line 6"),
        ("po", PO, "\\033", "\\\\033", "line 2"),
        ("po", PO, "a.c:1", "b.c:1", "line 2"),
        ("po", PO, "#, c-format", "#, fuzzy", "line 6"),
        ("po", PO, 'msgstr ""', 'msgstr "a"b"', ""),
        ("xliff", XLIFF, "<note>", '<target><x id="1"/> Un</target><note>', None),
        ("xliff", XLIFF, "<note>", "<target>Un</target><note>", "unit 2"),
        ("xliff", XLIFF, "<note>Hm</note>", "", "unit 2"),
        ("xliff", XLIFF, ">Un<", ">Une<", "unit 1"),
        ("xliff", XLIFF, "B</source>", "B</source><target>C</target>", "unit 3"),
        ("xliff", XLIFF, 'original="a"', "", ""),
        ("xliff", XLIFF, "Hm", "<", ""),
        ("html", PAGE, 'A <a href="/a">dog</a>', '<a href="/a" lang="fr">Un</a> chien', None),
        ("html", PAGE, "/a", "/un", "line 1"),
        ("html", PAGE, "A cat", "Un <p>chat", "line 2"),
        ("html", PAGE, "now", "ici", "line 3"),
        ("markdown", MARKDOWN, "A `cat` in", "Un *beau* `cat` dans", None),
        ("markdown", MARKDOWN, "A `cat`", "1. `cat`", "line 3"),
        ("markdown", MARKDOWN, "](", "] (", "line 3"),
        ("markdown", MARKDOWN, "the code", "le code", "line 6"),
        ("srt", SRT, "A <i>dog</i>", "<i>Un</i>\nchien", None),
        ("srt", SRT, "A cat", "Un\n\nchat", "line 7"),
        ("srt", SRT, "</i>", "", "line 3"),
        ("srt", SRT, "A cat", "", "line 7"),
    ],
)
def test_a_file_may_differ_only_in_its_translations(format_, before, old, new, place):
    assert old in before
    breaches = breaches_in(format_, Versions(before.encode(), before.replace(old, new).encode()))
    assert bool(breaches) == (place is not None)
    assert not place or place in breaches[0].places


def test_a_word_file_may_differ_only_in_its_text():
    document, file = docx.Document(), io.BytesIO()
    document.add_paragraph("A dog")
    document.add_paragraph("A\tcat")
    document.save(file)

    def breaches(old, new):
        changed = io.BytesIO()
        with zipfile.ZipFile(file) as before, zipfile.ZipFile(changed, "w") as after:
            for name in before.namelist():
                after.writestr(name, before.read(name).replace(old, new))
        return breaches_in("docx", Versions(file.getvalue(), changed.getvalue()))

    assert not breaches(b"A dog", b"Un</w:t></w:r><w:r><w:t> chien")
    assert [breach.places for breach in breaches(b"<w:tab/>", b"")] == [["paragraph 2"]]
    assert [breach.places for breach in breaches(b"A dog", b"")] == [["paragraph 1"]]
    assert "well-formed" in breaches(b"A dog", b"A & B")[0].problem


def spoil_the_writer(monkeypatch, old, new):
    writer_of = names.translator_of
    monkeypatch.setattr(
        names, "translator_of", lambda name: lambda *a: writer_of(name)(*a).replace(old, new)
    )


def test_a_segment_that_breaks_its_file_is_left_out_and_the_rest_is_delivered(monkeypatch):
    spoil_the_writer(monkeypatch, b"CAT", b"<hr>")
    translator = stand_in(str.upper)
    result = translator.translate_document(b"<p>A <b>dog</b></p>\n<p>A cat</p>", "a.html")
    assert result.content == b"<p>A <b>DOG</b></p>\n<p>A cat</p>"
    assert (result.rows[0].place, result.rows[0].outcome.origin) == ("line 2", "untranslated")
    assert "untranslated" in [flag.kind for flag in result.flags if flag.place == "line 2"]
    assert translator.engine.asked == ["A dog", "A cat"]


def test_a_file_that_cannot_be_mended_is_refused_with_the_place(monkeypatch):
    spoil_the_writer(monkeypatch, b"Un", b"Une")
    with pytest.raises(UserError, match=r"a\.po, line 1: the translation that was there"):
        stand_in().translate_document(PO.encode(), "a.po")


def test_a_translation_that_the_charset_cannot_hold_is_flagged():
    header = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=ISO-8859-1\\n"\n\n'
    catalogue = f'{header}# Déjà\nmsgid "Cat"\nmsgstr ""\n'.encode("latin-1")
    result = stand_in(lambda _: "Un 猫").translate_document(catalogue, "a.po")
    (flag,) = result.flags
    assert flag.kind == "untranslated" and "msgconv" in flag.detail
    assert result.content.endswith(b'msgid "Cat"\nmsgstr ""\n')


def test_a_changed_number_is_mended_by_another_hypothesis(monkeypatch):
    translator = stand_in()
    found = translator.engine.framing.encode(["Prenez 13 cachets.", "Prenez 12 cachets."], 1)
    hypotheses = [Hypothesis(ids, -1.0, is_finished=True) for ids in found]
    monkeypatch.setattr(translator.engine, "search", lambda asked, _: [hypotheses] * len(asked))
    assert translator.translate("Take 12 pills.") == "Prenez 12 cachets."
    (flag,) = translator.translate_document(b"Take 14 pills.").flags
    assert (flag.kind, flag.detail) == ("number", "14 became 13")


def test_a_segment_that_fails_is_tried_without_its_prime(tmp_path):
    memory = tmp_path / "memory.tsv"
    memory.write_text("Take 10 of the red pills daily.\tPrenez 10 cachets rouges par jour.\n")

    def model(_):
        return translator.engine.prefixes[-1] or "Prenez 12 cachets rouges par jour."

    translator = stand_in(model, memories=[memory], is_primed=True)
    (row,) = translator.translate_document(b"Take 12 of the red pills daily.").rows
    assert (row.outcome.text, row.outcome.origin) == ("Prenez 12 cachets rouges par jour.", "model")
    assert not row.outcome.flags and len(translator.engine.asked) == 2


def test_a_persons_translation_is_flagged_but_never_changed(tmp_path):
    message = '#, c-format\nmsgid "Give %s to %s"\nmsgstr "{}"\n\n'
    message += '#, c-format\nmsgid "%d dogs"\nmsgstr "{}"\n'
    (tmp_path / "memory.po").write_text(message.format("À %2$s, donner %1$s", "%s chiens"))
    translator = stand_in(memories=[tmp_path / "memory.po"])
    result = translator.translate_document(message.format("", "").encode(), "a.po")
    assert "À %2$s, donner %1$s".encode() in result.content and b'"%s chiens"' in result.content
    assert [flag.detail for flag in result.flags] == ["%s stands in the place of %d"]
    assert [row.source for row in result.rows] == ["%d dogs", "Give %s to %s"]
    assert "model" not in vars(translator)


@pytest.mark.parametrize("nothing", ["", "..."])
def test_plain_text_never_gets_its_source_for_a_translation_that_says_nothing(nothing):
    result = stand_in(lambda _: nothing).translate_document(b"Feed the dog")
    assert result.content == nothing.encode()
    assert [flag.kind for flag in result.flags].count("empty") == 1


def test_equal_sentences_are_searched_for_once():
    translator = stand_in(str.upper)
    assert translator.translate("A dog\nA cat\nA dog") == "A DOG\nA CAT\nA DOG"
    assert translator.engine.asked == ["A dog", "A cat"]

"""What a gettext catalogue gets, and that all that it held stays."""

import random
import re
import shutil
import subprocess

import polib
import pytest

from mtadapt.documents.formats import po
from mtadapt.documents.formats.names import Document, Options
from mtadapt.documents.outcomes import Outcome
from mtadapt.errors import UserError
from mtadapt.formats.po import Catalogue
from mtadapt.translator.flags import Flag
from mtadapt.translator.origins import Match
from prerequisites import require
from stand_in_models import stand_in


def written(content, answers=None, lang="fr", fuzzy=False):
    """Give the file and what was skipped, by a translator that copies what `answers` lacks."""

    def translate(passages):
        return [(answers or {}).get(p.pieces[0], Outcome(p.pieces)) for p in passages]

    document = Document(content, "a.po", ("en", lang), Options(fuzzy))
    return po.translate(document, translate), document.skipped


def filled(text, lang="fr", answers=None):
    return polib.pofile(written(text.encode(), answers, lang)[0].decode())


def by_gettext(program, content, *options):
    require(shutil.which(program), "gettext")
    command = [program, *options, "--output-file=-", "-"]
    return subprocess.run(command, input=content, capture_output=True, check=True).stdout


def plural(singular="One new file", many="%d new files"):
    return f'#, c-format\nmsgid "{singular}"\nmsgid_plural "{many}"\nmsgstr[0] ""\nmsgstr[1] ""\n'


def test_a_placeholder_that_only_the_plural_has_is_not_escaped():
    (entry,) = filled(plural(), "de")
    assert entry.msgstr_plural == {0: "One new file", 1: "%d new files"}


def header(**fields):
    lines = "".join(f'"{name.replace("_", "-")}: {value}\\n"\n' for name, value in fields.items())
    return f'msgid ""\nmsgstr ""\n{lines}\n'


@pytest.mark.parametrize(
    "start",
    [
        "",
        header(Plural_Forms="nplurals=INTEGER; plural=EXPRESSION;"),
        header(Plural_Forms="nplurals=2; plural=(n != 1);"),
    ],
)
@pytest.mark.parametrize(
    ("lang", "rule"),
    [
        ("fr", "nplurals=2; plural=(n > 1);"),
        ("es", "nplurals=2; plural=(n != 1);"),
        ("pt_PT", "nplurals=2; plural=(n != 1);"),
        ("zh_TW", "nplurals=1; plural=0;"),
    ],
)
def test_a_template_gets_the_rule_that_gettext_gives_its_language(start, lang, rule):
    assert filled(start + plural(), lang).metadata["Plural-Forms"] == rule


@pytest.mark.parametrize(
    ("lang", "singular", "forms"),
    [
        ("fr", "One new file", ["%d new file", "%d new files"]),
        ("fr", "Just the one file", ["Just the one file", "%d new files"]),
        ("pl", "One new file", ["One new file", "%d new files", "%d new files"]),
        ("ru", "One new file", ["%d new file", "%d new files", "%d new files"]),
        ("ru", "Just the one file", ["%d new files"] * 3),
        ("ja", "One new file", ["%d new files"]),
        ("ar", "One new file", ["%d new files", "One new file", *["%d new files"] * 4]),
    ],
)
def test_each_form_gets_the_source_for_its_counts(lang, singular, forms):
    (entry,) = filled(plural(singular), lang)
    assert list(entry.msgstr_plural.values()) == forms


def test_a_catalogue_keeps_its_rule():
    rule = "nplurals=2; plural=n < 2 ? 1 : 0;"
    catalogue = filled(header(Language="fr", Plural_Forms=rule) + plural())
    assert catalogue.metadata["Plural-Forms"] == rule
    assert catalogue[0].msgstr_plural == {0: "%d new files", 1: "%d new file"}


@pytest.mark.parametrize("rule", ["two", "nplurals=2; plural=n;", "nplurals=2; plural=n >;"])
def test_a_broken_rule_is_refused(rule):
    with pytest.raises(UserError, match=r"a\.po has no valid plural rule"):
        filled(header(Language="fr", Plural_Forms=rule) + plural())


HELD = r"""# The gardeners' catalogue
msgid ""
msgstr ""
"Language: fr\n"
"Content-Type: text/plain; "
"charset={}\n"

#: b.c:2 a.c:1
#,c-format ,  no-wrap
msgid   "\033[1mFrost\x41\a" "\t%s"
msgstr "\033[1mGelée\a" "\
 %s"


#, fuzzy
#~| msgid "Older"
#~ msgid "Old"
#~ msgstr "Vieux"
{}
msgid "Hoe" msgstr "Houe" # at the end"""
DUE = '# Ana\n#. A tool\n#, c-format\nmsgid "Rake \\033"\nmsgstr ""\n'
DONE = (
    "# Ana\n# Machine translation by mtadapt\n# mtadapt: confidence 100% (source *)\n"
    '#. A tool\n#, fuzzy, c-format\nmsgid "Rake \\033"\nmsgstr "Râteau \\033"\n'
)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("charset", ["UTF-8", "ISO-8859-1"])
def test_only_the_new_entry_differs(charset, line_end):
    before, after = (
        HELD.format(charset, entry).replace("\n", line_end).encode(charset) for entry in (DUE, DONE)
    )
    result, skipped = written(before, {"Rake \033": Outcome(["Râteau \033"])})
    assert re.sub(rb"source \w{8}", b"source *", result) == after
    assert skipped == {"already translated": 2, "obsolete": 1}


@pytest.mark.parametrize("seed", range(5))
def test_any_text_is_read_and_written_as_gettext_has_it(seed):
    chance = random.Random(seed)
    signs = [*'ab  "\\\n\t\r\a\f\033#7é猫\u2028\x85', "word " * 9]
    texts = [f"{n} {''.join(chance.choices(signs, k=20))}." for n in range(40)]
    answers = {str(n): Outcome([text]) for n, text in enumerate(texts)}
    result, _ = written("".join(f'msgid "{n}"\nmsgstr ""\n\n' for n in answers).encode(), answers)
    assert all(text.encode() + b"\0" in by_gettext("msgfmt", result, "-f") for text in texts[:3])
    for respelt in (result, by_gettext("msgcat", result, "--escape", "--width=30")):
        assert [entry.translations[0] for entry in Catalogue(respelt, "a").messages] == texts


def test_a_charset_that_lacks_a_character_alters_no_persons_translation():
    entries = "".join(f'msgid "{source}"\nmsgstr ""\n\n' for source in ("egg", "heart"))
    answers = {"egg": Outcome(["l’œuf"]), "heart": Outcome(["cœur"], "memory", True)}
    result, skipped = written(HELD.format("ISO-8859-1", entries).encode("latin-1"), answers)
    found = {entry.source: entry.translations for entry in Catalogue(result, "a").messages}
    assert (found["egg"], found["heart"]) == (["l'oeuf"], [""])
    assert any("ISO-8859-1 cannot hold" in reason for reason in skipped)

    in_ascii = header(Content_Type="text/plain; charset=ISO-8859-1") + entries
    catalogue = filled(in_ascii, "fr", answers)
    assert [entry.msgstr for entry in catalogue] == ["l’œuf", "cœur"]
    assert catalogue.metadata["Content-Type"].endswith("UTF-8")


def test_a_reviewer_is_told_what_to_check_once():
    flag = Flag("line 1", "number", "5 became 6", "", "")
    answers = {
        "Dig 5": Outcome(["Creusez 6"], "model", False, Match("Dig\n4", "Va", 50), 0.42, [flag]),
        "Hoe": Outcome(["Houe"], "memory", True, Match("Hoe", "Houe", 100)),
        "%d new files": Outcome(["%d new files"], "untranslated", flags=[flag]),
    }
    entries = 'msgid "Dig 5"\nmsgstr ""\n\nmsgid "Hoe"\nmsgstr ""\n\n' + plural()
    result, _ = written(entries.encode(), answers)
    doubtful, exact, left = polib.pofile(re.sub(r" \(source \w+\)", "", result.decode()))
    assert doubtful.tcomment.split("\n") == [
        "Machine translation by mtadapt",
        "mtadapt: confidence 42%",
        f"mtadapt: to check: {flag.reason}",
        'mtadapt: nearest match, 50%: "Dig\\n4" = "Va"',
    ]
    assert exact.tcomment == "From the translation memory\nmtadapt: exact match"
    assert flag.reason in left.tcomment and not left.fuzzy and not any(left.msgstr_plural.values())
    for fuzzy in (False, True):
        assert written(result, answers, fuzzy=fuzzy) == (result, {"awaiting review": 2})


CHANGED = b"""#, fuzzy
#| msgid "Water the "
#| "red roses"
msgid "Water the white roses"
msgstr "Arrosez les roses rouges"
"""


def test_a_changed_message_is_primed_by_its_old_translation_which_stays_in_sight():
    translator = stand_in(str.upper, is_primed=True)
    skipping = translator.translate_document(CHANGED, "a.po")
    assert skipping.content == CHANGED and "--fuzzy" in next(iter(skipping.skipped))

    first = translator.translate_document(CHANGED, "a.po", fuzzy=True).content
    (entry,) = polib.pofile(first.decode())
    assert translator.engine.prefixes[0] == "Arrosez les roses rouges"
    assert (entry.msgstr, entry.previous_msgid) == ("WATER THE WHITE ROSES", "Water the red roses")
    assert 'earlier translation: "Arrosez les roses rouges"' in entry.tcomment and entry.fuzzy

    edited = first.replace(b"WATER", b"Arrosez")
    assert translator.translate_document(edited, "a.po", fuzzy=True).content == edited
    merged = edited.replace(b'"Water the white', b'"Water the pink')
    again = translator.translate_document(merged, "a.po", fuzzy=True).content
    assert b"PINK" in again and again.count(b"Machine translation") == 1
    assert b'earlier translation: "Arrosez les roses rouges"' in again
    # The draft in between was no translation of the source that `#|` still has.
    assert b"nearest match" in first and b"nearest match" not in again


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b'msgid "a"\nmsgstr "b\n', "line 2: .* not closed"),
        (b'msgid "a"\nmsgstr "b"\n<<<<<<< HEAD\n', "line 3: .* no part of an entry"),
        (b'msgid "a"\n\nmsgid "b"\nmsgstr ""\n', "line 3: .* where msgstr is expected"),
        (b'msgid "a"\nmsgid_plural "b"\nmsgstr ""\n', r"line 3: .* where msgstr\[0\]"),
        (b'msgid "a"\nmsgstr ""\n\nmsgid "b"\n', "line 4: .* has no msgstr"),
        (b'msgid "a"\nmsgstr\n', "line 2: .* has no string"),
        (b'msgid "a"\nmsgstr "\xe9"\n', "line 2: this is not UTF-8"),
        (b'msgid "a"\nmsgstr "\\351"\n', "line 2: this is not UTF-8"),
        (header(Content_Type="text/plain; charset=UTF-16").encode(), "charset 'UTF-16'"),
    ],
)
def test_a_malformed_catalogue_is_refused_with_its_line(content, complaint):
    with pytest.raises(UserError, match=rf"a\.po.*{complaint}"):
        written(content)

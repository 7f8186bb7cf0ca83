"""What a gettext catalogue's format strings and plural forms get."""

import polib
import pytest

from mtadapt.documents.formats import po
from mtadapt.documents.formats.names import Document
from mtadapt.documents.outcomes import Outcome
from mtadapt.errors import UserError


def filled(text, lang="fr", answers=None):
    """By a translator that copies each source, or looks it up in `answers`."""

    def translate(passages):
        found = [(answers or {}).get(passage.pieces[0], passage.pieces) for passage in passages]
        return [each if isinstance(each, Outcome) else Outcome(each) for each in found]

    document = Document(text.encode(), "a.po", ("en", lang))
    return polib.pofile(po.translate(document, translate).decode())


def plural(singular="One new file", many="%d new files"):
    return f'#, c-format\nmsgid "{singular}"\nmsgid_plural "{many}"\nmsgstr[0] ""\nmsgstr[1] ""\n'


def test_a_placeholder_that_only_the_plural_has_is_not_escaped():
    (entry,) = filled(plural(), "de")
    assert entry.msgstr_plural == {0: "One new file", 1: "%d new files"}


@pytest.mark.parametrize(
    ("source", "translation", "written"),
    [
        ("Five per cent", "5 % de", "5 %% de"),
        ("%s: five per cent", "%s : 5 % de", "%s : 5 %% de"),
        ("%s has %d%%", "%2$d %% pour %1$s", "%2$d %% pour %1$s"),
        ("%<PRIu64> bytes", "%<PRIu64> octets", "%<PRIu64> octets"),
    ],
)
def test_only_a_percent_sign_that_is_text_is_doubled(source, translation, written):
    (entry,) = filled(f'#, c-format\nmsgid "{source}"\nmsgstr ""\n', "fr", {source: [translation]})
    assert entry.msgstr == written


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


def test_a_catalogue_keeps_its_rule_and_its_memorys_singular():
    rule = "nplurals=2; plural=n < 2 ? 1 : 0;"
    answers = {"One new file": Outcome(["%d nouveau fichier"], "memory")}
    catalogue = filled(header(Language="fr", Plural_Forms=rule) + plural(), "fr", answers)
    assert catalogue.metadata["Plural-Forms"] == rule
    assert catalogue[0].msgstr_plural == {0: "%d new files", 1: "%d nouveau fichier"}


@pytest.mark.parametrize("rule", ["two", "nplurals=2; plural=n;", "nplurals=2; plural=n >;"])
def test_a_broken_rule_is_refused(rule):
    with pytest.raises(UserError, match=r"a\.po has no valid plural rule"):
        filled(header(Language="fr", Plural_Forms=rule) + plural())

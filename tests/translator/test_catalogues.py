"""What a gettext catalogue's format strings and plural forms get."""

import polib
import pytest

from mtadapt.translator.formats import po
from mtadapt.translator.formats.names import Document


def filled(text, lang="fr", answers=None):
    """By a translator that copies each source, or looks it up in `answers`."""

    def translate(passages):
        return [(answers or {}).get(passage.pieces[0], passage.pieces) for passage in passages]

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

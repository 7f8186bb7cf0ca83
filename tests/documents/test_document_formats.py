"""Which files are refused, by their kind or their language."""

import pytest

from mtadapt.documents.formats import names
from mtadapt.errors import UserError
from stand_in_models import stand_in

PO = 'msgid ""\nmsgstr "Language: {}\\n"\n\nmsgid "A dog"\nmsgstr ""\n'
XLIFF = '<xliff><file source-language="en-US" target-language="{}"></file></xliff>'


def in_capitals(text, name, langs=("en", "fr")):
    return stand_in(str.upper, langs).translate_document(text.encode(), name).content.decode()


@pytest.mark.parametrize(
    ("name", "text", "target", "direction"),
    [
        ("a.po", PO.format("zh_TW"), "zh", "en-zh_TW"),
        ("a.po", PO.format("sr@latin"), "sr", "en-sr_Latn"),
        ("a.xlf", XLIFF.format("zh-CN"), "zh_TW", "en-zh_CN"),
        ("a.xlf", XLIFF.format("sr-Latn"), "sr", "en-sr_Latn"),
    ],
)
def test_a_file_for_the_other_script_is_refused(name, text, target, direction):
    with pytest.raises(UserError, match=f"{name} .* another script.*direction: {direction}"):
        in_capitals(text, name, ("en", target))


def test_a_file_for_the_same_script_is_taken_and_labelled_with_a_valid_tag():
    assert "A DOG" in in_capitals(PO.format("sr@latin"), "a.po", ("en", "sr_Latn"))
    assert '"zh-TW"' in in_capitals(XLIFF.format(""), "a.xlf", ("en_GB", "zh_TW"))
    assert '"zh-TW-t-en-t0-und"' in in_capitals("<html>A", "a.html", ("en", "zh_TW"))


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("doses.CSV", "Save the column"),
        ("en.yml", "yaml2po"),
        ("app.properties", "prop2po"),
        ("app.ts", "ts2po"),
        ("film.ass", "to .srt"),
        ("guide.mdx", "--format markdown"),
        ("install.sh", "xgettext"),
        ("site.css", "Convert it to one of"),
    ],
)
def test_a_file_that_is_not_prose_is_refused_with_the_way_to_convert_it(name, advice):
    with pytest.raises(UserError, match=f"{name}: .*{advice}.*--format text"):
        names.format_of(name)
    assert names.format_of(name, "text") == "text"


@pytest.mark.parametrize(
    "name", ["README", "a.txt", "test.en", "test.fra", "a.zh_TW", "notes.2024"]
)
def test_plain_text_goes_by_many_names(name):
    assert names.format_of(name) == "text"

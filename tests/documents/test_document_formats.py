"""What each format refuses, and what it keeps of a file's structure. No model is needed."""

import pytest

from mtadapt.documents.formats import names
from mtadapt.errors import UserError

PO = 'msgid ""\nmsgstr "Language: {}\\n"\n\nmsgid "A dog"\nmsgstr ""\n'
XLIFF = '<xliff><file source-language="en-US" target-language="{}"></file></xliff>'


def in_capitals(text, name, langs=("en", "fr")):
    def translate(passages):
        return [[p.upper() if isinstance(p, str) else p for p in each.pieces] for each in passages]

    document = names.Document(text.encode(), name, langs)
    return names.translator_of(names.format_of(name))(document, translate).decode()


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
        ("guide.mdx", "Convert it to one of"),
        ("main.py", "Convert it to one of"),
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


@pytest.mark.parametrize(
    "expected",
    [
        "BEFORE.\n::: warning\nDO NOT RUN.\n:::\nAFTER.\n",
        "::::tip[A TITLE]\n\n::: details MORE OF IT\n- ONE\n:::\n\n::::\n",
        '::: {.note title="kept"}\nTEXT.\n:::\n\n/// note | A TITLE\nTEXT.\n///\n',
        ":::{note}\n:class: small\nTEXT.\n:::\n:::{code-block} c\nreturn;\n:::\nAFTER.\n",
        '!!! note "A TITLE"\n    FIRST.\n\n    SECOND.\n\n        code\nAFTER.\n',
        '???+ tip inline end\n\n    === "A TAB"\n\n        TEXT.\n\n!!! note\n',
        "- ITEM\n\n    !!! note\n        TEXT.\n\n- NEXT\n\n> !!! note\n>     TEXT.\n",
        "```\n::: warning\ncode\n```\n\n    !!! note\n        code\n",
        "".join(f"{'  ' * depth}- ITEM\n" for depth in range(12)) + "\nAFTER.\n",
    ],
)
def test_markdown_blocks_keep_their_keywords_and_have_their_text_translated(expected):
    assert in_capitals(expected.lower(), "a.md") == expected


def test_markdown_that_nests_too_deeply_is_refused():
    with pytest.raises(UserError, match=r"a\.md, after line 1: blocks nest too deeply"):
        in_capitals("Text\n\n" + "> " * 120 + "deep", "a.md")

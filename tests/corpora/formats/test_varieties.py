"""A corpus holds one script of a language, and the region that was asked for."""

import pytest

from mtadapt.corpora.reading.running_text import sentences_of
from mtadapt.encoding.words.tokens import tokenise
from mtadapt.errors import UserError
from mtadapt.metrics.scores import signature
from projects import OFFLINE, texts


def tmx(*units):
    variant = '<tuv xml:lang="{}"><seg>{}</seg></tuv>'.format
    body = "".join(f"<tu>{''.join(variant(*side) for side in unit.items())}</tu>" for unit in units)
    return f"<tmx><header/><body>{body}</body></tmx>"


def xliff(*targets):
    files = "".join(
        f'<file source-language="en" target-language="{code}"><trans-unit><source>door</source>'
        f"<target>{text}</target></trans-unit></file>"
        for code, text in targets
    )
    return f"<xliff>{files}</xliff>"


CHINESE = tmx(
    {"en": "door", "zh-TW": "門", "zh-CN": "门"},
    {"en": "lamp", "zh-Hant": "燈"},
    {"en": "book", "zh": "书"},
)
FRENCH = tmx(
    {"en": "email", "fr-FR": "e-mail", "fr-CA": "courriel"},
    {"en": "car park", "fr-FR": "parking"},
    {"en": "door", "fr": "porte"},
)


@pytest.mark.parametrize(
    ("content", "lang", "targets", "left_out"),
    [
        (CHINESE, "zh", ["门", "书"], {"other_script": 2}),
        (CHINESE, "zh_TW", ["門", "燈"], {"other_script": 2}),
        (FRENCH, "fr_CA", ["courriel", "porte"], {"other_region": 2}),
        (FRENCH, "fr", ["e-mail", "parking", "porte"], {"other_region": 1}),
        (
            tmx({"en": "email", "fr": "e-mail", "fr-CA": "courriel"}),
            "fr_CA",
            ["courriel"],
            {"other_region": 1},
        ),
    ],
    ids=range(5),
)
def test_a_memory_gives_one_variety_and_counts_the_rest(read, content, lang, targets, left_out):
    pairs, counts = read({"m.tmx": content}, ["en", lang])
    assert ([target for _, target in pairs], counts) == (targets, left_out)


def test_two_scripts_can_be_the_two_sides(read):
    assert read({"m.tmx": CHINESE}, ["zh_CN", "zh_TW"])[0][0] == ("门", "門")


def test_an_xliffs_files_in_another_script_are_counted(read):
    content = xliff(("sr-Cyrl-RS", "врата"), ("sr-Latn-RS", "vrata"))
    assert read({"m.xlf": content}, ["en", "sr_Latn"]) == ([("door", "vrata")], {"other_script": 1})


WHOLLY_TRADITIONAL = {
    "m.tmx": tmx({"en": "door", "zh-TW": "門"}),
    "m.xlf": xliff(("zh-TW", "門")),
    "m.tsv": "en\tzh-TW\ndoor\t門\n",
    "m.csv": "Chinese (Taiwan),English\n門,door\n",
    "m.po": 'msgid ""\nmsgstr "Language: zh_TW\\n"\n\nmsgid "door"\nmsgstr "門"\n',
    "m.tbx": '<tbx><termEntry><langSet xml:lang="en"><tig><term>door</term></tig></langSet>'
    '<langSet xml:lang="zh-tw"><tig><term>門</term></tig></langSet></termEntry></tbx>',
}


@pytest.mark.parametrize("name", WHOLLY_TRADITIONAL)
def test_a_file_in_another_script_says_what_to_write(read, name):
    files = {name: WHOLLY_TRADITIONAL[name]}
    with pytest.raises(UserError, match=rf"{name} has no text in 'zh'.* write zh_TW for zh"):
        read(files, ["en", "zh"])
    assert read(files, ["en", "zh_TW"]) == ([("door", "門")], {})


@pytest.mark.parametrize(
    ("header", "lang", "column"),
    [
        ("zh-TW\tzh-CN", "zh", "second"),
        ("Chinese (Simplified)\tTraditional Chinese", "zh_TW", "second"),
        ("Chinese\tnotes", "zh_TW", "first"),
        ("fr\tfr-CA", "fr_CA", "second"),
        ("fr-CA\tfr", "fr", "second"),
    ],
)
def test_a_table_gives_the_nearest_column(read, header, lang, column):
    pairs, _ = read({"t.tsv": f"en\t{header}\ndoor\tfirst\tsecond\n"}, ["en", lang])
    assert pairs == [("door", column)]


def test_a_records_field_may_have_a_hyphen(read):
    content = '{"translation": {"en": "door", "zh-TW": "門"}}'
    assert read({"t.jsonl": content}, ["en", "zh_TW"])[0] == [("door", "門")]


@pytest.mark.parametrize("ending", ["zh_TW", "zh-TW", "zh-tw"])
def test_a_files_name_may_spell_the_code_in_any_way(project, ending):
    files = {"t.en": "door\n", f"t.{ending}": "門\n"}
    assert texts(project.read(files, langs=["en", "zh-TW"])) == [("door", "門")]
    assert project.build("corpora/text/imported.zh_TW").read_text() == "門\n"


def test_a_system_for_a_script_is_planned_and_its_text_is_cleaned(project):
    project.write("m.tmx", tmx({"en": "Shut the door.", "sr-Latn-RS": "Zatvorite vrata."}))
    project.write("dev.tsv", "Dim the lamp.\tPrigušite lampu.\n")
    project.configure(
        OFFLINE,
        direction="en-sr-Latn",
        corpora={"text": {"path": "m.tmx"}, "dev": {"path": "dev.tsv", "role": "dev"}},
        systems={"mine": {"train": ["text"], "dev": ["dev"]}},
    )
    assert project.build("corpora/text/cleaned.sr_Latn").read_text() == "Zatvorite vrata.\n"
    assert project.build("models/mine/train.sr_Latn").read_text().strip()


def test_the_tools_of_a_language_serve_its_varieties():
    assert sentences_of("門開了。燈亮了。", "zh_TW") == ["門開了。", "燈亮了。"]
    assert tokenise("l'eau", "fr_CA") == tokenise("l'eau", "fr") == ["l'", "eau"]
    assert "tok:zh" in signature("bleu", 1, "zh_TW")["signature"]

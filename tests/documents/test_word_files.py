"""What changes in a Word file. The model writes capitals, so that all it is shown changes."""

import io
import zipfile
from collections import Counter

import pytest
from lxml import etree

from capitals import in_capitals
from mtadapt.formats.xml import local_name
from projects import zipped
from stand_in_models import copying, hostile

NAMESPACE = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
STYLES = (
    '<w:rPrDefault><w:rPr><w:sz w:val="22"/><w:lang w:val="en-GB"/></w:rPr></w:rPrDefault>'
    '<w:style w:styleId="a1"><w:name w:val="Source Code"/></w:style>'
    '<w:style w:styleId="CodeofConduct"><w:name w:val="Code of Conduct"/></w:style>'
)


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(content, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{content}</w:p>"


def word_file(body):
    parts = {"document": f"<w:body>{body}</w:body>", "styles": STYLES}
    parts["comments"] = f'<w:comment w:id="1">{paragraph(run("a remark"))}</w:comment>'
    return zipped(
        {f"word/{n}.xml": f"<w:{n} {NAMESPACE}>{xml}</w:{n}>" for n, xml in parts.items()}
    )


def translated(body, behaviour=str.upper, langs=("en", "fr")):
    return in_capitals(behaviour, langs).translate_document(word_file(body), "a.docx")


def part(content, name="document"):
    return zipfile.ZipFile(io.BytesIO(content)).read(f"word/{name}.xml")


def text_of(content, name="document"):
    return "".join(etree.XML(part(content, name)).itertext())


def settings(element):
    return [(local_name(e), *e.attrib.values()) for e in element]


CASES = [
    (paragraph(run("seen ", '<w:vanish w:val="0"/>') + run("not", "<w:vanish/>")), "SEEN not"),
    (paragraph(run("be kind"), '<w:pStyle w:val="CodeofConduct"/>'), "BE KIND"),
    (paragraph(run("return"), '<w:pStyle w:val="a1"/>'), "return"),
    (
        paragraph(f"""<w:fldSimple w:instr=' hyperlink "a"'>{run("a link")}</w:fldSimple>"""),
        "A LINK",
    ),
    (paragraph(run("on ") + f'<w:fldSimple w:instr="DATE">{run("may")}</w:fldSimple>'), "ON may"),
    (paragraph(f"<w:dir>{run('one ')}</w:dir><w:bdo>{run('two')}</w:bdo>"), "ONE TWO"),
]
BODY = "".join(body for body, _ in CASES)


def test_all_text_is_translated_or_counted():
    result = translated(BODY)
    assert text_of(result.content) == "".join(text for _, text in CASES)
    assert text_of(result.content, "comments") == "A REMARK"
    assert result.skipped == {"hidden": 1, "in code": 1, "in fields": 1}


def test_descriptions_are_translated():
    link = f'<w:hyperlink w:tooltip="a tip">{run("a link")}</w:hyperlink>'
    picture = '<w:r><w:drawing><docPr xmlns="wp" name="car" descr="a car"/></w:drawing></w:r>'
    xml = part(translated(paragraph(link + picture)).content)
    assert b'tooltip="A TIP"' in xml and b'name="car" descr="A CAR"' in xml


def test_a_model_that_copies_changes_only_the_language():
    result = translated(BODY, copying).content
    assert part(result) == part(word_file(BODY)) and b'w:val="fr"' in part(result, "styles")


@pytest.mark.parametrize("seed", range(6))
def test_a_hostile_model_changes_only_runs(seed):
    def elements(content):
        names = map(local_name, etree.XML(part(content)).iter())
        return Counter(name for name in names if name not in ("r", "rPr", "t", "vanish"))

    assert elements(translated(BODY, hostile(seed)).content) == elements(word_file(BODY))


def test_a_right_to_left_target_gets_its_direction_language_and_weight():
    body = paragraph(
        run("a dog", '<w:b/><w:lang w:val="en-US"/>'), '<w:keepNext/><w:jc w:val="both"/>'
    )
    result = translated(body, lambda _: "كلب Big Dog", ("en", "ar")).content
    tree = etree.XML(part(result))
    assert settings(tree.find(".//{*}pPr")) == [("keepNext",), ("bidi",), ("jc", "both")]
    arabic, latin = map(settings, tree.iter("{*}rPr"))
    assert arabic == [("b",), ("bCs",), ("rtl",), ("lang", "en-US", "ar")] and ("rtl",) not in latin
    defaults = etree.XML(part(result, "styles")).find(".//{*}rPr")
    assert settings(defaults) == [("sz", "22"), ("szCs", "22"), ("lang", "en-GB", "ar")]


def test_other_targets_get_their_language_and_lose_the_sources_direction():
    assert b'w:eastAsia="ja"' in part(translated(paragraph(run("a")), langs=("en", "ja")).content)
    body = paragraph(run("כלב", '<w:rtl/><w:lang w:bidi="he-IL"/>'), "<w:bidi/>")
    tree = etree.XML(part(translated(body, lambda _: "A dog", ("he", "en")).content))
    assert settings(tree.find(".//{*}pPr")) == [("bidi", "0")]
    assert settings(tree.find(".//{*}rPr")) == [("rtl", "0"), ("lang", "he-IL", "en")]

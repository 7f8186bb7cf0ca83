"""What an XLIFF file gets, and that all that it held stays."""

import re

import pytest
from lxml import etree

from mtadapt.documents.formats import xliff
from mtadapt.documents.formats.names import Document
from mtadapt.documents.outcomes import Outcome
from mtadapt.errors import UserError
from mtadapt.formats.states import BY_MACHINE, xliff_fault
from mtadapt.translator.flags import Flag
from mtadapt.translator.origins import Match

FLAG = Flag("unit 1", "number", "5 became <6>", "", "")
MARKS = ' state="needs-review-translation" state-qualifier="mt-suggestion"'
TRADOS, MEMOQ = 'xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0"', 'xmlns:mq="MQXliff"'
PHRASE = 'xmlns:m="http://www.memsource.com/mxlf/2.0"'


def written(content, **outcome):
    """Give the file and what was skipped, by a translator that writes capitals."""

    def translate(passages):
        shouted = ([p.upper() if isinstance(p, str) else p for p in s.pieces] for s in passages)
        return [Outcome(pieces, **outcome) for pieces in shouted]

    document = Document(content, "a.xlf", ("en", "fr"))
    return xliff.translate(document, translate), document.skipped


def first_version(units, namespace=""):
    return (
        f'<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2" {namespace}>'
        f'<file source-language="en" target-language="fr"><body>{units}</body></file></xliff>'
    ).encode()


def second_version(unit):
    return (
        '<xliff version="2.0" xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="en" '
        f'trgLang="fr" xmlns:t="tool"><file id="f"><unit id="1">{unit}</unit></file></xliff>'
    ).encode()


HELD = """<?xml version='1.0' encoding='{}'?>
<!DOCTYPE xliff [ <!-- it's <odd> --> <!ATTLIST xliff a CDATA "]>"> ]>
<x:xliff version='1.2'   xmlns:x="urn:oasis:names:tc:xliff:document:1.2"><?tool <a> ?>
 <x:file source-language='en' target-language = 'fr' original="a>b"><x:body><x:group></x:group>
  <x:trans-unit id='1'><x:source><![CDATA[<a>]]></x:source><x:target>&#233;é&apos;</x:target>
  </x:trans-unit>
  <x:trans-unit id='2'>
    <x:source>a <x:g id='1'>pré</x:g> &amp; <x:x id='2' /><!-- c --></x:source>{}
  </x:trans-unit>
  <x:trans-unit id='3'><x:source>b</x:source>{}</x:trans-unit>
 </x:body></x:file>
</x:xliff>"""
DUE = "", "<x:target state='new' />"
DONE = (
    f"\n    <x:target{MARKS}>A <x:g id='1'>PRÉ</x:g> &amp; <x:x id='2' /><!-- c --></x:target>",
    f"<x:target{MARKS} >B</x:target>",
)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("stated", "codec"), [("UTF-8", "utf-8-sig"), ("UTF-16", "utf-16"), ("ISO-8859-1", "latin-1")]
)
def test_only_the_new_targets_differ(stated, codec, line_end):
    before, after = (
        HELD.format(stated, *targets).replace("\n", line_end).encode(codec)
        for targets in (DUE, DONE)
    )
    assert written(before) == (after, {"already translated": 1})
    assert written(after) == (after, {"already translated": 3})


def unit(of_unit="", target="<target/>"):
    return f'<trans-unit id="1" {of_unit}><source>Dig.</source>{target}</trans-unit>'


def segment(of_segment="", target=""):
    return f"<segment {of_segment}><source>Dig.</source>{target}</segment>"


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (first_version(unit('mq:locked="locked"'), MEMOQ), "locked"),
        (first_version(unit('m:locked="true"'), PHRASE), "locked"),
        (first_version(unit('m:confirmed="1"'), PHRASE), "confirmed as they are"),
        (first_version(unit(target='<target state="final"/>')), "confirmed as they are"),
        (first_version(unit('approved="yes"')), "confirmed as they are"),
        (first_version(unit(target="<target>Dig.</target>")), "already translated"),
        (first_version(unit(target='<target><x id="1"/></target>')), "already translated"),
        (first_version(f'<group translate="no">{unit()}</group>'), "not to be translated"),
        (first_version(unit().replace("Dig.", '<ph id="1">a</ph>')), "without text"),
        (second_version(segment('state="final"')), "confirmed as they are"),
        (
            second_version(segment('state="translated"', "<target>Dig.</target>")),
            "already translated",
        ),
    ],
)
def test_what_is_skipped_stays_and_is_counted(content, reason):
    assert written(content) == (content, {reason: 1})


@pytest.mark.parametrize(
    "content",
    [
        second_version(segment(target="<target>Dig.</target>")),
        first_version(unit('mq:status="NotStarted"', "<target>Dig.</target>"), MEMOQ),
        first_version(unit('m:locked="false" m:confirmed="0"'), PHRASE),
    ],
)
def test_a_segment_that_nobody_has_started_is_filled(content):
    assert b">DIG.</target>" in written(content)[0]


def segmented(target):
    marks = (
        '<g id="1"><mrk mtype="seg" mid="1">{}</mrk> <mrk mtype="seg" mid="2">{}</mrk></g>'.format
    )
    return first_version(
        f'<trans-unit id="1"><source>Sow. Dig.</source><seg-source>{marks("Sow.", "Dig.")}'
        f"</seg-source>{f'<target>{marks(*target)}</target>' if target else ''}<sdl:seg-defs>"
        '<sdl:seg id="1" locked="true"/><sdl:seg id="2"/></sdl:seg-defs></trans-unit>',
        TRADOS,
    )


@pytest.mark.parametrize("target", [None, ("", ""), ("Sow.", "Dig.")])
def test_a_locked_segment_of_trados_stays_beside_one_that_is_filled(target):
    result, skipped = written(segmented(target))
    marks = etree.XML(result).findall(".//{*}target/{*}g/{*}mrk")
    assert [mark.text or "" for mark in marks] == [target[0] if target else "", "DIG."]
    assert b'<sdl:seg id="1" locked="true"/>' in result and skipped == {"locked": 1}


@pytest.mark.parametrize(
    ("content", "by_machine", "from_memory"),
    [
        (segmented(None), 'conf="Draft" origin="mt"', 'conf="Draft" origin="tm"'),
        (
            first_version(unit('mq:status="NotStarted"'), MEMOQ),
            'mq:status="MachineTranslated"',
            'mq:status="PreTranslated"',
        ),
        (first_version(unit(), PHRASE), 'm:trans-origin="mt"', 'm:trans-origin="tm"'),
    ],
)
def test_a_tool_gets_its_own_marks_which_alone_keep_a_draft_out(content, by_machine, from_memory):
    assert from_memory.encode() in written(content, origin="memory")[0]
    result, _ = written(content)
    (read,) = etree.XML(result.replace(MARKS.encode(), b"")).iter("{*}trans-unit")
    assert by_machine.encode() in result
    assert xliff_fault(read, read.find("{*}target")) == BY_MACHINE


ORIGINALS = '<originalData><data id="d">a</data></originalData>'


@pytest.mark.parametrize(
    ("content", "order"),
    [
        (
            first_version(unit(target="<note>Ana</note><t:own/>"), 'xmlns:t="tool"'),
            "source target note note own",
        ),
        (
            second_version(f"<t:own/>{ORIGINALS}{segment()}"),
            "own notes note originalData data segment source target",
        ),
        (
            second_version(f"<notes><note>Ana</note></notes>{segment() * 2}"),
            "notes note note note segment source target segment source target",
        ),
    ],
)
def test_reasons_go_into_a_note_where_the_schema_has_it(content, order):
    result, _ = written(content, flags=[FLAG], match=Match("Dig in.", "Va.", 50), confidence=0.3)
    (filled,) = etree.XML(result).iter("{*}trans-unit", "{*}unit")
    assert [etree.QName(inner).localname for inner in filled.iterdescendants()] == order.split()
    assert re.sub("^Segment 2: ", "", filled.findall(".//{*}note")[-1].text).split("\n") == [
        f"to check: {FLAG.reason}",
        'nearest match, 50%: "Dig in." = "Va."',
        "confidence 30%",
    ]


@pytest.mark.parametrize("content", [first_version(unit(target="")), second_version(segment() * 2)])
def test_a_segment_that_is_left_untranslated_has_its_reason_once(content):
    result, _ = written(content, origin="untranslated", flags=[FLAG])
    assert b"<target" not in result and b"state=" not in result and b"5 became" in result
    assert written(result, origin="untranslated", flags=[FLAG])[0] == result
    assert b"5 became" not in written(result)[0]


def test_two_segments_with_one_id_are_refused():
    content = (
        segmented(("", "")).replace(b'mid="1"', b'mid="2"').replace(b'mid="2"></', b'mid="2"> </')
    )
    with pytest.raises(UserError, match=r"a\.xlf, line 1: two segments"):
        written(content)

"""A machine's translation counts only once a person has confirmed it."""

import pytest

from mtadapt.corpora.reading.importing import NothingUsableError
from mtadapt.documents.formats import xliff
from mtadapt.documents.formats.names import Document
from mtadapt.documents.outcomes import Outcome
from mtadapt.formats.states import BY_MACHINE
from mtadapt.translator.bilingual_files import read_entries

DOOR, LAMP = ("Shut the door.", "Fermez la porte."), ("Dim the lamp.", "Baissez la lampe.")
NAMESPACES = (
    'xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0" xmlns:mq="MQXliff" '
    'xmlns:m="http://www.memsource.com/mxlf/2.0"'
)


def first_version(*units):
    file = f'<file source-language="en" target-language="fr"><body>{"".join(units)}</body></file>'
    return f'<xliff version="1.2" {NAMESPACES}>{file}</xliff>'


def unit(pair, of_unit="", of_target="", beside=""):
    sides = f"<source>{pair[0]}</source><target {of_target}>{pair[1]}</target>"
    return f"<trans-unit {of_unit}>{sides}{beside}</trans-unit>"


def outcome(fault):
    return ([DOOR], {fault: 1}) if fault else ([DOOR, LAMP], {})


UNTRANSLATED = {
    "1.2": first_version(unit(DOOR), unit((LAMP[0], ""))),
    "2": '<xliff version="2.0" srcLang="en" trgLang="fr"><file><unit>'
    f"<segment><source>{DOOR[0]}</source><target>{DOOR[1]}</target></segment>"
    f"<segment><source>{LAMP[0]}</source></segment></unit></file></xliff>",
}
CONFIRMING = {
    "1.2": (b'"needs-review-translation"', b'"translated"'),
    "2": (b'"translated"', b'"reviewed"'),
}


@pytest.mark.parametrize("version", UNTRANSLATED)
@pytest.mark.parametrize(("kind", "fault"), [("model", BY_MACHINE), ("memory", "needs_review")])
def test_mtadapts_output_is_left_out_until_it_is_confirmed(read, version, kind, fault):
    document = Document(UNTRANSLATED[version].encode(), "in.xlf", ("en", "fr"))
    output = xliff.translate(
        document, lambda passages: [Outcome([LAMP[1]], kind) for _ in passages]
    )
    assert read({"out.xlf": output}) == outcome(fault)
    assert read({"out.xlf": output.replace(*CONFIRMING[version])}) == outcome(None)
    assert read({"out.xlf": output}, ["en"]) == ([DOOR[:1], LAMP[:1]], {})


SUGGESTED = 'state="needs-review-translation" state-qualifier="mt-suggestion"'


@pytest.mark.parametrize(
    ("of_unit", "of_target", "beside", "fault"),
    [
        ("", 'state-qualifier="mt-suggestion"', "", BY_MACHINE),
        ("", 'state="translated" state-qualifier="leveraged-mt"', "", BY_MACHINE),
        ("", 'state="signed-off" state-qualifier="leveraged-mt"', "", None),
        ("", 'state="x-machine-translated"', "", BY_MACHINE),
        ("", 'state="needs-review-l10n"', "", "needs_review"),
        ('approved="yes"', SUGGESTED, "", None),
        ("", "", '<alt-trans origin="mt"><target>Non.</target></alt-trans>', None),
        ('mq:status="MachineTranslated"', "", "", BY_MACHINE),
        ('mq:status="PartiallyEdited"', "", '<mq:insertedmatch source="MT / Any"/>', BY_MACHINE),
        ('mq:status="PreTranslated"', "", '<mq:insertedmatch source="TM / No MT"/>', None),
        ('mq:status="ManuallyConfirmed"', SUGGESTED, '<mq:insertedmatch source="MT / Any"/>', None),
        ('m:confirmed="0" m:trans-origin="mt"', "", "", BY_MACHINE),
        ('m:confirmed="2" m:trans-origin="mt"', "", "", None),
        ('m:confirmed="0" m:trans-origin="tm"', "", "", None),
    ],
)
def test_an_xliff_unit_counts_by_its_origin_and_its_state(read, of_unit, of_target, beside, fault):
    content = first_version(unit(DOOR), unit(LAMP, of_unit, of_target, beside))
    assert read({"m.xlf": content}) == outcome(fault)


@pytest.mark.parametrize(
    ("described", "fault"),
    [
        ('conf="Draft" origin="nmt">', BY_MACHINE),
        ('origin="mt">', BY_MACHINE),
        ('conf="Draft" origin="interactive"><sdl:prev-origin origin="mt"/>', BY_MACHINE),
        ('conf="RejectedTranslation" origin="mt">', BY_MACHINE),
        ('conf="Translated" origin="nmt">', None),
        ('conf="Draft" origin="interactive">', None),
    ],
)
def test_each_trados_segment_has_its_origin(read, described, fault):
    marks = '<mrk mtype="seg" mid="1">{}</mrk> <mrk mtype="seg" mid="2_x0020_a">{}</mrk>'.format
    content = first_version(
        f"<trans-unit><seg-source>{marks(DOOR[0], LAMP[0])}</seg-source>"
        f"<target>{marks(DOOR[1], LAMP[1])}</target><sdl:seg-defs>"
        f'<sdl:seg id="1" conf="ApprovedSignOff" origin="mt"/><sdl:seg id="2 a" {described}'
        "</sdl:seg></sdl:seg-defs></trans-unit>"
    )
    assert read({"m.sdlxliff": content}) == outcome(fault)


ORIGIN = '<prop type="x-Origin">MachineTranslation</prop>'


@pytest.mark.parametrize(
    ("of_unit", "props", "of_target", "fault"),
    [
        ('creationid="MT!"', "", "", BY_MACHINE),
        ("", "", 'creationid="MT!"', BY_MACHINE),
        ('creationid="ana" changeid="MT!"', "", "", BY_MACHINE),
        ('creationid="MT!" changeid="ana"', "", "", None),
        ('creationid="MT!"', "", 'changeid="ana"', None),
        ('creationid="MT"', "", "", None),
        ('creationid="ana" changeid="ana"', ORIGIN, "", BY_MACHINE),
        ("", f'{ORIGIN}<prop type="x-ConfirmationLevel">Draft</prop>', "", BY_MACHINE),
        ("", f'{ORIGIN}<prop type="x-ConfirmationLevel">Translated</prop>', "", None),
        ("", '<prop type="x-Origin">TM</prop>', "", None),
    ],
)
def test_a_tmx_unit_counts_by_who_last_saved_it(read, of_unit, props, of_target, fault):
    sides = '<tuv xml:lang="en"><seg>{1}</seg></tuv><tuv xml:lang="fr" {0}><seg>{2}</seg></tuv>'
    units = f"<tu>{sides.format('', *DOOR)}</tu>"
    units += f"<tu {of_unit}>{props}{sides.format(of_target, *LAMP)}</tu>"
    assert read({"m.tmx": f"<tmx><header/><body>{units}</body></tmx>"}) == outcome(fault)


@pytest.mark.parametrize("beside", ["", unit((DOOR[0], ""))])
def test_a_file_with_no_other_translation_says_so(read, beside):
    with pytest.raises(NothingUsableError, match=rf"m\.xlf.*{BY_MACHINE} 1"):
        read({"m.xlf": first_version(unit(LAMP, of_target=SUGGESTED), beside)})


def test_a_memory_passes_over_mtadapts_output(tmp_path):
    document = Document(UNTRANSLATED["1.2"].encode(), "in.xlf", ("en", "fr"))
    path = tmp_path / "out.xlf"
    path.write_bytes(
        xliff.translate(document, lambda passages: [Outcome([LAMP[1]]) for _ in passages])
    )
    assert [entry[:2] for entry in read_entries(path, ["en", "fr"], "memory")] == [DOOR]

"""The segments that the page shows of a translation."""

import io

import docx
import pytest
from glossing import glossed, glosser

from mtadapt.server.segments import Segment, parts_of
from stand_in_models import hostile, stand_in

TEXT = """RESULTS: The car is here. Take 5.  Open %s now!

1. The house is red. The <b>car</b> is here.
   - Loading the car…

12
Run `ls -l` here. {n, plural, one {# car} other {# cars}}
_Open the file
The red car of the house of the red car is
here. The house is here.
"""


def word_file():
    document, content = docx.Document(), io.BytesIO()
    paragraph = document.add_paragraph("The car is here. The ")
    paragraph.add_run("house").bold = True
    paragraph.add_run(" is red.")
    document.save(content)
    return content.getvalue()


FILES = {
    "a.txt": TEXT.encode(),
    "a.md": b"# The car\n\nThe *house* is red. Open `ls` here.\n",
    "a.html": b"<p>The car &amp; the house. The <a href='a'>house</a> is red.<br>Open %s.",
    "a.srt": b"1\n00:00:01,000 --> 00:00:03,000\nThe car is\nhere. The house is red.\n",
    "a.po": b'#, c-format\nmsgid "%d car"\nmsgid_plural "%d cars"\nmsgstr[0] ""\nmsgstr[1] ""\n\n'
    b'msgid "The car is here.\\nThe house is red.\\n"\nmsgstr ""\n',
    "a.xlf": b'<xliff version="1.2"><file source-language="en"><body><trans-unit id="1"><source>'
    b'The <g id="1">car</g> is here. Open <x id="2"/> here.</source></trans-unit>'
    b"</body></file></xliff>",
    "a.docx": word_file(),
}


def translated(translator, name):
    return translator.translate_document(FILES[name], name, layout="paragraphs")


def segments_of(translation):
    return [part for part in parts_of(translation) if isinstance(part, Segment)]


@pytest.mark.parametrize("behaviour", [glossed, *map(hostile, range(20))])
def test_the_parts_make_up_the_delivered_text_and_have_all_its_flags(behaviour):
    translation = translated(stand_in(behaviour), "a.txt")
    parts = (part if isinstance(part, str) else part.pair.target for part in parts_of(translation))
    assert "".join(parts).split() == translation.content.decode().split()
    shown = {reason for segment in segments_of(translation) for reason in segment.reasons}
    assert shown == {flag.reason for flag in translation.flags}


@pytest.mark.parametrize("name", FILES)
def test_each_segment_that_is_taught_comes_back_from_the_memory(name, tmp_path):
    def corrected(segment):
        return segment.pair.target.replace("car", "auto").replace("voiture", "auto")

    system = glosser(tmp_path).taught()
    first = segments_of(translated(system.translator(), name))
    receipt = system.correct([each.pair._replace(target=corrected(each)) for each in first], "page")
    assert not receipt.left_out
    second = segments_of(translated(system.translator(), name))
    assert [each.pair.target.split() for each in second] == [corrected(s).split() for s in first]
    assert {each.origin for each in second} == {"memory"}

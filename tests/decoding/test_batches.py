"""A line's translation does not depend on the lines that share its batch."""

import pytest

from mtadapt.config.schema.decoding import Decoding
from mtadapt.decoding import ctranslate2_engine
from mtadapt.encoding.tags import Tagging
from mtadapt.translator.opening import open_translator


@pytest.mark.parametrize("beam", [1, 4])
def test_a_line_that_rambles_keeps_its_own_limit_beside_longer_ones(project, monkeypatch, beam):
    monkeypatch.setattr(ctranslate2_engine, "SMALL_MODEL_BYTES", 0)
    bundle = project.tiny().build("models/mine/bundle.json").parent
    translator = open_translator([bundle], Decoding(beam=beam))
    words = " ".join(project.lines("notes.en")).split()
    lines = [" ".join(words[:count]) for count in (3, 50, 20, 4)]
    alone = [translator.translate([line], Tagging())[0] for line in lines]
    assert len(alone[0]) < len(alone[2]) < len(alone[1])
    assert translator.translate(lines, Tagging()) == alone

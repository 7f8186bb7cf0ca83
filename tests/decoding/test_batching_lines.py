"""A line's translation does not depend on the lines that share its batch."""

import pytest

from mtadapt.config.schema.decoding import Decoding
from mtadapt.decoding import ctranslate2_engine
from mtadapt.encoding.tags import Tagging
from mtadapt.translator.opening import open_translator
from tiny_pretrained import save_tiny


@pytest.mark.parametrize("beam", [1, 4])
def test_a_line_that_rambles_keeps_its_own_limit_beside_longer_ones(project, monkeypatch, beam):
    monkeypatch.setattr(ctranslate2_engine, "SMALL_MODEL_BYTES", 0)
    random = {"direction": "en-fr", "pretrained": str(save_tiny("flan_t5", project / "model"))}
    bundle = project.tiny(systems={"random": random}).build("models/random/bundle.json").parent
    translator = open_translator([bundle], Decoding(beam=beam))
    words = " ".join(project.lines("notes.en")).split()
    lines = [" ".join(words[:count]) for count in (3, 40, 15, 4)]
    alone = [translator.translate([line], Tagging())[0] for line in lines]
    assert len(alone[0]) > 5 * len(lines[0])
    assert translator.translate(lines, Tagging()) == alone

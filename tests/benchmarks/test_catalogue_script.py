import shutil

import polib
import pytest

from benchmarks import catalogues
from prerequisites import require

ENTRIES = [
    {"msgid": "Cannot water %s: %d pots\n", "msgstr": "%s\xa0: arrosage\n  impossible (%d)\n"},
    {"msgctxt": "verb", "msgid": "_Seed the lawn", "msgstr": "_Semer"},
    {"msgid": "%d pot", "msgid_plural": "%d pots", "msgstr_plural": {0: "%d vase", 1: "%d vases"}},
]


@pytest.fixture
def case(tmp_path):
    require(shutil.which("xgettext"), "gettext")
    catalogue = polib.POFile()
    catalogue.metadata = {
        "Language": "fr",
        "Content-Type": "text/plain; charset=UTF-8",
        "Plural-Forms": "nplurals=2; plural=(n > 1);",
    }
    catalogue.extend(polib.POEntry(**entry) for entry in ENTRIES)
    catalogue.save_as_mofile(str(tmp_path / "gtk30.mo"))
    return catalogues.prepared(tmp_path / "gtk30.mo", "fr", tmp_path)


def test_a_tiny_catalogue_passes_both_trials(case, capsys):
    assert case.emptied.read_text().count("#, c-format") == 2
    assert catalogues.from_itself(case) and catalogues.by_a_hostile_model(case)
    assert "3 of 3 messages as saved, 0 calls" in capsys.readouterr().out
    case.saved.write_text(case.saved.read_text().replace('msgctxt "verb"', 'msgctxt "noun"'))
    assert not catalogues.from_itself(case)


@pytest.mark.parametrize("translation", ["_Ouvrir", "Ouvrir %s", ""])
def test_the_judge_sees_a_loss(translation):
    entry = polib.POEntry(msgid="_Open %s", msgstr=translation, flags=["c-format"])
    assert catalogues.verdict_on(entry, has_keys=True) == "lost in silence"

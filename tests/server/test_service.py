"""Several directions, teaching, and files that change under a running server."""

import asyncio
import errno
import os
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from mtadapt.corpora.formats.saved_pairs import SavedPair
from mtadapt.errors import UserError
from mtadapt.server import reloading
from mtadapt.server.aids import files_for
from mtadapt.server.reloading import Reloading, UnavailableError
from mtadapt.server.service import Direction, Service
from mtadapt.translator.bilingual_files import write_tmx
from projects import wait_until
from served import StandInSystem, served

SOURCE, CORRECTED = "The file could not be opened.", "Impossible d'ouvrir le fichier."
EN_FR, FR_EN, EN_DE = DIRECTIONS = [("en", "fr"), ("fr", "en"), ("en", "de")]


def translated(direction, text=SOURCE):
    (translation,) = asyncio.run(direction.translate([text]))
    return translation.content.decode()


def test_the_nearest_direction_answers_and_no_source_is_guessed(tmp_path):
    pairs = [("en", "fr"), ("en", "fr_CA"), ("de", "fr"), ("fr", "en")]
    service = Service([Direction(Reloading(StandInSystem(tmp_path, langs=each))) for each in pairs])
    for asked, langs in {
        ("en-GB", "fr"): ("en", "fr"),
        ("en", "fr-BE"): ("en", "fr"),
        ("EN", "fr-ca"): ("en", "fr_CA"),
        ("deu", "fr-CA"): ("de", "fr"),
        (None, "en"): ("fr", "en"),
    }.items():
        assert service.direction(*asked).langs == langs
    for asked, problem in {
        (None, "fr"): "Name the source",
        ("de", "en"): "en is not supported as the target. This translates en to fr, en to fr-CA",
        ("es", "fr"): "es is not supported as the source",
    }.items():
        with pytest.raises(UserError, match=problem):
            service.direction(*asked)


def test_corrections_and_terms_hold_at_once_in_their_direction_until_taken_back(tmp_path):
    there, back = (Direction(Reloading(StandInSystem(tmp_path, langs=d))) for d in DIRECTIONS[:2])
    receipt = asyncio.run(there.correct([SavedPair(SOURCE, CORRECTED), SavedPair("A", "")], "me"))
    assert len(receipt.new) == receipt.left_out["empty"] == 1
    asyncio.run(there.add_terms([("gap", "écart")], "me"))
    assert (translated(there), translated(there, "Mind the gap")) == (CORRECTED, "Mind the écart")
    assert translated(back) == SOURCE and asyncio.run(there.progress())[:2] == (1, 1)
    assert asyncio.run(there.take_back([e.id for e in asyncio.run(there.entries())])) == 2
    assert (translated(there), translated(there, "Mind the gap")) == (SOURCE, "Mind the gap")


def test_the_old_model_answers_until_the_new_one_is_loaded(tmp_path):
    old, new = StandInSystem(tmp_path, str.lower), StandInSystem(tmp_path, str.upper)
    is_loading, may_finish, taught = threading.Event(), threading.Event(), new.taught
    new.taught = lambda: (is_loading.set(), may_finish.wait(240), taught())[-1]
    direction = Direction(system := Reloading(old))
    old.next = new
    with ThreadPoolExecutor(1) as watcher:
        watcher.submit(system.look)
        assert is_loading.wait(240)
        before = translated(direction, "A Dose")
        asyncio.run(direction.correct([SavedPair(SOURCE, CORRECTED)], "me"))
        may_finish.set()
    assert (before, translated(direction, "A Dose")) == ("a dose", "A DOSE")
    assert translated(direction) == CORRECTED


def test_a_new_version_of_another_direction_is_not_served(tmp_path, caplog):
    old = StandInSystem(tmp_path, str.upper)
    direction = Direction(system := Reloading(old))
    old.next = StandInSystem(tmp_path, langs=EN_DE)
    system.look()
    assert translated(direction, "A dose") == "A DOSE" and "now translates en-de" in caplog.text


def test_a_request_waits_for_a_memory_that_is_being_saved(tmp_path, monkeypatch):
    monkeypatch.setattr(reloading, "SECONDS_TO_SAVE", 240)
    memory = tmp_path / "memory.tmx"
    write_tmx(memory, EN_FR, [(SOURCE, "Avant.")])
    direction = Direction(system := Reloading(StandInSystem(tmp_path, memories=[memory])))
    assert translated(direction) == "Avant."
    memory.unlink()
    with ThreadPoolExecutor(1) as client:
        answer = client.submit(translated, direction)
        wait_until(lambda: not system._is_readable)
        write_tmx(memory, EN_FR, [(SOURCE, "Après.")])
    assert answer.result() == "Après."


def test_a_memory_that_stays_broken_stops_translation_but_not_teaching(tmp_path, monkeypatch):
    monkeypatch.setattr(reloading, "SECONDS_TO_SAVE", 0)
    memory = tmp_path / "memory.tmx"
    write_tmx(memory, EN_FR, [("A dose.", "Une dose.")])
    direction = Direction(Reloading(StandInSystem(tmp_path, memories=[memory])))
    memory.write_text("<tmx")
    with pytest.raises(UnavailableError):
        translated(direction)
    assert asyncio.run(direction.correct([SavedPair(SOURCE, CORRECTED)], "me")).new
    write_tmx(memory, EN_FR, [("A dose.", "Une prise.")])
    assert (translated(direction), translated(direction, "A dose.")) == (CORRECTED, "Une prise.")


def test_a_failing_model_or_disk_is_not_blamed_on_the_client(tmp_path, monkeypatch, caplog):
    def unreachable(text):
        raise UserError("The endpoint does not answer.")

    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    fields = {"q": SOURCE, "s": CORRECTED, "source": "en", "target": "fr"}
    with served(StandInSystem(tmp_path, unreachable)) as server:
        for route, cause in (("translate", "The endpoint"), ("suggest", "its disk")):
            answer = requests.post(f"{server.address}/{route}", fields, timeout=240)
            assert answer.status_code == 503 and cause in answer.json()["error"]
    assert "No space left" in caplog.text


def test_a_file_goes_to_the_directions_whose_languages_it_names(tmp_path):
    def shares(name, aid="glossary"):
        found = (files_for(langs, DIRECTIONS, [tmp_path / name], aid) for langs in DIRECTIONS)
        return [[path.name for path in paths] for paths in found]

    (tmp_path / "a.csv").write_text("en,fr\ngap,écart\n")
    (tmp_path / "b.csv").write_text("German,English\nLücke,gap\n")
    assert shares("*.csv") == [["a.csv"], ["a.csv"], ["b.csv"]]
    write_tmx(tmp_path / "m.tmx", EN_DE, [("A gap.", "Eine Lücke.")])
    assert shares("m.tmx", "memory") == [[], [], ["m.tmx"]]
    (tmp_path / "week.en").write_text("A gap.\n")
    (tmp_path / "week.fr").write_text("Un écart.\n")
    assert shares("*.{lang}", "memory") == [["week.{lang}"], ["week.{lang}"], []]
    (tmp_path / "a.csv").write_text("gap,écart\n")
    with pytest.raises(UserError, match=r"a\.csv does not say whether it is for en-fr or"):
        shares("*.csv")
    (tmp_path / "a.csv").write_text("es,it\nhueco,buco\n")
    with pytest.raises(UserError, match=r"a\.csv"):
        shares("*.csv")
    write_tmx(tmp_path / "m.tmx", ("es", "it"), [("Un hueco.", "Un buco.")])
    with pytest.raises(UserError, match=r"m\.tmx"):
        shares("m.tmx", "memory")
    with pytest.raises(UserError, match="no memory that fits"):
        shares("*.xliff", "memory")

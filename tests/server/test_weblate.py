"""A real Weblate's machinery, as a client of LibreTranslate's protocol and of ModernMT's."""

import json
import subprocess
from pathlib import Path

import pytest
from glossing import glosser

from prerequisites import needs
from projects import CHECKOUT
from served import served

PYTHON = CHECKOUT / ".weblate/bin/python"
pytestmark = needs(PYTHON.exists(), "Weblate, from `make setup-weblate`")
PATHS = {"libretranslate": "/", "modernmt": "/modernmt/"}
services = pytest.mark.parametrize("service", PATHS)


@pytest.fixture(scope="module")
def process():
    command = [PYTHON, Path(__file__).with_name("weblate_client.py")]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, text=True, bufsize=1, **pipes) as running:
        yield running


class Weblate:
    """One that has just been set up, and so has nothing in its cache."""

    def __init__(self, process, service, server, key="a-secret"):
        self._process = process
        self._service = service, {"url": server.address + PATHS[service], "key": key}
        self.errors = self._call("save")

    def translate(self, *texts, **options):
        return self._call("translate", texts, **options)

    def _call(self, name, *arguments, **options):
        print(json.dumps([name, [*self._service, *arguments], options]), file=self._process.stdin)
        answer = json.loads(self._process.stdout.readline())
        assert "error" not in answer, answer["error"]
        return answer["result"]


@services
@pytest.mark.parametrize("key", [None, "a-secret"])
def test_the_service_is_saved_and_translates_around_placeholders(process, service, key, tmp_path):
    with served(glosser(tmp_path), key=key) as server:
        weblate = Weblate(process, service, server)
        assert weblate.errors == []
        translations = weblate.translate("The car", "Open %s of %d.", flags="c-format")
        assert translations == ["La voiture", "Ouvrez %s de %d."]
        assert weblate.translate("test", language="de") == [None]


@services
def test_a_wrong_key_is_not_saved(process, service, tmp_path):
    with served(glosser(tmp_path), key="a-secret") as server:
        (error,) = Weblate(process, service, server, "another").errors
        assert "Invalid API key" in error


@services
def test_weblates_languages_reach_their_systems(process, service, tmp_path):
    names = {"zh_Hans": "zh", "zh_Hant": "zh_TW", "pt": "pt", "pt_BR": "pt_BR", "sr": "sr"}
    names |= {"fa": "fa", "fr_CA": "fr"}
    systems = [
        glosser(tmp_path, ("en", lang), lambda _, lang=lang: lang) for lang in names.values()
    ]
    with served(*systems) as server:
        weblate = Weblate(process, service, server)
        assert {code: weblate.translate("car", language=code)[0] for code in names} == names


@pytest.mark.parametrize("key", [None, "a-secret"])
def test_a_projects_glossary_is_uploaded_and_replaced_after_a_restart(process, key, tmp_path):
    text = "The car of the house."
    with served(glosser(tmp_path), key=key) as server:
        weblate = Weblate(process, "modernmt", server)
        translations = weblate.translate(text, glossary="car\tbagnole\nhouse\tdemeure")
        assert translations == ["La bagnole de la demeure."]
    with served(glosser(tmp_path), key=key) as server:
        weblate = Weblate(process, "modernmt", server)
        assert weblate.translate(text, glossary="car\tauto") == ["La auto de la maison."]

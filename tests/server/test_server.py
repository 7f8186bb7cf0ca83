"""`mtadapt serve`, with a published LibreTranslate client."""

import asyncio
import json
import socket
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
import requests
from libretranslatepy import LibreTranslateAPI

from exported_models import serving
from mtadapt.errors import UserError
from mtadapt.server import limits
from mtadapt.server.gate import Gate
from mtadapt.server.protocols.libretranslate import _Api
from mtadapt.server.service import Direction, Service
from projects import wait_until

EN_FR = {"source": "en", "target": "fr"}
MARKUP = '<img src=x onerror="document.title=1">'


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    return tmp_path_factory.mktemp("server") / "log"


@pytest.fixture(scope="module")
def address(t5_export, log):
    memory = log.with_name("memory.tsv")
    memory.write_text(f"A picture 1\t{MARKUP}\nTake 5.\tPrenez 6.\n")
    with serving(t5_export, log, "--memory", memory) as url:
        yield url


def post(address, route="translate", **options):
    return requests.post(f"{address}/{route}", timeout=200, **options)


def test_a_published_client_works_unchanged(address):
    client = LibreTranslateAPI(address)
    assert client.translate("The red car.", "en", "fr") == "La voiture rouge."
    assert [language["name"] for language in client.languages()] == ["English", "French"]
    assert client.detect("The red car.")[0]["language"] == "en"


def test_lists_html_and_files(address):
    asked = {
        "q": ["The <b>red</b> car.", ""],
        "format": "html",
        "source": "auto",
        "target": "fr-CA",
    }
    assert post(address, json=asked).json()["translatedText"] == ["La voiture <b>rouge</b>.", ""]
    files = {"file": ("../é #1.en.md", "- The *red* car\n")}
    link = post(address, "translate_file", data=EN_FR, files=files).json()["translatedFileUrl"]
    download = requests.get(link, timeout=20)
    assert download.content.decode() == "- La voiture *rouge*\n"
    assert download.headers["content-disposition"].endswith("%C3%A9%20%231.fr.md")
    assert (
        requests.get(link.replace("download_file/", "download_file/x"), timeout=20).status_code
        == 404
    )


def test_wrapped_text_is_translated_as_whole_sentences(address, t5):
    wrapped = (
        "The doctor told the patient to take the new\nmedicine every morning before breakfast."
    )
    answer = post(address, json={"q": wrapped, **EN_FR}).json()["translatedText"]
    assert answer.split() == t5.translate(wrapped.replace("\n", " ")).split()


def test_a_template_comes_back_as_a_catalogue_with_its_counts(address):
    files = {"file": ("app.pot", 'msgid "The red car."\nmsgstr ""\n')}
    answer = post(address, "translate_file", data=EN_FR, files=files).json()
    assert answer["translatedFileUrl"].endswith("/app.fr.po")
    assert "1 came from the model" in answer["summary"]


def test_fifty_clients_get_their_own_answers_and_no_text_is_logged(address, log, t5):
    texts = [f"Room {100 + n} is free." for n in range(50)]
    with ThreadPoolExecutor(50) as clients:
        answers = list(
            clients.map(lambda q: LibreTranslateAPI(address).translate(q, "en", "fr"), texts)
        )
    assert answers == t5.translate("\n".join(texts)).split("\n")
    assert all(str(100 + n) in answer for n, answer in enumerate(answers))
    assert len(log.read_text().splitlines()) == 1


REFUSED = [
    (400, "de is not supported", {"json": {"q": "a", "source": "en", "target": "de"}}),
    (400, "lone surrogate", {"json": {"q": "a", "source": "\ud800", "target": "fr"}}),
    (400, "lone surrogate", {"json": {"q": ["a \udc00"], **EN_FR}}),
    (400, "q is given twice", {"data": {"q": ["1.", "2."], **EN_FR}}),
    (400, "target is given twice", {"json": {"q": "a", **EN_FR}, "params": {"target": "de"}}),
    (400, "missing q", {"data": EN_FR}),
    (400, "missing source", {"json": {"q": "a", "source": 3}}),
    (400, "no JSON object", {"data": "[" * 9999, "headers": {"Content-Type": "application/json"}}),
    (400, "the limit is 20,000", {"json": {"q": "a" * 20_001, **EN_FR}}),
    (413, "over 240,000 bytes", {"json": {"q": "a" * 300_000, **EN_FR}}),
    (
        413,
        "over 240,000 bytes",
        {"data": iter([b"a" * 100_000] * 3), "headers": {"Content-Type": "application/json"}},
    ),
    (
        403,
        "only for localhost",
        {"json": {"q": "a", **EN_FR}, "headers": {"Origin": "http://a.example"}},
    ),
    (
        400,
        "not well-formed",
        {"route": "translate_file", "data": EN_FR, "files": {"file": ("a.xlf", "<a")}},
    ),
    (
        400,
        "Save it as .docx",
        {"route": "translate_file", "data": EN_FR, "files": {"file": ("a.pdf", "")}},
    ),
]


@pytest.mark.parametrize(("status", "message", "request_"), REFUSED)
def test_a_bad_request_gets_its_status_and_cause(address, status, message, request_):
    answer = post(address, **request_)
    assert answer.status_code == status and message in answer.json()["error"]


def test_a_full_queue_is_refused_and_then_drains(address):
    port, asked = int(address.rpartition(":")[2]), {"q": "", **EN_FR}
    slow = [socket.create_connection(("127.0.0.1", port)) for _ in range(limits.MOST_REQUESTS)]
    for client in slow:
        client.sendall(
            b"POST /translate HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
            b"Content-Length: 9\r\n\r\n"
        )
    wait_until(lambda: post(address, json=asked).status_code == 429, 30)
    for client in slow:
        client.close()
    wait_until(lambda: post(address, json=asked).ok, 30)


def test_another_address_needs_a_key(babbler_export, project):
    assert "needs an API key" in project.mtadapt(
        "serve", babbler_export, "--host=0.0.0.0", fails=True
    )
    with serving(babbler_export, project / "log", MTADAPT_API_KEY="sésame") as address:
        assert post(address, json={"q": "a", **EN_FR, "api_key": "no"}).status_code == 403
        assert LibreTranslateAPI(address, "sésame").translate("12", "en", "fr") == "12"


def test_an_edited_glossary_is_read_again_and_a_broken_one_stops_translation(
    babbler_export, project
):
    def answer(terms):
        project.write("terms.csv", f"en,fr\n{terms}")
        return post(address, json={"q": "The dose.", **EN_FR})

    project.write("terms.csv", "en,fr\ndose,posologie\n")
    with serving(babbler_export, project / "log", "--glossary", project / "*.csv") as address:
        assert "ration" in answer("dose,ration\n").json()["translatedText"].lower()
        assert answer("dose,ration\ndose,prise\n").status_code == 503
        assert "terms.csv, lines 2 and 3" in (project / "log").read_text()
        assert "prise" in answer("dose,prise\n").json()["translatedText"].lower()
        project.write("week.csv", "dose,mesure\n")
        asked = post(address, json={"q": "The dose.", **EN_FR})
        assert "mesure" in asked.json()["translatedText"].lower()


@pytest.mark.parametrize(
    ("lang", "taken", "refused"),
    [
        ("zh", ["zh", "zh-Hans", "zh-CN"], ["zt", "zh-Hant", "zh-TW"]),
        ("zh_TW", ["zt", "zh-Hant", "zh-TW"], ["zh", "zh-Hans"]),
        ("sr_Latn", ["sr-Latn"], ["sr", "sr-Cyrl"]),
        ("pt", ["pt", "pb", "pt-BR"], ["es"]),
        ("pt_PT", ["pt", "pt-PT"], ["pb"]),
    ],
)
def test_scripts_are_told_apart_also_in_libretranslates_codes(lang, taken, refused):
    api = _Api(Service([Direction(SimpleNamespace(name="", langs=("en", lang)))]), Gate(None))
    listed = json.loads(asyncio.run(api.languages(None)).body)[0]["targets"]
    assert set(listed) <= set(taken)
    for code in taken:
        api._direction({"source": "en", "target": code})
    for code in refused:
        with pytest.raises(UserError, match="is not supported"):
            api._direction({"source": "en", "target": code})


def test_trados_gets_its_tags_around_the_same_words(address):
    asked = {"input": "The  TAGPAIRSTART red TAGPAIREND  car.", "srcLangCode": "en"}
    answer = requests.get(
        f"{address}/MtRestService/TranslateJson", asked | {"trgLangCode": "fr"}, timeout=200
    )
    assert answer.json()["translation"] == "La voiture TAGPAIRSTART rouge TAGPAIREND."

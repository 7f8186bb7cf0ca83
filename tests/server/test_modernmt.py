"""ModernMT's protocol, with ModernMT's own client."""

import io

import pytest
import requests
from glossing import glosser
from modernmt import ModernMT
from modernmt.modernmt import ModernMTException

from served import served

KEY = "a-secret"
CAR, BY_THE_MODEL = "The red car is here.", "La rouge voiture est ici."


def client_of(server, key=KEY):
    """The client has no option for its address, and must never call its makers'."""
    client = ModernMT(key)
    assert client._ModernMT__base_url.startswith("https://")
    client._ModernMT__base_url = f"{server.address}/modernmt"
    return client


def systems(folder):
    return glosser(folder), glosser(folder, ("fr", "en"), str)


@pytest.fixture
def server(tmp_path):
    with served(*systems(tmp_path), key=KEY) as running:
        yield running


@pytest.fixture
def client(server):
    return client_of(server)


def french(client, text=CAR):
    return client.translate("en", "fr", text).translation


def terms(source, target):
    return [{"term": source, "language": "en"}, {"term": target, "language": "fr"}]


def tmx(*units):
    body = "".join(
        f'<tu><tuv xml:lang="en"><seg>{source}</seg></tuv>'
        f'<tuv xml:lang="fr"><seg>{target}</seg></tuv></tu>'
        for source, target in units
    )
    return io.BytesIO(f'<tmx version="1.4"><header/><body>{body}</body></tmx>'.encode())


def test_texts_lists_and_tags_are_translated(client):
    assert client.me().status == "active" and client.list_supported_languages() == ["en", "fr"]
    assert french(client) == BY_THE_MODEL
    car, tagged = client.translate(None, "fr", ["The car", 'Open <g id="1">Xournal</g>.'], [1])
    assert (car.translation, car.detectedLanguage, car.characters) == ("La voiture", "en", 7)
    assert tagged.translation == 'Ouvrez <g id="1">Xournal</g>.'
    page = client.translate("en", "fr", '<img alt="The car">', options={"format": "text/html"})
    assert page.translation == '<img alt="La voiture">'


def test_a_correction_holds_until_it_is_replaced_or_its_memory_is_deleted(client):
    memory, other = client.memories.create("Cars"), client.memories.create("Houses")
    client.memories.add(other.id, "en", "fr", "The house.", "Le logis.")
    job = client.memories.add(memory.id, "en", "fr", CAR, "L’auto rouge est ici.", tuid="7")
    assert client.memories.get_import_status(job.id).progress == 1
    assert french(client) == "L’auto rouge est ici."
    client.memories.replace(memory.id, "7", "en", "fr", "The car.", "L’auto.")
    assert (french(client), french(client, "The car.")) == (BY_THE_MODEL, "L’auto.")
    with pytest.raises(ModernMTException, match="Not learnt: empty"):
        client.memories.replace(memory.id, "7", "en", "fr", "The car.", " ")
    assert french(client, "The car.") == "L’auto."
    client.memories.add(memory.id, "en", "fr", "The car.", "Le véhicule.")
    client.memories.delete(memory.id)
    assert french(client, "The car.") == "La voiture."
    assert french(client, "The house.") == "Le logis."
    assert [each.name for each in client.memories.list()] == ["Houses"]


def test_memories_outlive_the_server(tmp_path):
    with served(*systems(tmp_path)) as server:
        memories = client_of(server).memories
        filled, empty = memories.create("Autos / é"), memories.create("Empty")
        memories.add_to_glossary(filled.id, terms("car", "bagnole"), "unidirectional", None)
    with served(*systems(tmp_path)) as server:
        client = client_of(server)
        assert client.memories.get(filled.id).name == "Autos / é" and "bagnole" in french(client)
        client.memories.add(empty.id, "en", "fr", "The house.", "Le logis.")
        client.memories.delete(filled.id)
        assert (french(client), french(client, "The house.")) == (BY_THE_MODEL, "Le logis.")


def test_a_tmx_teaches_each_direction_and_counts_only_what_is_taken(client):
    units = tmx(("The car.", "L’auto."), ("Open %s now.", "Ouvrez %d maintenant."))
    assert client.memories.import_tmx(1, units).size == 2
    assert french(client, "The car.") == "L’auto."
    assert client.translate("fr", "en", "L’auto.").translation == "The car."
    assert french(client, "Open %s now.") == "Ouvrez %s now."


def test_glossaries_are_imported_extended_and_edited(client):
    def english():
        return client.translate("fr", "en", "Une demeure et une bagnole.").translation

    memories = client.memories
    memories.import_glossary(1, io.BytesIO(b"en,fr\r\ncar,bagnole\r\n \r\n"), "unidirectional")
    memories.import_glossary(1, io.BytesIO(b"tuid,fr,en\n1,demeure,house\n"), "equivalent")
    assert french(client, "The car of the house.") == "La bagnole de la demeure."
    assert english() == "Une house et une bagnole."
    memories.add_to_glossary(1, terms("red", "écarlate"), "equivalent", "colour")
    assert "écarlate" in french(client)
    memories.replace_in_glossary(1, terms("here", "céans"), "equivalent", "colour")
    assert french(client) == "La rouge bagnole est céans."


def glossary(content, kind="unidirectional", **options):
    return lambda client: client.memories.import_glossary(1, io.BytesIO(content), kind, **options)


REFUSED = [
    (400, "de is not supported", lambda client: client.translate("en", "de", "test")),
    (400, "missing q", lambda client: client.translate("en", "fr", [1])),
    (400, "Not learnt: broken", lambda client: client.memories.add(1, "en", "fr", "A %s", "Un")),
    (400, "missing tuid", lambda client: client.memories.replace(1, None, "en", "fr", "a", "b")),
    (400, "upload.tmx", lambda client: client.memories.import_tmx(1, io.BytesIO(b"<tmx"))),
    (400, "malformed terms", lambda c: c.memories.add_to_glossary(1, ["a"], "equivalent", "1")),
    (400, "over 200 characters", lambda client: client.memories.create("a" * 201)),
    (400, "other languages", glossary(b"en,de\ncar,Auto\n")),
    (400, "other languages", glossary(b"")),
    (400, "nothing in it", glossary(b"en,fr\n")),
    (400, "Row 3", glossary(b"en,fr\na,b\nc\n")),
    (400, "UTF-8", glossary(b"en,fr\nsummer,\xe9t\xe9\n")),
    (400, "type is", glossary(b"en,fr\na,b\n", "both")),
    (404, "no memory 9", lambda client: client.memories.delete(9)),
    (404, "no such job", lambda client: client.memories.get_import_status("a")),
    (501, "Compressed", glossary(b"", compression="gzip")),
    (501, "not supported", lambda client: client.memories.edit(1, "Another name")),
    (501, "not supported", lambda client: client.detect_language("a")),
    (501, "not supported", lambda client: client.qe("en", "fr", "a", "b")),
    (501, "not supported", lambda client: client.get_context_vector("en", "fr", "a")),
    (501, "mask_prof", lambda c: c.translate("en", "fr", "a", options={"mask_profanities": True})),
]


def test_what_cannot_be_done_raises_the_clients_own_exception(client):
    for status, message, call in REFUSED:
        with pytest.raises(ModernMTException, match=message) as refusal:
            call(client)
        assert refusal.value.status == status and refusal.value.type != "UnknownException"
    assert client.memories.list() == []


def test_only_the_key_teaches_and_a_get_never_does(server, client):
    with pytest.raises(ModernMTException, match="AuthenticationException"):
        client_of(server, "another").memories.add(1, "en", "fr", CAR, "L’auto rouge est ici.")
    memory = client.memories.create("Cars")
    headers = {"MMT-ApiKey": KEY, "X-HTTP-Method-Override": "DELETE"}
    requests.get(f"{server.address}/modernmt/memories/{memory.id}", headers=headers, timeout=60)
    assert french(client) == BY_THE_MODEL and len(client.memories.list()) == 1

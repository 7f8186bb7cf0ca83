"""Who may translate and who may teach, by the headers that a browser sends."""

import asyncio

import requests

from served import StandInSystem, served

SOURCE, CORRECTED = "The file could not be opened.", "Impossible d'ouvrir le fichier."
FOREIGN = [
    {"Origin": "https://a.example"},
    {"Origin": "http://localhost.a.example"},
    {"Origin": "null"},
    {"Sec-Fetch-Site": "cross-site"},
    {"Host": "a.example:5000", "Origin": "http://a.example:5000"},
    {"Host": "a.example:5000", "Sec-Fetch-Site": "same-origin"},
]
LOCAL = [{"Origin": "http://localhost:3000"}, {"Origin": "moz-extension://4f1c-9a"}]


def statuses(server, headers, **fields):
    """Of translating and of teaching, by a form, which a browser sends without asking first."""
    fields |= {"q": SOURCE, "s": CORRECTED, "source": "en", "target": "fr"}
    return [
        requests.post(f"{server.address}/{route}", fields, headers=headers, timeout=240).status_code
        for route in ("translate", "suggest")
    ]


def test_without_a_key_only_its_own_page_and_programs_can_teach(tmp_path):
    with served(StandInSystem(tmp_path)) as server:
        assert [statuses(server, headers) for headers in FOREIGN] == [[403, 403]] * len(FOREIGN)
        assert [statuses(server, headers) for headers in LOCAL] == [[200, 403]] * len(LOCAL)
        assert not asyncio.run(server.service.directions[0].entries())
        for headers in ({}, {"Origin": server.address}, {"Referer": "https://weblate.example/"}):
            assert statuses(server, headers) == [200, 200]
        for headers, status in ((LOCAL[0], 200), (FOREIGN[0], 400)):
            asked = {**headers, "Access-Control-Request-Method": "POST"}
            preflight = requests.options(f"{server.address}/translate", headers=asked, timeout=240)
            assert preflight.status_code == status


def test_with_a_key_only_the_key_counts(tmp_path):
    with served(StandInSystem(tmp_path), key="sesame") as server:
        for fields in ({}, {"api_key": ""}, {"api_key": "sesam"}):
            assert statuses(server, {"Origin": server.address}, **fields) == [403, 403]
        assert not asyncio.run(server.service.directions[0].entries())
        assert statuses(server, FOREIGN[0], api_key="sesame") == [200, 200]

"""The parts of LibreTranslate's protocol that need no real model."""

import requests
from glossing import glosser

from served import served

EN_FR = {"source": "en", "target": "fr"}


def post(server, route, **fields):
    return requests.post(f"{server.address}/{route}", data=EN_FR | fields, timeout=60)


def test_a_suggestion_with_the_key_holds_at_once_and_a_bad_one_is_no_success(tmp_path):
    def suggested(translation, key="a-secret"):
        return post(server, "suggest", q="Open %s.", s=translation, api_key=key).json()

    with served(glosser(tmp_path), key="a-secret") as server:
        assert suggested("Lancez %s.") == suggested("Lancez %s.") == {"success": True}
        assert suggested("Fermez %s.", key="") == {"error": "Invalid API key"}
        assert suggested("") == {"error": "Not learnt: empty."}
        assert suggested("Lancez.")["error"].endswith("is missing).")
        answer = post(server, "translate", q="Open %s.", api_key="a-secret").json()
        assert answer["translatedText"] == "Lancez %s."


def test_omegat_posts_to_the_address_itself(tmp_path):
    with served(glosser(tmp_path), key="a-secret") as server:
        answer = post(server, "?api_key=a-secret", q="The car").json()
        assert answer == {"translatedText": "La voiture"}


def test_only_weblate_gets_german_for_its_probe(tmp_path):
    with served(glosser(tmp_path)) as server:
        assert post(server, "translate", q="test", target="de").status_code == 400

"""OPUS-CAT's protocol, with the requests that its plug-ins for Trados, memoQ and OmegaT send."""

import re
from urllib.parse import quote_plus

import pytest
import requests
from glossing import glosser

from mtadapt.server.protocols import trados_tags
from served import served

START, END, ALONE = " TAGPAIRSTART ", " TAGPAIREND ", " PLACEHOLDER "
EN_FR = {"srcLangCode": "en", "trgLangCode": "fr"}
MEMORY = """<tmx version="1.4"><header srclang="en"/><body><tu>
<tuv xml:lang="en"><seg>Press <bpt i="1">b</bpt>Save<ept i="1">b</ept> now.</seg></tuv>
<tuv xml:lang="fr"><seg>Cliquez sur <bpt i="1">b</bpt>Enregistrer<ept i="1">b</ept>.</seg></tuv>
</tu></body></tmx>"""


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    folder = tmp_path_factory.mktemp("opus_cat")
    (folder / "memory.tmx").write_text(MEMORY)
    systems = (
        glosser(folder, memories=[folder / "memory.tmx"]),
        glosser(folder, ("en", "zh_TW"), lambda _: "車"),
    )
    with served(*systems) as server:
        yield server.address


def trados(address, action, body=None, **parameters):
    return requests.request(
        "GET" if body is None else "POST",
        f"{address}/MtRestService/{action}",
        params={"tokenCode": "0", **parameters},
        headers={"Content-Type": "application/json"},
        json=body,
        timeout=60,
    )


def in_trados(address, segment):
    """What the editor then shows, with `<`, `>` and `@` for its tags."""
    answer = trados(address, "TranslateJson", input=segment, modelTag="", **EN_FR).json()
    signs = {START.strip(): "<", END.strip(): ">", ALONE.strip(): "@"}
    words = rf"\b({ALONE.strip()}|{START.strip()} ?| ?{END.strip()})\b"
    return re.sub(words, lambda word: signs[word[0].strip()], answer["translation"])


def memoq(address, text, source="eng-GB", target="fre"):
    query = f'input={quote_plus(text)}&srcLangCode={source}&trgLangCode={target}&modelTag=""'
    return requests.get(f"{address}/MtRestService/TranslateJson?tokenCode=0&{query}", timeout=60)


def test_trados_fills_its_settings_and_announces_segments(address):
    assert trados(address, "ListSupportedLanguagePairs").json() == ["en-fr", "en-zh"]
    assert trados(address, "GetLanguagePairModelTags", **EN_FR).json() == ["en_fr"]
    status = trados(address, "CheckModelStatus", modelTag="", **EN_FR).json()
    assert status == "'en_fr' translates en to fr."
    status = trados(address, "CheckModelStatus", srcLangCode="en", trgLangCode="fi").json()
    assert "fi is not supported" in status
    assert trados(address, "PreOrderBatch", ["One.", "Two."], modelTag="", **EN_FR).ok


def test_trados_names_no_script_so_a_tag_chooses_the_system(address):
    asked = {"input": "The car", "srcLangCode": "en", "trgLangCode": "zh"}
    assert trados(address, "TranslateJson", **asked).status_code == 400
    (tag,) = trados(address, "GetLanguagePairModelTags", **asked).json()
    assert trados(address, "TranslateJson", modelTag=tag, **asked).json()["translation"] == "車"
    assert trados(address, "TranslateJson", modelTag="en_fr", **asked).status_code == 400


@pytest.mark.parametrize(
    ("segment", "shown"),
    [
        ("The car & the house.", "La voiture & la maison."),
        (f"Open {START}Xournal{END} here.", "Ouvrez <Xournal> ici."),
        (f"Open {START}{START}Xournal{END}{END}.", "Ouvrez <<Xournal>>."),
        (f"{START}The car is here.{END}", "<La voiture est ici.>"),
        (f"Open {ALONE} & the %s of {ALONE}.", "Ouvrez @ & la %s de @."),
        (f"Press {START}Save{END} now.", "Cliquez sur <Enregistrer>."),
        (ALONE, "@"),
        ("", ""),
    ],
)
def test_trados_gets_its_tags_back(address, segment, shown):
    assert in_trados(address, segment) == shown


def test_tags_that_changed_places_are_not_taken_for_each_other():
    source = trados_tags.as_html(f"{ALONE} of {ALONE}.")
    first, second = re.findall("<.*?>", source)
    assert trados_tags.from_html(f"{first} de {second}.", source) == "PLACEHOLDER de PLACEHOLDER."
    assert trados_tags.from_html(f"{second}的{first}。", source) == "的。PLACEHOLDER PLACEHOLDER"


def test_memoq_names_languages_in_three_letters_and_reads_xml_to_restore_tags(address):
    answer = memoq(address, "The car & the house +1").json()
    assert answer["translation"] == "La voiture & la maison +1"
    assert "".join(answer["SegmentedTranslation"]) == "La voiture &amp; la maison +1"
    assert memoq(address, "The car", "eng", "zho-TW").json()["translation"] == "車"


def test_an_error_is_no_json_which_memoq_would_take_for_an_empty_translation(address):
    answer = memoq(address, "The car", target="ger")
    assert answer.status_code == 400 and "ger is not supported" in answer.text
    with pytest.raises(requests.JSONDecodeError):
        answer.json()


def test_omegat_spells_the_path_otherwise_and_sends_its_tags_as_text(address):
    base = f"{address}/MTRestService"
    assert requests.get(f"{base}/ListSupportedLanguagePairs", timeout=60).ok
    asked = {"srcLangCode": "en-US", "trgLangCode": "fr-FR", "tokenCode": "0", "modelTag": ""}
    asked["input"] = "Open <g0>Xournal</g0> here <x1/>."
    answer = requests.get(f"{base}/TranslateJson", asked, timeout=60).json()
    assert answer["translation"] == "Ouvrez <g0>Xournal</g0> ici <x1/>."


def test_what_is_not_supported_is_no_success(address):
    assert trados(address, "Customize", {"Input": []}, **EN_FR).status_code == 501
    assert trados(address, "StoreTranslation", **EN_FR).status_code == 404
    assert trados(address, "TranslateJson", **EN_FR).status_code == 400


def test_a_key_goes_into_the_field_for_the_host(tmp_path):
    with served(glosser(tmp_path), key="a-secret") as server:
        for host, status in (("/a-secret/", 200), ("/another/", 403)):
            answer = trados(f"{server.address}{host}:8500", "TranslateJson", input="car", **EN_FR)
            assert answer.status_code == status
        assert trados(server.address, "TranslateJson", input="car", **EN_FR).status_code == 403

"""Each architecture is told its direction in its own way, and refuses one that it lacks."""

import json
import shutil

import pytest
import transformers
from transformers.models.m2m_100.tokenization_m2m_100 import FAIRSEQ_LANGUAGE_CODES as M2M_CODES
from transformers.models.nllb.tokenization_nllb import FAIRSEQ_LANGUAGE_CODES as NLLB_TOKENS

from mtadapt.encoding.subwords.language_tokens import ANY_TOKEN, tags_of, token_for
from mtadapt.errors import UserError
from mtadapt.families.huggingface.languages import Languages
from mtadapt.plan.targets import resolve

SERBO_CROATIAN = [">>bos_Latn<<", ">>hrv<<", ">>srp_Cyrl<<", ">>srp_Latn<<"]


def controls(project, adopting, kind, direction, **keys):
    stock = {"direction": direction, "pretrained": {"name": "./model", **keys}}
    adopting(project, kind=kind).config["systems"] |= {"stock": stock, "tuned": {"like": "stock"}}
    folder = project.build(f"models/stock/{direction[:2]}/subwords.model").parent.parent
    stated = project.json(folder / "ctranslate2/config.json")["control_tokens"]
    parts = [stated[name] for name in ("before_source", "after_source", "before_target")]
    return ["".join(part).replace("<control ", "<").replace("▁", " ") for part in parts]


@pytest.mark.parametrize(
    ("kind", "direction", "keys", "expected"),
    [
        ("flan_t5", "fr-en", {}, [" translate French to English:", "</s>", "<pad>"]),
        ("t5", "fr-en", {"prompt": "to English:"}, [" to English:", "</s>", "<pad>"]),
        ("marian_multi", "en-es", {}, ["<>>spa<<>", "</s>", "<pad>"]),
        ("madlad", "en-es", {}, [" <<2es>>", "</s>", "<pad>"]),
        ("nllb", "ko-tw", {}, ["<kor_Hang>", "</s>", "</s><twi_Latn>"]),
        ("nllb", "ar-zh", {}, ["<arb_Arab>", "</s>", "</s><zho_Hans>"]),
        (
            "nllb",
            "fa-zh",
            {"language_tokens": {"zh": "zho_Hant"}},
            ["<pes_Arab>", "</s>", "</s><zho_Hant>"],
        ),
        ("m2m_100", "de-ja", {}, ["<__de__>", "</s>", "</s><__ja__>"]),
        ("mbart", "de-zh", {}, ["", "</s><de_DE>", "<zh_CN>"]),
    ],
)
def test_the_direction_gives_the_tokens(project, adopting, kind, direction, keys, expected):
    assert controls(project, adopting, kind, direction, **keys) == expected


@pytest.mark.parametrize(
    ("kind", "direction", "keys", "message"),
    [
        ("t5", "fr-en", {}, "translates only en-fr, so not fr-en"),
        ("marian", "fr-en", {}, "translates en-fr, not fr-en"),
        ("marian_multi", "en-it", {}, "no token for Italian"),
        ("marian_multi", "de-fr", {}, "translates en-roa, not de-fr"),
        ("mbart", "en-sw", {}, "no token for Swahili"),
        ("nllb", "en-zh", {"language_tokens": {"zh": "zho_Hanz"}}, "did you mean 'zho_Han"),
    ],
)
def test_an_unknown_direction_is_refused(project, adopting, kind, direction, keys, message):
    with pytest.raises(UserError, match=message):
        controls(project, adopting, kind, direction, **keys)


def test_each_of_a_models_own_codes_gets_its_token():
    nllb = tags_of(NLLB_TOKENS, ANY_TOKEN)
    assert len(nllb) == 202
    for token in nllb:
        assert token_for(token, nllb) == token
        assert token_for(token[:3], nllb)[:3] == token[:3]
    m2m = tags_of([f"__{code}__" for code in M2M_CODES["m2m100"]], ANY_TOKEN)
    assert [token_for(code, m2m) for code in M2M_CODES["m2m100"]] == list(m2m)
    assert token_for("nso", m2m) == "__ns__"


@pytest.mark.parametrize(
    ("lang", "tokens", "expected"),
    [
        ("ps", NLLB_TOKENS, "pbt_Arab"),
        ("qu", NLLB_TOKENS, "quy_Latn"),
        ("ff", NLLB_TOKENS, "fuv_Latn"),
        ("ak", NLLB_TOKENS[::-1], "aka_Latn"),
        ("no", NLLB_TOKENS, "nob_Latn"),
        ("zh_TW", NLLB_TOKENS, "zho_Hant"),
        ("fr_CA", NLLB_TOKENS, "fra_Latn"),
        ("sr_Latn", NLLB_TOKENS, None),
        ("zh_TW", [">>cmn_Hans<<", ">>cmn_Hant<<"], ">>cmn_Hant<<"),
        ("zh", [">>zho_Hant<<", ">>yue<<"], None),
        ("ms", [">>ind<<"], None),
        ("pt_BR", [">>pt<<", ">>pt_BR<<", ">>pt_PT<<"], ">>pt_BR<<"),
        ("fr", ["<2fr_CA>", "<2fr>"], "<2fr>"),
    ],
)
def test_a_token_is_of_the_language_and_of_any_script_asked_for(lang, tokens, expected):
    assert token_for(lang, tags_of(tokens, ANY_TOKEN)) == expected


@pytest.mark.parametrize(
    ("stated", "tokens", "direction", "expected"),
    [
        ("en-sh", SERBO_CROATIAN, "en-hr", ">>hrv<<"),
        ("en-sh", SERBO_CROATIAN, "en-bs", ">>bos_Latn<<"),
        ("en-sh", SERBO_CROATIAN, "en-sr", ">>srp_Cyrl<<"),
        ("en-sh", SERBO_CROATIAN, "en-sr_Latn", ">>srp_Latn<<"),
        ("sh-en", [], "hr-en", None),
        ("en-cpf", [">>hat<<", ">>mfe<<"], "en-ht", ">>hat<<"),
        ("cpp-en", [], "pap-en", None),
        ("en-euq", [], "en-eu", None),
        ("en-fr", [], "en-fr_CA", None),
    ],
)
def test_opus_mt_takes_the_members_of_a_group(tiny_model, stated, tokens, direction, expected):
    source, target = stated.split("-")
    tokeniser = transformers.AutoTokenizer.from_pretrained(
        tiny_model("marian"), source_lang=source, target_lang=target
    )
    languages = Languages("opus", transformers.MarianConfig(), {}, tokeniser, tokens, [])
    assert languages.cue(direction.split("-"), None, {}).target_token == expected
    with pytest.raises(UserError, match=f"translates {stated}, not de-ja"):
        languages.cue(["de", "ja"], None, {})


@pytest.mark.parametrize(
    ("name", "stated", "known", "message"),
    [
        ("facebook/mbart-large-50-one-to-many-mmt", {}, ["en", "de"], "only from English"),
        ("./copy", {"_name_or_path": "mbart-50-one-to-many"}, ["en", "de"], "only from English"),
        ("facebook/mbart-large-50-many-to-one-mmt", {}, ["fr", "en"], "only into English"),
        ("./copy", {"forced_bos_token_id": 1}, ["fr", "en"], "only into English"),
    ],
)
def test_a_one_sided_mbart_refuses_other_directions(name, stated, known, message):
    tokens = ["de_DE", "en_XX", "fr_XX"]
    languages = Languages(name, transformers.MBartConfig(), stated, None, tokens, [])
    assert languages.cue(known, None, {}).target_token.startswith(known[1])
    with pytest.raises(UserError, match=f"{message}, so not fr-de"):
        languages.cue(["fr", "de"], None, {})
    assert languages.cue(["fr", "de"], None, {"fr": "fr_XX", "de": "de_DE"}).source_token == "fr_XX"


@pytest.mark.parametrize(
    ("kind", "direction", "stored", "is_wrong"),
    [
        ("t5", "en-fr", {}, False),
        ("marian_multi", "en-fr", {}, False),
        ("nllb", "ar-ps", {}, False),
        ("madlad", "en-fr", {"before_source": ["<control <2fr>>"]}, True),
        ("nllb", "tw-ak", {"before_source": ["<control aka_Latn>"]}, True),
    ],
)
def test_only_a_wrongly_stored_tokeniser_gets_a_new_key(
    project, adopting, kind, direction, stored, is_wrong
):
    def planned():
        return resolve(project.plan(), "models/stock/bundle.json").file.artefact.spec.vocabulary

    stock = {"direction": direction, "pretrained": "./model"}
    adopting(project, kind=kind).config["systems"] |= {"stock": stock, "tuned": {"like": "stock"}}
    first = planned()
    project.build("models/stock/bundle.json", last_step=False)
    assert planned().key == first.key
    manifest = project.json(first.manifest)
    del manifest["revision"]
    manifest["control_tokens"] |= stored
    project.write(first.manifest, json.dumps(manifest))
    second = planned()
    assert (second.key != first.key) == is_wrong
    project.build("models/stock/bundle.json", last_step=False)
    shutil.rmtree(first.folder)
    assert planned().key == second.key

"""Each architecture is told its direction in its own way, and refuses one that it lacks."""

import pytest

from mtadapt.errors import UserError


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

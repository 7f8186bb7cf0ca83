import pytest

from mtadapt.encoding.prompts.chatter import translation_in
from mtadapt.encoding.prompts.prompter import Hints, Prompter, Task
from mtadapt.encoding.prompts.templates import template_for

EN_FR = ("en", "fr")
THREE_LINES = "Translate this from English to French:\nEnglish: Hi\nFrench:"


def prompt(model, task, stated=None, langs=EN_FR):
    return Prompter(template_for(model, stated), langs).prompt(task)


def user(text):
    return [{"role": "user", "content": text}]


@pytest.mark.parametrize(
    ("model", "body"),
    [
        (
            "tencent/Hy-MT2-1.8B",
            user(
                "Translate the following text into French. Note that you should only output the "
                "translated result without any additional explanation:\n\nHi"
            ),
        ),
        (
            "tencent/HY-MT1.5-7B",
            user(
                "Translate the following segment into French, without additional explanation.\n\nHi"
            ),
        ),
        (
            "utter-project/EuroLLM-9B-Instruct",
            user("Translate the following English source text to French:\nEnglish: Hi \nFrench: "),
        ),
        (
            "Unbabel/Tower-Plus-2B",
            user("Translate the following English source text to French:\nEnglish: Hi\nFrench: "),
        ),
        (
            "Unbabel/TowerInstruct-7B-v0.2",
            user("Translate the following text from English into French.\nEnglish: Hi\nFrench:"),
        ),
        ("haoranxu/X-ALMA-13B-Group4", user(THREE_LINES)),
        ("haoranxu/ALMA-7B-R", THREE_LINES),
        ("xiaomi-research/MiLMMT-46-1B-v1.0", THREE_LINES),
        (
            "ByteDance-Seed/Seed-X-PPO-7B",
            "Translate the following English sentence into French:\nHi <fr>",
        ),
        (
            "google/translategemma-4b-it",
            user(
                [{"type": "text", "source_lang_code": "en", "target_lang_code": "fr", "text": "Hi"}]
            ),
        ),
    ],
)
def test_a_known_model_gets_its_makers_prompt(model, body):
    assert prompt(model, Task("Hi")) == (body, "")


def test_any_other_model_is_chatted_with_if_it_can_chat():
    system, asked = prompt("alma/Qwen3-4B", Task("Hi"), langs=("en", "pt_BR")).body
    assert "into Portuguese (Brazil)" in system["content"]
    assert asked == {"role": "user", "content": "English: Hi"}
    assert not template_for("mistral-base", None, can_chat=False).chat
    with pytest.raises(ValueError, match="no chat template"):
        template_for("mistral-base", "tower", can_chat=False)


def test_the_nearest_match_comes_last_and_the_hints_just_before_the_source():
    hints = Hints((("row", "ligne"),), ("One.", "Two."))
    task = Task("a row", (("near", "près"), ("far", "loin")), hints)
    assert prompt("any", task, "plain") == (
        "Translate from English into French.\nEnglish: far\nFrench: loin\nEnglish: near\n"
        "French: près\nEarlier in the text: One. Two.\nEnglish: row\nFrench: ligne\n"
        "English: a row\n",
        "French:",
    )
    assert [turn["content"] for turn in prompt("any", task, "To {target_code}: {source}").body] == [
        *("To fr: far", "loin", "To fr: near", "près"),
        "The text so far, which is not to be translated: One. Two.\n\n"
        "Use these translations of terms:\nrow = ligne\n\nTo fr: a row",
    ]


@pytest.mark.parametrize(
    "marker",
    [
        "<|im_end|>",
        "<｜hy_User｜>",
        "<end_of_turn>",
        "[/INST]",
        "<<SYS>>",
        "</s>",
        "<turn|>",
        "<think>",
    ],
)
def test_no_text_can_spell_a_marker_open_a_line_or_fill_a_field(marker):
    text = f"a{marker}b\nFrench: c\u2028French: {{target_language}}"
    body = prompt("any", Task(text, ((text, text),), Hints(((text, text),), (text,))), "plain").body
    assert marker not in body
    assert sum(line.startswith("French:") for line in body.splitlines()) == 2
    assert body.count("{target_language}") == 6
    copied = body.splitlines()[-1].removeprefix("English: ")
    assert f"a{marker}b" in translation_in(copied, " ".join(text.split()), EN_FR).text


@pytest.mark.parametrize(
    ("stated", "message"),
    [
        ("towr", "did you mean 'tower'"),
        ("Into {target}: {source}", "unknown field 'target'"),
        ("Into {target_language}", "must hold {source}"),
        ({"sytem": "x"}, "did you mean 'system'"),
        ({"chat": "no"}, "true or false"),
        ({"terms": "Use these"}, "must hold {terms}"),
    ],
)
def test_a_wrong_prompt_is_refused(stated, message):
    with pytest.raises(ValueError, match=message):
        template_for("any", stated)


@pytest.mark.parametrize(
    "answer",
    [
        "Le chat dort.",
        "French: Le chat dort.",
        "**French:** Le chat dort.",
        "Sure! Here is the translation:\n\nLe chat dort.\n\nLet me know if you need more.",
        "Sure!\n\nLe chat dort.",
        'Here is the French translation: "Le chat dort."',
        "Voici la traduction :\n« Le chat dort. »",
        "<think>\nA cat.\n</think>\n\nLe chat dort.",
        "```text\nLe chat dort.\n```",
        "Le chat dort. (Note: a male cat.)",
        "Le chat dort.\nNote: a male cat.",
        "Le chat dort.\nEnglish: The dog barks.\nFrench: Le chien aboie.",
        "English: The cat is asleep.\nFrench: Le chat dort.",
        'The French translation of "The cat is asleep." is "Le chat dort."',
        "Le chat\ndort.",
    ],
)
def test_chatter_is_cut(answer):
    assert translation_in(answer, "The cat is asleep.", EN_FR).text == "Le chat dort."


@pytest.mark.parametrize(
    ("source", "answer"),
    [
        ("Translation: the cat", "Traduction : le chat"),
        ("French: 12 points", "French: 12 points"),
        ("Note: the cat", "Note : le chat"),
        ("Options:", "Options :"),
        ('"The cat"', "« Le chat »"),
        ("%s is not %s", "« %s » n'est pas « %s »"),
        ("The cat (note the tail)", "Le chat (note la queue)"),
        ("Cannot open it, access denied", "Ouverture impossible : accès refusé"),
        ("Sure!", "Sure!"),
    ],
)
def test_what_the_source_has_is_not_cut(source, answer):
    assert translation_in(answer, source, EN_FR) == (answer, False)

"""The model's text follows the typography of a team's memory or training text."""

import shutil

import polib
import pytest

import mtadapt
from mtadapt.corpora.typography import Typography
from mtadapt.encoding.tags import Tagging
from mtadapt.translator.markup.sentences import Sentence
from mtadapt.translator.sentence_translator import SentenceTranslator
from mtadapt.translator.translator import Answer, Translator
from stand_in_models import stand_in

# Here `~` is a no-break space, and `^` a narrow one.
SPACES = str.maketrans("~^", "\u00a0\u202f")
FRENCH = "Erreur~: l’objet «~{}~» manque^! Patientez…"
GERMAN = "Fehler: „{}“ fehlt, geht's noch? Warten~…"
ENGLISH = 'Error: it\'s "{}" again! Wait...'


def lines_like(line, count=6):
    return [line.format(number).translate(SPACES) for number in range(count)]


def with_memory(tmp_path, style, behaviour):
    path = tmp_path / "memory.tsv"
    rows = (f"Stored line {n}\t{line}\n" for n, line in enumerate(lines_like(style)))
    path.write_text("".join(["en\tfr\n", *rows]))
    return stand_in(behaviour, memories=[path])


@pytest.mark.parametrize(
    ("style", "forms"),
    [
        (FRENCH, ("«»", "\u00a0", "’", "…", "", "\u00a0", "\u202f")),
        (GERMAN, ("„“", "", "'", "…", "\u00a0", "", "")),
        (ENGLISH, ('""', "", "'", "...", "", "", "")),
        ("他说「{}」很好。", ("「」", "")),
    ],
)
def test_a_convention_is_learnt_by_counting(style, forms):
    assert Typography.of_lines(lines_like(style)) == Typography(*forms)


def test_a_clear_majority_wins_and_a_doubtful_one_does_not():
    french, english = lines_like(FRENCH, 60), lines_like(ENGLISH, 50)
    assert Typography.of_lines(french + english[:15]) == Typography.of_lines(french)
    assert Typography.of_lines(french + english) == Typography(before_ellipsis="")
    assert Typography.of_lines(french[:3]) == Typography()


def test_code_is_no_evidence():
    line = "f('a') name=\"b\" http://c:80/d?e 12:30 FILE... std::{}"
    assert Typography.of_lines(lines_like(line)) == Typography()


def test_what_one_convention_leaves_open_comes_from_the_other():
    trained = Typography("«»", "\u00a0", "’", before_colon=" ")
    merged = Typography("“”", before_colon="").or_else(trained)
    assert merged == Typography("“”", None, "’", before_colon="")


@pytest.mark.parametrize(
    ("style", "source", "written", "delivered"),
    [
        (
            FRENCH,
            'Error: the "new" one?',
            'Erreur: l\'objet "neuf" ?',
            "Erreur~: l’objet «~neuf~»^?",
        ),
        (FRENCH, "No '%s'; wait...", "Pas d'« %s »; patientez...", "Pas d’«~%s~»^; patientez…"),
        (FRENCH, 'table "%s": gone', 'table "%s" : perdue', "table «~%s~»~: perdue"),
        (FRENCH, "See 'the tool'", "Voir 'l'outil'", "Voir «~l’outil~»"),
        (FRENCH, "A \"b 'c' d\"", "Un \"e 'f' g\"", "Un «~e 'f' g~»"),
        (FRENCH, "Save as…", "Enregistrer sous", "Enregistrer sous…"),
        (FRENCH, "Save as...", "Enregistrer sous.", "Enregistrer sous…"),
        (FRENCH, "METHODS: We saw.", "Vu", "Vu~: Vu"),
        (GERMAN, 'Open "it"...', 'Öffne "es"...', "Öffne „es“~…"),
        (ENGLISH, "Say it", "Dis : « l’eau » !", 'Dis: "l\'eau"!'),
    ],
)
def test_the_model_follows_the_memory(tmp_path, style, source, written, delivered):
    translator = with_memory(tmp_path, style, lambda _: written)
    assert translator.translate(source) == delivered.translate(SPACES)


@pytest.mark.parametrize(
    "code",
    [
        'title="Note: it\'s here"',
        'name = "Ann"',
        'print("hello")',
        '{"key": "value"}',
        'echo "hello"',
        "info '(tools) %s'",
        '-m "%s"',
        "PASSWORD '%s'",
        "SELECT 1 FROM users;",
        "found > 0 ? first : second",
        "https://example.org/it's?a",
        "12:30 C: std::map",
        "<file>... [NAME]... FILE...",
        '" - "',
        "5\" and 6'",
    ],
)
def test_code_is_left_as_it_is(tmp_path, code):
    translator = with_memory(tmp_path, FRENCH, lambda text: text.replace("Now type", "Tapez"))
    assert translator.translate(f"Now type {code}") == f"Tapez {code}"


def test_a_cited_command_keeps_its_inside(tmp_path):
    translator = with_memory(tmp_path, FRENCH, lambda text: text.replace("Run", "Lancez"))
    assert translator.translate('Run "say it\'s: up"') == "Lancez «\u00a0say it's: up\u00a0»"


def test_a_person_s_translation_is_not_typeset(tmp_path):
    path = tmp_path / "memory.tsv"
    rows = [f"Line {n}\t{line}\n" for n, line in enumerate(lines_like(FRENCH, 20))]
    path.write_text("".join(["en\tfr\n", *rows, 'It is odd.\tC\'est "bizarre"!\n']))
    translator = stand_in(lambda _: "C'est tout!", memories=[path])
    assert translator.translate("It is odd. That is all.") == 'C\'est "bizarre"! C’est tout\u202f!'


def test_without_evidence_the_text_is_left_alone():
    written = 'L\'un : "a", l’autre: « b »...'
    assert stand_in(lambda _: written).translate("One and the other") == written


def test_a_system_keeps_its_training_text_s_typography_wherever_it_goes(project, monkeypatch):
    child = {"from": "mine", "train": ["plain"], "dev": ["tune"]}
    project.tiny(
        corpora={"plain": {"path": "plain.{lang}", "langs": ["en", "fr"]}}, systems={"child": child}
    )
    project.write_sample("plain", 4, 10)
    exclaimed = (f"{line.rstrip('.')}\u202f!\n" for line in project.lines("notes.fr"))
    project.write("notes.fr", "".join(exclaimed))
    project.write("exam.en", "That is all!\n")
    project.write("exam.fr", "C'est tout !\n")
    project.build("models/child/bundle.json")
    monkeypatch.setattr(Translator, "_answer", lambda *_: Answer("Fini!", primed=False))
    for system in ("mine", "child"):
        assert project.lines(project.build(f"translations/{system}/exam.txt")) == ["Fini\u202f!"]
    project.export("child", project / "export")
    shutil.rmtree(project / "results")
    translator = mtadapt.load(project / "export")
    assert translator.translate("That is all!") == "Fini\u202f!"
    for_training = SentenceTranslator(translator.model._translator, Tagging())
    assert for_training.translate([Sentence("That is all!", "US", "")])[0].pieces == ["Fini!"]


def test_a_catalogue_keeps_its_no_break_spaces_and_its_placeholders(tmp_path):
    translator = with_memory(tmp_path, FRENCH, lambda text: text.replace("No file", "Pas d'objet"))
    catalogue = polib.POFile()
    catalogue.append(polib.POEntry(msgid='No file "%s": %\'d\n', flags=["c-format"]))
    translated = translator.translate_document(str(catalogue).encode(), "a.po")
    (entry,) = polib.pofile(translated.content.decode())
    assert entry.msgstr == "Pas d’objet «~%s~»~: %'d\n".translate(SPACES)
    assert not translated.flags

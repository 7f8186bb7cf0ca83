"""What a system takes as a correction, and that each holds at once."""

import gzip
import shutil

import pytest

from mtadapt.corpora.corpus import Segment, write_corpus
from mtadapt.corpora.formats.saved_pairs import SavedPair
from mtadapt.corrections.reviewed_files import read_reviewed
from mtadapt.corrections.screening import Refusals
from mtadapt.corrections.system import TaughtSystem
from mtadapt.corrections.teaching import ProtectedSet, Teaching
from mtadapt.errors import UserError
from mtadapt.store.files import write_manifest
from stand_in_models import stand_in

LONG = "The file could not be opened"
HEADER = 'msgid ""\nmsgstr "Language: fr\\nPlural-Forms: nplurals=2; plural=n > 1;\\n"\n\n'
XLIFF = (
    '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">'
    '<file source-language="en" target-language="fr"><body>{}</body></file></xliff>'
)


def taught(folder, protected=(), **options):
    translator = stand_in(**options)
    teaching = Teaching(
        description=translator._description,
        base=folder,
        name="mine",
        log_file=folder / "mine.corrections.jsonl",
        learnt_root=folder / "learnt",
        protected=protected,
    )
    return TaughtSystem(translator, teaching)


def learn(system, path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    refusals = Refusals()
    return system.correct(read_reviewed(path, system.langs, refusals), path.name, refusals)


def translated(system, name, content):
    return system.translator().translate_document(content.encode(), name).content.decode()


def message(source, target="", context=None):
    return f'msgctxt "{context}"\n' * bool(context) + f'msgid "{source}"\nmsgstr "{target}"\n\n'


def test_another_process_s_corrections_and_terms_hold_at_once_until_taken_back(tmp_path):
    serving, other = taught(tmp_path), taught(tmp_path)
    text = f"{LONG}\nMind the gap"
    assert serving.translator().translate(text) == text
    loaded = serving.translator().model._translator
    other.correct([SavedPair(LONG, "Impossible d'ouvrir le fichier")], "a client")
    other.add_terms([("gap", " écart | écarts")], "a client")
    assert serving.translator().translate(text) == "Impossible d'ouvrir le fichier\nMind the écart"
    assert serving.translator().model._translator is loaded
    assert other.take_back([entry.id for entry in other.entries()]) == 2
    assert serving.translator().translate(text) == text


def test_a_correction_keeps_to_its_context_and_plural_form(tmp_path):
    system, forms = taught(tmp_path), 'msgid "One file"\nmsgid_plural "%d files"\n'
    plural = f'#, c-format\n{forms}msgstr[0] "Un fichier"\nmsgstr[1] "%d fichiers"\n'
    receipt = learn(system, tmp_path / "a.po", HEADER + message("Open", "Ouvrir") + plural)
    assert len(receipt.new) == 3
    learn(system, tmp_path / "b.po", HEADER + message("Open", "Ouvert", "state"))
    asked = "".join(message("Open", "", context) for context in (None, "state", "other"))
    answer = translated(system, "c.po", f'{HEADER}{asked}{forms}msgstr[0] ""\nmsgstr[1] ""\n')
    assert [line for line in answer.splitlines() if line.startswith("msgstr")][1:] == [
        *('msgstr "Ouvrir"', 'msgstr "Ouvert"', 'msgstr "Open"'),
        *('msgstr[0] "Un fichier"', 'msgstr[1] "%d fichiers"'),
    ]


def test_it_beats_a_memory_except_for_a_label_that_the_memory_has_in_that_context(tmp_path):
    memory = message(LONG, "Vieille phrase", "menu") + message("Open", "Ouvert", "state")
    (tmp_path / "memory.po").write_text(HEADER + memory + message("Close", "Clore"))
    system = taught(tmp_path, memories=[tmp_path / "memory.po"])
    learn(system, tmp_path / "a.po", HEADER + message("Close", "Refermer"))
    rows = f"{LONG}\tLe fichier ne s'ouvre pas\nOpen\tOuvrir\nClose\tFermer\n"
    learn(system, tmp_path / "a.tsv", rows)
    asked = message(LONG, "", "menu") + message("Open", "", "state") + message("Close")
    answer = translated(system, "b.po", HEADER + asked)
    assert all(f'msgstr "{t}"' in answer for t in ("Le fichier ne s'ouvre pas", "Ouvert", "Fermer"))


def test_a_tool_s_tags_come_back_where_the_translator_put_them(tmp_path):
    system, source = taught(tmp_path), '<source>A <g id="1">red</g> car <x id="2"/></source>'
    target = 'Une voiture <g id="1">rouge</g> <x id="2"/>'
    units = [
        f"{source}<target>{target}</target>",
        '<source>Hi <x id="1"/></source><target>Salut</target>',
    ]
    content = "".join(f'<trans-unit id="{n}">{unit}</trans-unit>' for n, unit in enumerate(units))
    receipt = learn(system, tmp_path / "a.xlf", XLIFF.format(content))
    assert receipt.left_out == {"broken placeholders or tags": 1}
    asked = XLIFF.format(f'<trans-unit id="9">{source}</trans-unit>')
    assert target in translated(system, "b.xlf", asked)


@pytest.mark.parametrize(
    ("source", "target", "reason"),
    [
        (LONG, " \n", "empty"),
        ("", "Rien", "empty"),
        (LONG, "Die Datei konnte nicht geöffnet werden", "in the wrong language"),
        ("Le fichier ne peut pas être ouvert", LONG, "in the wrong language"),
        (f"{LONG} for writing", f"{LONG} for writing", "in the wrong language"),
        ("Open %s now", "Ouvrez maintenant", "broken placeholders or tags"),
        ("Open %s now", "Ouvrez %s et %d", "broken placeholders or tags"),
        ("%s has %d rows", "%d lignes dans %s", "broken placeholders or tags"),
        ("Open it now", "Ouvrez %s", "broken placeholders or tags"),
        ("Hello {name}", "Bonjour {nom}", "broken placeholders or tags"),
        ("A <b>red</b> car", "Une voiture <b>rouge", "broken placeholders or tags"),
        (LONG, "mot " * 6000, "too long"),
        (LONG, "fichier \ud800", "not text"),
        ("%s has %d rows", "%2$d lignes dans %1$s", None),
        (
            "Cannot read %s",
            "Impossible de lire %s à 100% de sa taille",
            "broken placeholders or tags",
        ),
        ("Cannot read %s", "Impossible de lire %s à 100 %% de sa taille", None),
        ("%s is 100% sure", "%s est sûr à 100 %", None),
        ("100% sure", "sûr à 100 %", None),
        ("_Open\n", "Ouvrir", None),
        ("PostgreSQL", "PostgreSQL", None),
    ],
    ids=lambda value: ascii(value)[:24],
)
def test_what_is_left_out_is_counted_by_reason(tmp_path, source, target, reason):
    receipt = taught(tmp_path).correct([SavedPair(source, target)], "a client")
    assert receipt.left_out == ({reason: 1} if reason else {})
    assert (tmp_path / "mine.corrections.jsonl").exists() == (not reason)


def test_a_message_s_flags_say_what_its_placeholders_are(tmp_path):
    messages = [("qt", "Row %1", "Ligne"), ("c", "%f left", "reste %g"), ("c", "a\\n", "b")]
    content = "".join(f"#, {kind}-format\n{message(*texts)}" for kind, *texts in messages)
    receipt = learn(taught(tmp_path), tmp_path / "a.po", HEADER + content)
    assert [entry.pair.source for entry in receipt.new] == ["%f left"]
    assert (
        receipt.summary() == "1 new, 0 known already, 2 left out (2 broken placeholders or tags)."
    )


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.po", HEADER + message(LONG)),
        ("a.xlf", XLIFF.format(f'<trans-unit id="1"><source>{LONG}</source></trans-unit>')),
    ],
    ids=["po", "xliff"],
)
def test_our_own_unreviewed_output_is_not_learnt(tmp_path, name, content):
    system = taught(tmp_path, behaviour=lambda text: "Le fichier ne s'ouvre pas")
    receipt = learn(system, tmp_path / name, translated(system, name, content))
    assert (receipt.new, receipt.left_out) == ([], {"unreviewed": 1})


def test_the_table_for_reviewers_is_refused(tmp_path):
    table = "place\torigin\tconfidence\tsource\ttranslation\nline 1\tmodel\t0.5\tdog\tchien\n"
    with pytest.raises(UserError, match="lists machine output"):
        learn(taught(tmp_path), tmp_path / "review.tsv", table)


@pytest.mark.parametrize(
    ("name", "row", "count", "limit"),
    [
        ("a.tsv", "dog\tchien\n", 20_001, "20,000 translations"),
        ("a.tsv", "dog\tchien\n", 300_001, "300,000 lines"),
        ("a.po.gz", "x" * 1000, 20_001, "20 MB"),
        ("a.tmx", "<tu></tu>", 20_001, "20,000 translations"),
    ],
    ids=["translations", "lines", "bytes", "units"],
)
def test_an_over_long_file_is_refused(tmp_path, name, row, count, limit):
    content = (row * count).encode()
    with pytest.raises(UserError, match=f"{name} has over {limit}"):
        learn(
            taught(tmp_path), tmp_path / name, gzip.compress(content) if "gz" in name else content
        )


def test_a_test_set_s_sentence_is_left_out_in_either_language_and_inside_a_longer_text(tmp_path):
    pair, folder = (LONG, "Le fichier ne peut pas être ouvert"), tmp_path / "exam"
    write_manifest(folder / "corpus.json", write_corpus(folder, ["en", "fr"], [Segment(pair, 1)]))
    exam = ProtectedSet("exam", folder, True, "results/exam")
    pairs = [(f"Sorry. {LONG.upper()}!", "Désolé. Échec !"), ("It fails", pair[1]), ("No", "Non")]
    receipt = taught(tmp_path, [exam]).correct([SavedPair(*pair) for pair in pairs], "a client")
    assert receipt.left_out == {"in a test set": 2} and len(receipt.new) == 1
    shutil.rmtree(folder)
    with pytest.raises(UserError, match="mtadapt run results/exam"):
        taught(tmp_path, [exam]).correct([SavedPair("Yes", "Oui")], "a client")

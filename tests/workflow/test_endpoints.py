"""An endpoint as a system, against a mock on loopback."""

import re
import shutil
import signal
import subprocess
import sys
import threading

import pytest

import mtadapt
from mtadapt.errors import UserError
from served_models import completion, failure, serving, source_in

KEY = "sk-very-secret"
EXAM = {
    "The cat sleeps on the roof.": "Le chat dort sur le toit.",
    "The dog barks at night.": "Le chien aboie la nuit.",
    "A bird sings in the tree.": "Un oiseau chante dans l'arbre.",
}
NOTES = {
    "The cat sleeps on the sofa.": "Le chat dort sur le canapé.",
    "The dog barks at dawn.": "Le chien aboie à l'aube.",
    "A bird sings in the cage.": "Un oiseau chante dans la cage.",
    "Nobody came yesterday.": "Personne n'est venu hier.",
}
FRENCH = EXAM | NOTES | {"roof": "toiture", "barks": "Il aboie"}
FRENCH["The cat sleeps on the red roof too."] = "Le chat dort aussi sur le toit rouge."
PRIMING = {"m": 2, "store": ["notes"]}


def chatty(request):
    return completion(f"Sure! Here is the translation:\n\n{FRENCH.get(source_in(request), 'Hein')}")


@pytest.fixture
def mock(project, monkeypatch):
    monkeypatch.setenv("TEST_KEY", KEY)
    with serving() as server:
        server.answer = chatty
        endpoint = {"url": server.url, "model": "m", "key_variable": "TEST_KEY", "at_once": 1}
        project.tiny(
            systems={"remote": {"direction": "en-fr", "endpoint": endpoint}},
            tables={"mine": {"systems": ["remote"]}},
        )
        for name, pairs in (("exam", EXAM), ("notes", NOTES)):
            project.write(f"{name}.en", "\n".join(pairs) + "\n")
            project.write(f"{name}.fr", "\n".join(pairs.values()) + "\n")
        yield server


def translations(project, system="remote"):
    return project.build(f"translations/{system}/exam.txt").read_text().splitlines()


def exported(project):
    project.make("models/remote/bundle.json")
    project.export("remote", project / "export")
    return mtadapt.load(project / "export")


def test_a_killed_run_resumes_and_its_key_is_nowhere(project, mock):
    dry = project.snakemake("--dry-run")
    assert f"1 job(s) will send to {mock.url}: about 1 kB of text to translate" in dry
    assert not mock.requests
    has_two_answers = threading.Event()
    mock.script = [chatty({"prompt": source}) for source in list(EXAM)[:2]]
    mock.answer = lambda _: has_two_answers.set()
    manifest = project.build("translations/remote/exam.txt", last_step=False).with_suffix(".json")
    step = [sys.executable, "-m", "mtadapt", "step", manifest, "--log", "step.log"]
    with subprocess.Popen(step, cwd=project.folder) as job:
        assert has_two_answers.wait(300)
        job.send_signal(signal.SIGKILL)
    mock.answer = chatty
    project.snakemake("results/tables/mine.tsv")
    assert list(map(source_in, mock.requests[3:])) == list(EXAM)[2:]
    assert float(project.table("results/tables/mine.tsv")[0]["exam"]) == 100
    counts = project.json(manifest)
    assert [counts[n] for n in ("requests", "stored_answers", "prompt_tokens")] == [1, 2, 30]
    project.make("report.html")
    exported(project)
    files = [path for path in project.folder.rglob("*") if path.is_file()]
    assert set(mock.keys) == {f"Bearer {KEY}"}
    assert not [path for path in files if KEY.encode() in path.read_bytes()]


def test_a_rerun_asks_nothing_but_a_new_prompt_does(project, mock, monkeypatch):
    first = translations(project)
    shutil.rmtree(project / "results/store")
    project.configure(systems={"remote": {"endpoint": {"at_once": 2}}})
    with monkeypatch.context() as without_key:
        without_key.delenv("TEST_KEY")
        assert translations(project) == first and len(mock.requests) == 3
    changes = {"prompt": "plain", "options": {"max_tokens": 9}, "leave_out": ["temperature"]}
    project.configure(systems={"remote": {"endpoint": changes}})
    mock.answer = lambda _: completion(" Voilà qui est fait.\nEnglish: More", "length")
    assert translations(project) == ["Voilà qui est fait."] * 3
    assert mock.paths[3:] == ["/v1/completions"] * 3
    assert mock.requests[-1]["max_tokens"] == 9 and "temperature" not in mock.requests[-1]


def test_a_wrong_key_leaves_no_row(project, mock):
    mock.script, mock.answer = [completion("Un")], lambda _: failure(401)
    with pytest.raises(UserError, match="refused the key"):
        project.make("tables/mine.tsv")
    assert not [*project.folder.rglob("translation.*"), *project.folder.rglob("score.json")]


def test_matches_and_their_controls(project, mock):
    systems = {
        "near": {"like": "remote", "priming": PRIMING},
        "random": {"like": "near", "priming": {"retriever": "random"}},
        "copy": {"matches_of": "near"},
    }
    project.configure(systems=systems, tables={"mine": {"systems": list(systems)}})
    project.make("tables/mine.tsv")
    assert project.lines("results/translations/copy/exam.txt") == list(NOTES.values())[:3]
    shown = [[turn["content"] for turn in r["messages"][2::2]] for r in mock.requests]
    assert [matches[-1] for matches in shown[:3]] == list(NOTES.values())[:3]
    assert shown[3:] and all(len(set(matches)) == 2 for matches in shown[3:])
    assert len(shown) <= 6


def test_a_memory_answers_what_it_has_and_joins_the_matches_of_the_rest(project, mock):
    project.configure(systems={"remote": {"priming": PRIMING}})
    project.make("translations/remote/exam.txt")
    exported(project)
    project.write("new.tsv", "en\tfr\nThe cat sleeps on the red roof.\tMinou dort en haut.\n")
    translator = mtadapt.load(project / "export", memory=project / "new.tsv")
    translator.translate("The cat sleeps on the red roof.\nThe cat sleeps on the red roof too.")
    (request,) = mock.requests[3:]
    shown = [turn["content"] for turn in request["messages"][2::2]]
    assert shown == ["Le chat dort sur le canapé.", "Minou dort en haut."]


@pytest.mark.parametrize(
    "too_long",
    [failure(400, "This model's maximum context length is 64 tokens"), completion("Le", "length")],
)
def test_a_prompt_that_the_server_finds_too_long_loses_a_match(project, mock, too_long):
    mock.answer = lambda request: too_long if len(request["messages"]) > 4 else chatty(request)
    project.configure(systems={"remote": {"priming": PRIMING}})
    assert translations(project) == list(EXAM.values())
    assert {len(request["messages"]) for request in mock.requests} == {4, 6}


def test_a_server_without_room_for_a_sentence_stops_the_job_until_it_has_some(project, mock):
    mock.answer = lambda _: failure(400, "the request exceeds the available context size")
    with pytest.raises(UserError, match="no room for even a short sentence"):
        translations(project)
    mock.answer = chatty
    assert translations(project) == list(EXAM.values())


@pytest.mark.parametrize(
    ("response", "kind"),
    [
        (completion("Le chat dort sur", "length"), "omission"),
        (completion(""), "empty|untranslated"),
        (completion(None, "content_filter"), "empty|untranslated"),
        (completion("I cannot translate this."), "refusal|untranslated"),
    ],
)
def test_a_cut_or_empty_answer_is_flagged_and_asked_for_once(project, mock, response, kind):
    mock.answer = lambda _: response
    flags = exported(project).translate_document(b"The cat sleeps on the roof.", "a.txt").flags
    assert any(re.fullmatch(kind, flag.kind) for flag in flags) and len(mock.requests) == 1


def test_tags_terms_and_the_sentences_before_reach_a_document(project, mock):
    project.write("terms.tsv", "en\tfr\ndog\tchien\n")
    decode = {"glossary": "terms.tsv", "sentences_before": 1}
    project.configure(systems={"remote": {"decode": decode}})
    page = "<p>The cat sleeps on the <b>roof</b>.</p><p>The dog <i>barks</i> at night.</p>"
    translator = exported(project)
    translation = translator.translate_document(page.encode(), "a.html")
    assert translation.content.decode() == (
        "<p>Le chat dort sur le <b>toit</b>.</p><p>Le chien <i>aboie</i> la nuit.</p>"
    )
    second = mock.requests[1]["messages"][-1]["content"]
    assert "dog = chien" in second and "The cat sleeps on the roof." in second
    assert not translation.flags
    (flag,) = translator.translate_document(
        b"<p>A <b>bird</b> sings in the tree.</p>", "a.html"
    ).flags
    assert flag.detail == "a tag was placed by its position alone"


@pytest.mark.parametrize("keys", [{"forward": True}, {"sampling": {"temperature": 0.7}}])
def test_it_relabels_and_back_translates(project, mock, keys):
    translate = {"from": ["notes"], "with": "remote", "shards": 2, **keys}
    project.configure(corpora={"made": {"translate": translate}})
    made = [set(segment.texts) for segment in project.segments("made")]
    assert made == [set(pair) for pair in NOTES.items()]
    assert {request["temperature"] for request in mock.requests} == {0.7 * ("sampling" in keys)}


@pytest.mark.parametrize(
    ("system", "message"),
    [
        ({"endpoint": {"url": f"http://me:{KEY}@127.0.0.1/v1"}}, "can hold no password"),
        ({"endpoint": {"url": "127.0.0.1:8000"}}, "expected an address"),
        ({"endpoint": {"key_variable": KEY}}, "name a variable"),
        ({"endpoint": {"api_key": KEY}}, "unknown key 'api_key'"),
        ({"endpoint": {"options": {"stream": True}}}, "`stream` is set by mtadapt"),
        ({"endpoint": {"prompt": "Translate it"}}, "unknown prompt"),
        ({"like": None, "endpoint": {"model": "m"}}, "'url' is missing"),
        ({"endpoint": {"at_once": 2}, "pretrained": "maker/model"}, "pretrained: an `endpoint`"),
        ({"decode": {"beam": 4}}, "decode.beam: an `endpoint` is used as"),
        ({"decode": {"precision": "int8"}}, "decode.precision: an `endpoint` is used as"),
        ({"train": ["notes"]}, "train: an `endpoint` is used as"),
        ({"priming": {"m": 1}}, "`store` is missing"),
        ({"like": None, "from": "remote", "train": ["notes"]}, "has no weights here"),
        ({"like": None, "members": ["remote", "mine"]}, "has no weights here"),
        ({"like": None, "matches_of": "remote"}, "is not primed"),
    ],
)
def test_what_does_not_fit_is_refused_without_repeating_a_key(project, mock, system, message):
    stated = {key: value for key, value in ({"like": "remote"} | system).items() if value}
    with pytest.raises(UserError, match=message) as error:
        project.configure(systems={"other": stated}).plan()
    assert KEY not in str(error.value)

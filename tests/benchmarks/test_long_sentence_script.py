from benchmarks import long_sentences
from projects import SHARED_DATA, needs_real_corpora


@needs_real_corpora
def test_a_model_that_has_learnt_nothing_falls_short_and_is_flagged(project, capsys, monkeypatch):
    monkeypatch.setattr(long_sentences, "LEAST_WORDS", 80)
    project.tiny().build("models/mine/model.pt")
    project.export("mine", project / "export")
    long_sentences.measure(project / "export", SHARED_DATA, with_bleu=False, shows=False)
    first, second = capsys.readouterr().out.splitlines()[-2:]
    assert ", 0 unflagged" not in first and ", 0 unflagged" in second

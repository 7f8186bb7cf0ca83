"""The benchmark of the checks runs, at a size that measures nothing."""

from benchmarks import checks
from stand_in_models import stand_in


def test_second_tries_are_counted_and_every_document_is_translated(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(checks.mtadapt, "load", lambda _: stand_in(lambda text: f"{text} 7"))
    catalogue = tmp_path / "a.po"
    catalogue.write_bytes(checks.DOCUMENTS["messages.po"](5))
    checks.share(tmp_path, catalogue, 3)
    checks.growth(tmp_path, 1)
    printed = capsys.readouterr().out
    assert "3 sentence(s) were tried again" in printed
    assert printed.count("times the memory") == len(checks.DOCUMENTS)

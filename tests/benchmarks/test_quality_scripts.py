from benchmarks import confidence, omissions
from projects import SHARED_DATA, needs_real_corpora


def test_a_clause_is_cut_without_a_trace_in_the_capital_or_the_stop():
    translation = (
        "Quand la fièvre est élevée, il boit un verre d'eau et sa mère appelle le médecin."
    )
    assert [(case.position, case.translation) for case in omissions.cuts("", translation)] == [
        ("start", "Il boit un verre d'eau et sa mère appelle le médecin."),
        ("middle", "Quand la fièvre est élevée, et sa mère appelle le médecin."),
        ("end", "Quand la fièvre est élevée, il boit un verre d'eau."),
    ]


@needs_real_corpora
def test_cut_translations_are_flagged_and_whole_ones_are_not(t5_export, capsys):
    omissions.measure(t5_export, SHARED_DATA, year=19, sentences=4)
    whole, cut, *_ = capsys.readouterr().out.splitlines()
    assert whole.startswith("whole: 0 of 2") and cut.startswith("cut: 2 of 2")


def test_the_least_confident_line_has_the_edits(t5, t5_export, tmp_path, capsys):
    sources, references = tmp_path / "lines.en", tmp_path / "lines.fr"
    sources.write_text("The house is very big.\n" * 4 + "Flimsy gizmos wobble.\n")
    needs_no_edit = t5.translate("The house is very big.\n")
    references.write_text(needs_no_edit * 4 + "Les bidules fragiles branlent.\n")
    confidence.measure(t5_export, sources, references)
    _, by_confidence, by_length = capsys.readouterr().out.splitlines()
    assert "lines holds 100.0%" in by_confidence and "lines holds 0.0%" in by_length

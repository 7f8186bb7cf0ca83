"""The ready studies, with a tiny random language model."""

from projects import FLOAT32, OFFLINE, synthetic
from tiny_language_models import save_language_model

LINES = {"en": "The patient has a fever.\n", "fr": "Le patient a de la fièvre.\n"}
BRIEF = {"max_updates": 2, "validate_every": 2, "warmup_updates": 1, "select": "loss"}


def configured(project, study, **corpora):
    save_language_model("llama", project / "model")
    for lang, line in LINES.items():
        project.write(f"exam.{lang}", line)
    corpora["test"] = {"path": "exam.{lang}"}
    settings = {"studies": [study], "direction": "en-fr", "decode": {"beam": 1}}
    return project.configure(OFFLINE, FLOAT32, settings, corpora=corpora)


def rows_of(project, table):
    """Those that have a score."""
    project.make(f"tables/{table}.tsv")
    return [row["id"] for row in project.table(f"results/tables/{table}.tsv") if row["test"]]


def test_prompting_has_rows_on_terms_once_it_has_a_glossary(project):
    configured(project, "prompting", memory=synthetic("medical", 2, 1))
    project.configure(systems={"lm": {"pretrained": "model"}})
    assert "one model" not in str(project.plan().table("prompting").spec.warnings)
    on_matches = ["lm", "lm_random", "lm_near", "copy"]
    assert rows_of(project, "prompting") == on_matches
    project.write("terms.tsv", "en\tfr\nfever\tfièvre\ncough\ttoux\n")
    project.configure(systems={"lm_terms": {"decode": {"glossary": "terms.tsv"}}})
    assert rows_of(project, "prompting") == [*on_matches, "lm_random_terms", "lm_terms"]


def test_compare_takes_it_as_a_parent(project):
    project.write("few.fr", "Le traitement a réduit la douleur.\nLa dose était trop faible.\n")
    project.write("tune.tsv", "The dose is high.\tLa dose est forte.\n")
    configured(
        project,
        "compare",
        general=synthetic("general", 2, 1),
        in_domain=synthetic("medical", 1, 2),
        monolingual={"path": "few.fr", "langs": ["fr"]},
        dev={"path": "tune.tsv"},
    )
    project.configure(pretrained="model", pretrained_training=BRIEF, resources={"shards": 1})
    assert rows_of(project, "compare") == [
        *("parent_en_fr", "baseline", "longer", "fine_tuning", "tags", "back_translation"),
        *("priming", "rejuvenation", "ensemble"),
    ]

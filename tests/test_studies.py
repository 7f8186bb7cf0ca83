import re

import pytest

from mtadapt.demo.grammar import Grammar
from mtadapt.store.artefacts import with_upstream

TABLE6 = ["TE1", "TE2", "TE3", "TE4", "TE5", "TF1", "TF2", "TF3"]


@pytest.mark.parametrize("budget", ["demo", "laptop", "gpu", "paper"])
@pytest.mark.parametrize("data", ["demo", "public"])
def test_every_table_dry_runs(project, data, budget):
    printed = project.snakemake(
        "-n", "--quiet", "rules", "--config", f"data={data}", f"budget={budget}"
    )
    assert re.search(r"^table +6$", printed, re.MULTILINE)
    assert re.search(r"^train +38$", printed, re.MULTILINE)
    assert not list(project.folder.glob("results/store/*/*/spec.json"))


def test_table_6_needs_ten_models_and_24_translations(project):
    plan = project.plan()
    behind = with_upstream([plan.table("table6")])
    assert sorted(a.context["name"] for a in behind if a.stage == "train") == ["E1", "F1", *TABLE6]
    assert sum(artefact.stage == "decode" for artefact in behind) == 24
    assert not any(artefact.stage == "download" for artefact in behind)
    layout = plan.layouts["table6"]
    assert [row["id"] for row in layout.rows] == TABLE6
    assert layout.header[-8:] == [
        *("SUBHEAD", "published_SUBHEAD", "ABS", "published_ABS", "US", "published_US"),
        *("data", "budget"),
    ]
    assert layout.rows[1]["published_SUBHEAD"] == "38.7"


def test_the_news_tables_have_the_papers_rows_and_share_their_models(project):
    plan = project.configure(budget="paper").plan()
    for name, rows, models in (("table8", 8, 7), ("table9", 6, 6), ("table10", 12, 9)):
        assert len(plan.layouts[name].rows) == rows
        assert sum(a.stage == "train" for a in with_upstream([plan.table(name)])) == models
    assert [row.get("published_newstest2021") for row in plan.layouts["table8"].rows] == [
        *[None] * 7,
        "28.1",
    ]
    model = plan.models.model(plan.trained["de_fr_submitted"])
    assert model.input("vocabulary").settings.items() >= {"method": "bpe", "size": 40_000}.items()
    assert (
        model.settings["architecture"].items()
        >= {"width": 1024, "pre_norm": True, "tie": "all"}.items()
    )
    assert model.settings["training"]["lr"] == 7e-4
    stored = [part.context["name"] for part in model.input("mixture").inputs["store"]]
    assert "news_backtranslated_fr" in stored
    assert "older_news_backtranslated_fr" not in stored


def test_each_direction_is_tested_on_its_own_files_and_tagged_as_medline(project):
    plan = project.plan()
    for evaluation in plan.layouts["table6"].evaluations:
        system = evaluation.system
        assert evaluation.corpus == f"medline20_{'2'.join(system.langs)}"
        lead = plan.evaluations.translation(evaluation).settings["tagging"]["lead"]
        assert [system.tags.names[slot] for slot in lead] == ["<M>", "<@medline>"]


def test_the_paper_budget_has_the_papers_sizes(project):
    plan = project.configure(budget="paper").plan()
    for name, width in (("E0", 512), ("TE3", 512), ("TE5", 1024)):
        model = plan.models.model(plan.trained[name])
        training = model.settings["training"]
        assert model.input("vocabulary").settings["size"] == 32_000
        assert model.settings["architecture"] == {
            "encoder_layers": 6,
            "decoder_layers": 6,
            "width": width,
            "feed_forward": 4 * width,
            "heads": 8,
            "pre_norm": False,
            "tie": "decoder",
        }
        assert (training["lr"], training["warmup_updates"]) == (5e-4, 4000)
        assert (training["batch_tokens"], training["batches_per_update"]) == (4096, 4)
        assert training["max_updates"] == 300_000
    assert [system.training.max_epochs for system in plan.trained["E4"].lineage()] == [4, None]


def test_a_users_corpus_can_take_the_place_of_a_studys(project):
    project.write_sample("own", 1, 2)
    project.configure(corpora={"taus": {"path": "own.{lang}", "langs": ["en", "fr"]}})
    assert project.lines(project.build("corpora/taus/imported.en")) == project.lines("own.en")


@pytest.mark.parametrize("file_format", ["plain", "blocks", "tmx", "tsv"])
@pytest.mark.parametrize("langs", [["en", "fr"], ["de", "zh"]])
def test_synthetic_text_passes_the_real_importers_unchanged(project, file_format, langs):
    recipe = {"topic": "medical", "documents": 5, "seed": 3}
    corpus = {"synthetic": recipe, "langs": langs, "format": file_format}
    segments = project.configure(data="none", corpora={"text": corpus}).segments("text")
    blocks = [block for n in range(5) for block in Grammar("medical").document(3, n).blocks]
    expected = [tuple(s[lang] for lang in langs) for block in blocks for s in block.sentences]
    assert [segment.texts for segment in segments if not segment.heading] == expected
    assert len({segment.section for segment in segments}) >= (6 if file_format == "blocks" else 1)

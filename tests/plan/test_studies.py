import re
from collections import Counter

import pytest

from mtadapt.cluster import sizing
from mtadapt.demo.grammar import Grammar
from mtadapt.store.artefacts import with_upstream

TABLE6 = ["TE1", "TE2", "TE3", "TE4", "TE5", "TF1", "TF2", "TF3"]


def test_every_table_dry_runs(project):
    printed = project.snakemake("-n", "--quiet", "rules", "--config", "data=public", "budget=paper")
    assert re.search(r"^table +17$", printed, re.MULTILINE)
    assert re.search(r"^train +74$", printed, re.MULTILINE)
    assert not list(project.folder.glob("results/store/*/*/spec.json"))


@pytest.mark.parametrize("budget", ["demo", "laptop", "gpu", "paper"])
@pytest.mark.parametrize("data", ["demo", "public", "full"])
def test_every_job_of_every_table_is_planned_and_sized(project, data, budget):
    plan = project.supply_full_data().configure(data=data, budget=budget).plan()
    jobs = with_upstream(map(plan.table, plan.layouts))
    stages = Counter(job.stage.name for job in jobs)
    assert (stages["table"], stages["train"]) == (19, 85)
    for job in jobs:
        assert sizing.memory_mb(job.spec, 1) >= 1000 and sizing.minutes(job.spec, 1) >= 15


def test_table_6_needs_ten_models_and_24_translations(project):
    plan = project.plan()
    behind = with_upstream([plan.table("table6")])
    assert sorted(a.name for a in behind if a.stage.name == "train") == ["E1", "F1", *TABLE6]
    assert sum(artefact.stage.name == "decode" for artefact in behind) == 24
    assert not any(artefact.stage.name == "download" for artefact in behind)
    layout = plan.layouts["table6"]
    assert [row["id"] for row in layout.rows] == TABLE6
    start = layout.header.index("SUBHEAD")
    assert layout.header[start : start + 4] == [
        *("SUBHEAD", "published_SUBHEAD", "SUBHEAD_ci", "SUBHEAD_p")
    ]
    assert list(layout.score_columns) == ["SUBHEAD", "ABS", "US"]
    assert layout.header[-5:] == ["baseline", "translated_in", "note", "data", "budget"]
    assert set(layout.score_columns["US"].directions) == {"en-fr", "fr-en"}
    assert layout.rows[1]["published_SUBHEAD"] == "38.7"


def test_the_news_tables_have_the_papers_rows_and_share_their_models(project):
    plan = project.configure(budget="paper").plan()
    for name, rows, models in (("table8", 8, 7), ("table9", 6, 6), ("table10", 12, 9)):
        assert len(plan.layouts[name].rows) == rows
        assert sum(a.stage.name == "train" for a in with_upstream([plan.table(name)])) == models
    assert [row.get("published_newstest2021") for row in plan.layouts["table8"].rows] == [
        *[None] * 7,
        "28.1",
    ]
    model = plan.models.model(plan.trained["de_fr_submitted"])
    assert (
        model.spec.vocabulary.spec.settings().items() >= {"method": "bpe", "size": 40_000}.items()
    )
    assert (
        model.spec.settings()["architecture"].items()
        >= {"width": 1024, "pre_norm": True, "tie": "all"}.items()
    )
    assert model.spec.settings()["training"]["lr"] == 7e-4
    stored = [part.name for part in model.spec.mixture.spec.datastore]
    assert "news_backtranslated_fr" in stored
    assert "older_news_backtranslated_fr" not in stored


def test_tencents_tables_have_the_papers_rows_and_recipes(project):
    plan = project.configure(budget="paper").plan()
    sizes = {1: (9, 0), 2: (17, 0), 3: (3, 13), 4: (3, 13), 5: (3, 18), 6: (2, 0), 7: (2, 3)}
    for number, (rows, models) in sizes.items():
        name = f"tencent_table{number}"
        assert len(plan.layouts[name].rows) == rows
        assert sum(a.stage.name == "train" for a in with_upstream([plan.table(name)])) == models
    for name, dropout in (("deep", 0.1), ("hybrid", 0.1), ("big", 0.3), ("large", 0.3)):
        german, chinese = (plan.trained[f"{pair}_all_{name}"] for pair in ("de_en", "zh_en"))
        assert german.parent is None
        assert (german.training.dropout, german.training.select) == (dropout, "loss")
        assert (german.training.average_last, german.training.patience) == (None, None)
        assert (chinese.training.average_last, chinese.training.average_every) == (5, None)
        assert german.training.batch_tokens * german.training.batches_per_update == 8 * 8192
    searches = [plan.ensembles[name].decode for name in ("en_de_all", "zh_en_all")]
    assert [(s.beam, s.length_penalty) for s in searches] == [(4, 0.6), (8, 2)]


@pytest.mark.parametrize("budget", ["demo", "laptop", "gpu", "paper"])
def test_every_budget_keeps_each_architectures_character(project, budget):
    plan = project.configure(budget=budget).plan()
    deep, hybrid, big, large = (
        plan.trained[f"de_en_general_{name}"].architecture
        for name in ("deep", "hybrid", "big", "large")
    )
    assert deep.encoder_layers == hybrid.encoder_layers > large.encoder_layers > big.encoder_layers
    assert big.width == large.width > deep.width == hybrid.width
    assert hybrid.recurrent_layers > deep.recurrent_layers == 0
    assert {(a.pre_norm, a.tie) for a in (deep, hybrid, big, large)} == {(True, "none")}


def test_the_wmt20_table_says_what_is_missing_until_it_is_supplied(project):
    best, ours = project.table(project.build("tables/tencent_table6.tsv"))
    assert (best["De_En"], best["published_En_Zh"]) == ("", "46.86")
    assert (ours["De_En"], ours["published_De_En"]) == ("needs the group biomedical20", "41.65")
    before = {artefact.key for artefact in project.plan().store if artefact.stage.name == "train"}
    recipe = {"topic": "medical", "documents": 1, "seed": 20}
    supplied = {"synthetic": recipe, "langs": ["de", "en"], "role": "test", "direction": "de-en"}
    plan = project.configure(corpora={"biomedical20": supplied}).plan()
    assert [e.system.name for e in plan.layouts["tencent_table6"].evaluations] == ["de_en_all"]
    assert {artefact.key for artefact in plan.store if artefact.stage.name == "train"} == before


def test_the_table_of_counts_counts_the_bound_corpora(project):
    rows = {row["id"]: row for row in project.table(project.build("tables/tencent_table2.tsv"))}
    german = rows["shuffled.de-en"]
    assert german["De_En"] == german["En"] == str(len(project.segments("ufal_de_en")))
    assert rows["shuffled.cs-en"]["En"] == "not supplied"


def test_each_direction_is_tested_on_its_own_files_and_tagged_as_medline(project):
    plan = project.plan()
    for evaluation in plan.layouts["table6"].evaluations:
        system = evaluation.system
        assert evaluation.corpus == f"medline20_{'2'.join(system.langs)}"
        lead = plan.evaluations.translation(evaluation).artefact.spec.tagging.lead
        assert [system.tags.names[slot] for slot in lead] == ["<M>", "<@medline>"]


def test_the_paper_budget_has_the_papers_sizes(project):
    plan = project.configure(budget="paper").plan()
    for name, width in (("E0", 512), ("TE3", 512), ("TE5", 1024)):
        model = plan.models.model(plan.trained[name])
        training = model.spec.settings()["training"]
        assert model.spec.vocabulary.spec.settings()["size"] == 32_000
        assert model.spec.settings()["architecture"] == {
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


def test_the_evidence_averages_only_the_end_of_a_training(project):
    project.supply_postgresql()
    plan = project.configure(data="public", budget="laptop", studies=["evidence"]).plan()
    training = plan.trained["scratch_averaged"].training
    assert (training.max_updates, training.average_last, training.average_every) == (500, 5, 30)

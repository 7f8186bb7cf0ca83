"""What a priming config plans, what an edit to it redoes, and what is refused."""

import pytest

from mtadapt.errors import UserError
from mtadapt.plan import targets
from mtadapt.store.artefacts import with_upstream

PRIMED = {"systems": {"primed": {"from": "mine", "priming": {"recipe": "paper"}}}}
TARGET = "scores/primed/exam.json"


def planned(project, target=TARGET):
    artefacts = with_upstream([targets.resolve(project.plan(), target).file.artefact])
    return {artefact.key: artefact for artefact in artefacts}


def redone(project, edit):
    before = planned(project)
    return [a for key, a in planned(project.configure(edit)).items() if key not in before]


def primed(**keys):
    return {"systems": {"primed": keys}}


@pytest.fixture
def project(project):
    project.write_sample("extra", 5, 2)
    return project.tiny(PRIMED, corpora={"extra": {"path": "extra.{lang}", "langs": ["en", "fr"]}})


@pytest.mark.parametrize("decode", [{"min_sim": 0.8}, {"min_sim": 0}, {"primed": False}])
def test_a_threshold_trains_embeds_and_searches_nothing(project, decode):
    assert [a.stage.name for a in redone(project, primed(decode=decode))] == ["decode", "score"]


def test_a_corpus_added_to_a_store_is_all_that_is_embedded_and_searched(project):
    new = redone(project, primed(decode={"store": ["notes", "extra"]}))
    assert [a.spec.corpus_name for a in new if a.stage.name == "embed"] == ["extra"]
    assert [a.stage.name for a in new if a.stage.name in ("search", "train")] == ["search"]


def test_a_corpus_added_to_the_training_store_is_all_that_is_embedded(project):
    new = redone(project, primed(priming={"store": ["notes", "extra"]}))
    assert [a.spec.corpus_name for a in new if a.stage.name == "embed"] == ["extra"]
    assert [a.name for a in new if a.stage.name == "train"] == ["primed"]


def test_more_neighbours_in_a_prime_need_no_new_search(project):
    stages = [a.stage.name for a in redone(project, primed(priming={"m": 3}))]
    assert stages == ["prime", "train", "decode", "score"]


@pytest.mark.parametrize("k", [1, 50])
def test_k_retrains_nothing(project, k):
    stages = {a.stage.name for a in redone(project, primed(priming={"k": k}))}
    assert stages == {"search", "neighbours", "decode", "score"}


def test_a_model_that_is_stored_under_another_k_is_taken_over(project, monkeypatch):
    def model():
        return project.plan().models.model(project.plan().trained["primed"])

    with monkeypatch.context() as as_first_released:
        as_first_released.setattr("mtadapt.plan.models.models.USUAL_K", 4)
        weights = project.build("models/primed/model.pt")
    assert model().folder != weights.parent
    assert project.plan().store.equivalent(model()).folder == weights.parent
    assert project.build("models/primed/model.pt").samefile(weights)


def test_the_papers_primed_systems_get_their_baselines_epochs_below_the_papers_budget(project):
    project.config = {}
    for budget, share in {"laptop": "both", "paper": None}.items():
        plan = project.configure(budget=budget).plan()
        for name in ("de_fr_primed", "de_fr_submitted", "fr_de_submitted"):
            assert plan.models.model(plan.trained[name]).spec.primed_share == share


def test_a_users_primed_system_has_a_fair_recipe_unless_it_asks_for_the_papers(project):
    plan = project.configure(systems={"usual": {"from": "mine", "priming": {}}}).plan()
    recipes = {
        name: (system.priming.share, system.priming.batch_by, system.decode.min_sim)
        for name, system in plan.trained.items()
        if system.priming
    }
    assert recipes == {"usual": (0.8, "pairs", "auto"), "primed": ("both", "tokens", None)}


def test_a_declared_size_gives_a_job_to_each_shard(project):
    project.configure(corpora={"notes": {"size": 1_200_000}})
    shards = [planned(project, f"indexes/primed/notes.{n}.npy").popitem()[1] for n in range(3)]
    assert [
        (shard.spec.settings()["shard"], shard.spec.settings()["shards"]) for shard in shards
    ] == [
        (0, 3),
        (1, 3),
        (2, 3),
    ]
    # For the training text, the dev set and the test set.
    assert sum(artefact.stage.name == "search" for artefact in planned(project).values()) == 9


def test_a_derived_corpus_has_the_size_of_its_sources(project):
    corpora = {
        "extra": {"size": 900},
        "few": {"select": {"from": "extra", "sample": 200}},
        "back": {"translate": {"from": ["few", "extra"], "with": "mine"}},
    }
    most_lines = project.configure(corpora=corpora).plan().corpora.most_lines
    assert [most_lines(name) for name in ("few", "back", "notes")] == [200, 1100, None]


def test_a_copy_of_a_studys_system_shares_its_model_and_follows_its_edits(tmp_path, project):
    project.config = {}
    copy = {"like": "de_fr_submitted", "decode": {"min_sim": 0.9}}
    keys = set()
    for edit in ({}, {"de_fr_primed": {"training": {"lr": 0.001}}}):
        plan = project.configure(systems={"copy": copy, **edit}).plan()
        models = {plan.models.model(plan.trained[n]).key for n in ("copy", "de_fr_primed_bt_tag")}
        assert len(models) == 1
        keys |= models
    assert len(keys) == 2


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (primed(priming={"store": []}), r"systems\.primed\.priming\.store: the datastore is empty"),
        (primed(decode={"store": []}), r"systems\.primed\.decode\.store: the datastore is empty"),
        (
            {**primed(decode={"store": ["none"]}), "groups": {"none": []}},
            r"decode\.store: this names no",
        ),
        (primed(decode={"store": ["exam"]}), r"decode\.store: 'exam' has `role: test`"),
        (primed(priming={"m": 4, "k": 3}), r"systems\.primed\.priming: m \(4\).* k \(3\)"),
        (primed(decode={"min_sim": 85}), r"decode\.min_sim: a similarity is .* not 85"),
        (primed(priming={"train_min_sim": -1.5}), r"train_min_sim: a similarity is"),
        (primed(adapt={"to": "exam", "min_sim": 2}), r"adapt\.min_sim: a similarity is"),
        (primed(adapt={"min_sim": 0.5}), r"adapt needs `from`.*`adapt\.to`"),
        (primed(adapt={"to": "exam"}, train=["notes"]), "either `adapt` or `train`"),
        (primed(priming={"encoder": "primed"}), "cycle: system primed needs system primed"),
        (primed(priming={"encoder": "mien"}), r"`encoder`: unknown system 'mien'"),
        (primed(like="primed"), "cycle"),
        (primed(priming={"retriever": "fuzy"}), "unknown retriever 'fuzy'; did you mean 'fuzzy'"),
        (primed(priming={"share": 0.5, "batch_by": "tokens"}), "needs `share: both`"),
        (primed(dev=[], decode={"min_sim": "auto"}), "`dev` must name .* `decode.min_sim: auto`"),
        (
            {
                **primed(priming={"store": ["extra"]}),
                "corpora": {
                    "extra": {"path": {"en": "extra.en", "de": "extra.fr"}, "langs": ["en", "de"]}
                },
            },
            r"priming\.store: corpus 'extra' has no 'fr' side",
        ),
        ({"systems": {"mine": {"priming": {}}}}, r"systems\.mine\.priming: `encoder` is missing"),
        (
            {"systems": {"mine": {"decode": {"min_sim": 0}}}},
            r"mine\.decode\.min_sim: .* not trained for",
        ),
        (
            {"systems": {"mine": {"decode": {"store": ["notes"]}}}},
            r"mine\.decode\.store: .* not trained for",
        ),
        ({"resources": {"shard_keys": 500_001}}, r"resources\.shard_keys: .*500000"),
        (
            {
                "systems": {
                    "back": {"like": "mine", "direction": "fr-en"},
                    "primed": {"priming": {"encoder": "back"}},
                }
            },
            "'back' reads fr, not en",
        ),
    ],
)
def test_bad_settings_are_refused_before_any_job(project, edit, message):
    with pytest.raises(UserError, match=message):
        project.configure(edit).plan()


def test_an_unprimed_system_has_no_priming_report(project):
    with pytest.raises(UserError, match="'mine' is not primed"):
        targets.resolve(project.plan(), "priming/mine/exam.bands.tsv")


def test_a_sample_has_the_asked_size_and_keeps_its_order(project):
    select = {"few": {"from": "notes", "sample": 50}, "all": {"from": "notes", "sample": 10**7}}
    project.configure(corpora={name: {"select": recipe} for name, recipe in select.items()})
    whole, lines = project.segments("notes"), [s.line for s in project.segments("few")]
    assert lines == sorted(set(lines))
    assert len(lines) == 50
    assert 15 < sum(line > len(whole) / 2 for line in lines) < 35
    assert project.segments("all") == whole

"""Selection by cross-entropy difference, rejuvenation, and other sources of synthetic pairs."""

import re
from random import Random

import numpy as np
import pytest

from mtadapt.corpora.selecting import ngrams
from mtadapt.errors import UserError
from projects import FLOAT32, OFFLINE, Project, synthetic


def text_of(sentences):
    words = np.array([word for sentence in sentences for word in sentence], np.uint64)
    return ngrams.Text(words, np.array(list(map(len, sentences))))


def test_the_language_model_is_witten_bell():
    tables = ngrams.count(text_of([[5, 6, 9], [5, 7, 9], [5, 6, 9]]), 2)
    unigram = {word: (count + 4 / 5) / (9 + 4) for word, count in {5: 3, 6: 2, 8: 0, 9: 3}.items()}
    expected = [
        (3 + unigram[5]) / (3 + 1),
        (2 + 2 * unigram[6]) / (3 + 2),
        unigram[8] / 3,
        unigram[9],
    ]
    assert ngrams.probabilities(tables, text_of([[5, 6, 8, 9]]), 2, 5) == pytest.approx(expected)


@pytest.mark.parametrize("order", [1, 2, 3, 5])
def test_the_next_words_probabilities_add_up_to_one(order):
    random, words = Random(order), range(10, 16)
    tables = ngrams.count(text_of([random.choices(words[1:], k=7) for _ in range(30)]), order)
    for length in range(6):
        context = random.choices(words, k=length)
        found = ngrams.probabilities(tables, text_of([[*context, w] for w in words]), order, 6)
        assert found[length :: length + 1].sum() == pytest.approx(1)


def selecting(project, seed_langs, **keys):
    corpora = {
        "news": synthetic("general", 150, 1),
        "hidden": synthetic("medical", 15, 2, ["fr", "en"]),
        "seed": synthetic("medical", 40, 3, seed_langs),
        "near": {"rank": {"from": ["news", "hidden"], "seed": ["seed"], "limit": 80, **keys}},
    }
    return project.configure(OFFLINE, corpora=corpora)


@pytest.mark.parametrize("seed_langs", [["en", "fr"], ["fr"]])
def test_selection_keeps_the_lowest_scores_which_are_in_domain(project, seed_langs):
    near = [segment.texts for segment in selecting(project, seed_langs).segments("near")]
    hidden = {segment.texts[::-1] for segment in project.segments("hidden")}
    assert len(near) == 80
    assert sum(pair in hidden for pair in near) >= 76
    rows = project.table(project.build("corpora/near/scores.tsv"))
    assert [(row["en"], row["fr"]) for row in rows if row["kept"] == "1"] == near
    kept, left = ([float(r["score"]) for r in rows if r["kept"] == mark] for mark in "10")
    assert max(kept) <= min(left)
    assert max(float(r["share"]) for r in rows if r["kept"] == "1") == round(80 / len(rows), 4)


def test_a_dev_set_can_be_the_seed(project):
    selecting(project, ["en", "fr"]).configure(corpora={"seed": {"role": "dev"}})
    near = {segment.texts for segment in project.segments("near")}
    hidden = {segment.texts[::-1] for segment in project.segments("hidden")}
    assert len(near & hidden) >= 70


def test_scores_do_not_depend_on_the_shards(project):
    one, many = (
        selecting(project, ["en"], shards=shards).build("corpora/near/scores.tsv").read_text()
        for shards in (1, 7)
    )
    assert one == many


@pytest.fixture(scope="module")
def swapped(tmp_path_factory):
    """One target in twenty belongs to another source. Gives the project and the true targets."""
    project = Project(tmp_path_factory.mktemp("swapped"))
    project.write_sample("clean", 1, 400)
    pairs = dict(zip(project.lines("clean.en"), project.lines("clean.fr"), strict=True))
    chosen = list(pairs)[::20]
    wrong = dict(zip(chosen, [pairs[source] for source in [*chosen[1:], chosen[0]]], strict=True))
    project.write("noisy.en", "\n".join(pairs))
    project.write("noisy.fr", "\n".join((pairs | wrong).values()))
    ranked = {"from": ["noisy"], "with": "first"}
    project.configure(
        OFFLINE,
        FLOAT32,
        corpora={
            "noisy": {"path": "noisy.{lang}", "langs": ["en", "fr"]},
            "tune": synthetic("general", 4, 2, role="dev"),
            "inactive": {"rank": {**ranked, "share": [0, 0.1]}},
            "active": {"rank": {**ranked, "share": [0.1, 1]}},
            "relabelled": {"translate": {"from": ["inactive"], "with": "second", "forward": True}},
        },
        systems={
            "first": {
                "direction": "en-fr",
                "train": ["noisy"],
                "dev": ["tune"],
                "tags": ["bt"],
                "training": {"max_updates": 800, "validate_every": 800},
            },
            "second": {"from": "first", "train": ["active"], "training": {"max_updates": 200}},
            "final": {"like": "first", "train": ["active", "relabelled"]},
        },
    )
    return project, {source: pairs[source] for source in chosen}


def test_rejuvenation_finds_swapped_targets_and_replaces_them(swapped):
    project, truth = swapped
    pool, inactive, active = (
        dict(segment.texts for segment in project.segments(name, cleaned=True))
        for name in ("noisy", "inactive", "active")
    )
    assert len(inactive) == round(0.1 * len(pool))
    assert len(inactive) + len(active) == len(pool)
    assert inactive | active == pool
    relabelled = dict(segment.texts[::-1] for segment in project.segments("relabelled"))
    assert set(relabelled) == set(inactive)
    planted = set(truth) & set(pool)
    found = len(planted & set(inactive))
    restored = sum(relabelled.get(source) == truth[source] for source in planted)
    print(
        f"{len(planted)} of {len(pool):,} are swapped; {found} found, {restored} restored exactly"
    )
    assert found >= 0.95 * len(planted) > 80
    assert restored >= 0.8 * len(planted)


def test_training_on_rejuvenated_pairs_beats_as_much_training_on_the_noisy_ones(swapped):
    project, _ = swapped
    training = {"max_updates": 40, "lr": 0.002, "select": "loss", "label_smoothing": 0}
    # One wrong target in twenty costs less than a change of seed, so both see the inactive alone.
    control = {"from": "first", "train": ["inactive"], "dev": ["fresh"], "training": training}
    project.configure(
        corpora={"fresh": synthetic("general", 60, 9, role="dev", protect=False)},
        systems={"control": control, "rejuvenated": {**control, "train": ["relabelled"]}},
    )
    control, rejuvenated = (
        project.manifest(name)["dev_loss"] for name in ("control", "rejuvenated")
    )
    assert rejuvenated < 0.5 * control


def test_relabelled_pairs_are_trained_on_without_the_bt_tag(swapped):
    project, _ = swapped
    sources = project.lines(project.build("models/final/train.en"))
    assert len(sources) >= 0.99 * len(project.segments("noisy", cleaned=True))
    assert not any("<BT>" in source for source in sources)


def test_one_side_of_parallel_text_is_back_translated_whatever_the_other_holds(swapped):
    project, _ = swapped
    project.write("other.en", "The team opens a new school.\nThe city closes the old bridge.\n")
    project.write("other.de", "Das Team eröffnet eine neue Schule.\n\n")
    project.configure(
        corpora={
            "other": {"path": "other.{lang}", "langs": ["de", "en"]},
            "back": {"translate": {"from": ["other"], "with": "first"}},
        }
    )
    assert project.lines(project.build("corpora/back/imported.en")) == project.lines("other.en")
    assert all(project.lines(project.build("corpora/back/imported.fr")))


def test_back_translations_from_files_are_tagged_as_such(project):
    project.write_sample("bought", 9, 3)
    project.tiny(
        corpora={
            "bought": {"path": "bought.{lang}", "langs": ["en", "fr"], "back_translated": True}
        },
        systems={"mine": {"train": ["notes", "bought"], "tags": ["bt"]}},
    )
    tagged = [
        line.startswith("<BT>") for line in project.lines(project.build("models/mine/train.en"))
    ]
    assert tagged == sorted(tagged)
    assert 0 < sum(tagged) <= len(project.lines("bought.en"))


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        ({"share": [0, 0.1]}, "give either `seed`"),
        ({"seed": ["notes"]}, "say how much to keep"),
        ({"seed": ["notes"], "share": [0.5, 0.1]}, "`share` must rise"),
        ({"seed": ["exam"], "limit": 5}, "rank.seed: 'exam' has `role: test`"),
        ({"seed": ["german"], "limit": 5}, "'german' has no language of the pool"),
        ({"from": ["german"], "with": "mine", "limit": 5}, "'german' has no 'en' side"),
        ({"seed": ["notes"], "share": [0, 0.0001]}, "'near' would be empty"),
    ],
)
def test_a_bad_ranking_is_refused(project, recipe, message):
    german = synthetic("general", 2, 1, ["de"])
    project.tiny(corpora={"german": german, "near": {"rank": {"from": ["notes"], **recipe}}})
    with pytest.raises(UserError, match=re.escape(message)):
        project.build("corpora/near/scores.tsv")


def test_lengths_can_be_counted_in_tokens(project):
    pairs = {
        "Yes, twice.": "是的，两次。",
        "Yes.": "是的。",
        "The patient was treated at the hospital.": "患者在医院接受了治疗。",
        "The patient was treated at the hospital, twice, last year.": "患者接受治疗。",
    }
    project.write("text.en", "\n".join(pairs))
    project.write("text.zh", "\n".join(pairs.values()))
    project.configure(
        OFFLINE,
        cleaning={"count": "tokens", "min_words": 3, "max_ratio": 1.5},
        corpora={"text": {"path": "text.{lang}", "langs": ["en", "zh"]}},
    )
    removed = project.table(project.build("corpora/text/removed.tsv"))
    assert [(row["reason"], row["line"]) for row in removed] == [("length", "2"), ("ratio", "4")]

"""A method's system gets the pairs and the updates of its control, and tables show that."""

from collections import Counter

import pytest

from mtadapt.encoding.mixture import Mixture
from mtadapt.encoding.symbols import separator_ids
from mtadapt.encoding.vocabulary import Vocabulary
from mtadapt.errors import UserError
from mtadapt.store.artefacts import Artefact
from mtadapt.training.batches import Batches
from projects import synthetic

EPOCHS = {"max_updates": 1000, "max_epochs": 5, "validate_every": 1000}


def updates_of(project, system):
    """For each update, the targets that it shows plain and those that it shows primed."""
    spec = Artefact(project.build(f"models/{system}/model.pt", last_step=False).parent).spec
    vocabulary = Vocabulary(spec.vocabulary.folder)
    _, separator = separator_ids(vocabulary["fr"].symbols)
    mixture = Mixture(spec.mixture.folder, vocabulary)
    batches = Batches(mixture, spec.training, spec.primed_share, spec.epoch_parts)
    found = []
    for step in range(batches.updates):
        shared = [batch for rank in (0, 1) for batch in batches.pairs(step, rank, 2)]
        for batch in shared:
            assert len(batch) * max(len(ids) for pair in batch for ids in pair) <= 200
        targets = [pair.target for batch in shared for pair in batch]
        plain = Counter(tuple(ids) for ids in targets if separator not in ids)
        primed = Counter(tuple(t[t.index(separator) + 1 :]) for t in targets if separator in t)
        found.append((plain, primed))
    return found


@pytest.fixture
def project(project):
    return project.tiny(training=EPOCHS)


def test_a_primed_system_has_its_controls_pairs_in_each_update(project):
    fuzzy = {"like": "mine", "priming": {"retriever": "fuzzy"}}
    project.configure(
        systems={"primed": fuzzy, "both": {"like": "primed", "priming": {"share": "both"}}}
    )
    control, primed, both = (updates_of(project, name) for name in ("mine", "primed", "both"))
    assert [a + b for a, b in primed] == [plain for plain, _ in control]
    assert both == [(plain, plain) for plain, _ in control]
    # In five epochs, every pair takes one turn at being plain.
    as_plain, in_all = (
        sum((plain for plain, _ in updates), Counter()) for updates in (primed, control)
    )
    assert as_plain == Counter({target: times // 5 for target, times in in_all.items()})


def test_the_papers_batches_need_over_twice_the_updates_for_as_many_epochs(project):
    priming = {"retriever": "fuzzy", "share": "both", "batch_by": "tokens"}
    project.configure(systems={"primed": {"like": "mine", "priming": priming}})
    assert len(updates_of(project, "primed")) > 2 * len(updates_of(project, "mine"))


def test_epochs_can_be_counted_over_the_controls_corpora(project):
    more = {"like": "mine", "train": ["more", "notes"], "vocabulary": "same"}
    project.configure(
        corpora={"more": synthetic("medical", 30, 5, domain="out")},
        vocabularies={"same": {"learn_from": ["notes"]}},
        systems={"more": more, "fair": {**more, "epochs_of": ["notes"]}},
    )
    control, unfair, fair = (len(updates_of(project, name)) for name in ("mine", "more", "fair"))
    assert control == fair < unfair
    with pytest.raises(UserError, match=r"systems\.fair\.epochs_of: none of these is in its"):
        project.configure(systems={"fair": {"train": ["more"]}}).plan()


def test_a_table_shows_costs_and_takes_the_best_of_several_controls(project):
    references = project.lines("exam.fr")
    for name, kept in {"poor": 0, "fair": 1, "good": 2}.items():
        project.write(
            name, "".join(f"{r if n < kept else 'rien'}\n" for n, r in enumerate(references))
        )
    outside = {n: {"direction": "en-fr", "outputs": {"exam": n}} for n in ("poor", "fair", "good")}
    project.configure(
        training={"max_updates": 6},
        systems={**outside, "child": {"from": "mine", "training": {"max_updates": 2}}},
        tables={
            "mine": {
                "systems": ["mine", "child", "poor", "good", "fair"],
                "controls": {"child": ["poor", "good", "fair"], "fair": ["poor"]},
                "with_gains": True,
            }
        },
    )
    rows = project.table(project.build("tables/mine.tsv"))
    assert [row["baseline"] for row in rows] == ["", "good", "mine", "mine", "poor"]
    gain = float(rows[1]["exam"]) - float(rows[3]["exam"])
    assert float(rows[1]["exam_gain"]) == pytest.approx(gain, abs=0.011) and gain < 0
    assert float(rows[1]["exam_gain_ci"]) > 0
    assert [row["updates"] for row in rows] == ["6", "8", "", "", ""]
    seconds = project.manifest("mine")["seconds"]
    assert rows[0]["hours"] == f"{seconds / 3600:.2f}"
    with pytest.raises(UserError, match=r"controls: unknown row 'god'; did you mean 'good'"):
        project.configure(tables={"mine": {"controls": {"child": ["god"]}}}).plan()


def test_wrong_targets_spoil_a_known_share_of_the_pairs(project):
    noisy = {"select": {"from": "notes", "wrong_targets": 0.25}}
    project.configure(corpora={"noisy": noisy})
    clean, spoilt = (
        list(zip(*(s.texts for s in project.segments(n)), strict=True)) for n in ("notes", "noisy")
    )
    assert clean[0] == spoilt[0] and sorted(clean[1]) == sorted(spoilt[1])
    assert sum(a != b for a, b in zip(clean[1], spoilt[1], strict=True)) == round(len(clean[1]) / 4)
    with pytest.raises(UserError, match="would spoil a dev or test set"):
        project.configure(corpora={"noisy": {"role": "dev"}}).plan()

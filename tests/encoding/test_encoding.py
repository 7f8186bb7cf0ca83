import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from mtadapt.corpora.text import one_line
from mtadapt.encoding.mixture import Mixture
from mtadapt.encoding.subwords import unigram
from mtadapt.encoding.subwords.subwords import Subwords
from mtadapt.encoding.symbols import UNK
from mtadapt.encoding.vocabulary import Vocabulary
from mtadapt.errors import UserError
from mtadapt.training.batches import Batches


@pytest.fixture(scope="module")
def subwords(tmp_path_factory):
    folder = tmp_path_factory.mktemp("subwords")
    unigram.learn([f"<BT> <slot 0> <M> the dose {n}" for n in range(200)], 330, 1, folder)
    return Subwords(folder)


@given(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0")))
@example("10⁶ µg in 10\u00a0000 ﬁles")
@example("<BT> <slot 0> <unk> </s> <0x41> a\u2581b \u2581")
def test_any_text_round_trips_and_never_acts_as_a_tag(subwords, text):
    line = " ".join(filter(None, one_line(text).split(" ")))
    (ids,) = subwords.encode([line], "en")
    assert all(UNK < id_ < subwords.pieces for id_ in ids)
    assert subwords.decode(ids, "en") == line


def test_too_small_a_vocabulary_names_the_key(tmp_path):
    with pytest.raises(UserError, match=r"subwords\.size"):
        unigram.learn(["some text"], 100, 1, tmp_path)


@pytest.mark.parametrize(
    ("levels", "general", "in_domain"),
    [
        ([], [], []),
        (["bt"], [], []),
        (["section", "domain", "corpus"], ["<G>", "<@news>", "<US>"], ["<M>", "<@notes>", "<US>"]),
    ],
)
def test_tags_lead_each_source_and_a_shared_pair_stays_in_domain(
    project, levels, general, in_domain
):
    project.tiny(
        corpora={"news": {"path": "news.{lang}", "langs": ["en", "fr"], "domain": "out"}},
        systems={"mine": {"train": ["news", "notes"], "tags": levels}},
    )
    for lang, extra in (("en", "Only in the news."), ("fr", "Seulement ici.")):
        project.write(f"news.{lang}", f"{project.lines(f'notes.{lang}')[0]}\n{extra}\n")
    lines = project.lines(project.build("models/mine/train.en"))
    tags = [line[: line.index("\u2581")].split() for line in lines]
    assert tags == [in_domain] * len(project.segments("notes", cleaned=True)) + [general]


@pytest.mark.parametrize("workers", [2, 3, 4, 8])
def test_an_update_holds_the_same_pairs_for_any_number_of_workers(project, workers):
    project.tiny(training={"batches_per_update": 4})
    project.build("models/mine/model.pt", last_step=False)
    plan = project.plan()
    model = plan.models.model(plan.trained["mine"])
    mixture = Mixture(model.spec.mixture.folder, Vocabulary(model.spec.vocabulary.folder))
    batches = Batches(mixture, model.spec.training)
    epoch = []
    for step in range(batches.updates_per_epoch):
        alone = sorted(np.concatenate(batches.rows(step)))
        shared = [rows for rank in range(workers) for rows in batches.rows(step, rank, workers)]
        assert sorted(np.concatenate(shared)) == alone
        epoch += alone
    assert sorted(epoch) == list(range(len(mixture)))

"""A card's fast path: padded and captured updates are the plain ones, and read nothing back."""

import math
import random

import pytest
import torch

from mtadapt.config.schema.training import Training
from mtadapt.device import Device
from mtadapt.encoding.framing import Pair
from mtadapt.encoding.symbols import Symbols, separator_ids
from mtadapt.errors import UserError
from mtadapt.families.fairseq.learner import FairseqLearner
from mtadapt.models.bundle import Bundle
from mtadapt.models.examples import Shape
from mtadapt.models.protocols import Start, Worker
from mtadapt.training import shapes
from mtadapt.training.updates import Updates
from projects import Project
from small_models import sized
from stand_in_cards import Meta, OnOneDevice, PaddingWorker, record_graphs
from tiny_pretrained import save_tiny

PLAIN, PADDING = Worker(Device(fast_path=False)), PaddingWorker(Device(fast_path=True))
SMALL = sized(2, 2, 16, 32, 2, pre_norm=True, tie="all")
ARCHITECTURES = {
    "fairseq": SMALL,
    "hybrid": SMALL.model_copy(update={"recurrent_layers": 1, "chunk_size": 4}),
}
MODELS = [
    *ARCHITECTURES,
    *("t5", "t5+lora", "marian", "marian+lora"),
    *("umt5", "nllb", "mbart50"),
]


@pytest.fixture(scope="module")
def parent(tmp_path_factory):
    """Gives the bundle of a tiny pretrained model of each kind."""
    bundles = {}

    def bundle_of(kind):
        if kind not in bundles:
            project = Project(tmp_path_factory.mktemp(kind))
            save_tiny(kind, project / "model")
            project.tiny({"systems": {"stock": {"direction": "en-fr", "pretrained": "./model"}}})
            bundles[kind] = Bundle.open(project.build("models/stock/bundle.json").parent)
        return bundles[kind]

    return bundle_of


@pytest.fixture
def learner_of(parent):
    def make(model, worker, **settings):
        kind, _, lora = model.partition("+")
        bundle = parent("t5" if kind in ARCHITECTURES else kind)
        # One symbol more, as LoRA trains only new rows.
        symbols = Symbols(*[[*bundle.vocabulary.symbols(bundle.langs).target, "§"]] * 2)
        training = Training(dropout=0, warmup_updates=1, clip_norm=1).model_copy(update=settings)
        if kind in ARCHITECTURES:
            start = Start(bundle.langs, symbols, ARCHITECTURES[kind])
            return FairseqLearner(start, training, worker), symbols.target
        training = Training(
            **training.model_dump() | {"relative_lr": 1e-3, "lora": {"rank": 2} if lora else None}
        )
        start = Start(bundle.langs, symbols, None, bundle.checkpoint, 10)
        learner = bundle.family.learner(start, training, worker)
        # As on a card. A CPU regroups the pairs of an update with LoRA.
        learner.most_tokens = None
        return learner, symbols.target

    return make


def batches_of(symbols, count):
    """Each has its own number of rows and its own lengths, and every other pair is primed."""
    draw, (between, after) = random.Random(count), separator_ids(symbols)

    def words():
        return [*draw.choices(range(10, 90), k=draw.randint(1, 8)), len(symbols) - 1]

    def pair(is_primed):
        prime = [*words(), between, *words(), after] if is_primed else []
        return Pair([*prime, *words()], [*prime, *words()])

    return [[pair(row % 2) for row in range(draw.randint(2, 7))] for _ in range(count)]


def course(learner, worker, batches):
    """Give the loss and the gradients of each update, which has two batches, and the weights."""
    updates, step, seen = Updates(learner, worker, batches), learner.step, []

    def noting_step(pieces):
        seen.append([weight.grad.clone() for weight in learner.weights])
        return step(pieces)

    learner.step, losses = noting_step, []
    for first in range(0, len(batches), 2):
        updates.take(updates.collate(batches[first : first + 2]))
        losses.append(updates.loss())
    return losses, seen, [weight.detach() for weight in learner.weights]


def flat(tensors):
    return torch.cat([tensor.flatten() for tensor in tensors])


def assert_same_course(ours, plain, start):
    assert ours[0] == pytest.approx(plain[0], rel=1e-4)
    for gradients, expected in zip(ours[1], plain[1], strict=True):
        assert (flat(gradients) - flat(expected)).norm() < 1e-3 * flat(expected).norm()
    # Adam magnifies the rounding of a gradient that should be zero, so this is looser.
    assert (flat(ours[2]) - flat(plain[2])).norm() < 0.02 * (flat(plain[2]) - start).norm()


@pytest.mark.parametrize("model", MODELS)
def test_padded_and_replayed_updates_are_the_plain_ones(learner_of, monkeypatch, model):
    monkeypatch.setattr(shapes, "MOST_SHAPES", 2)
    (plain, symbols), (padded, _) = learner_of(model, PLAIN), learner_of(model, PADDING)
    record_graphs(monkeypatch)
    batches, start = batches_of(symbols, 6), flat(plain.weights).detach()
    collated = Updates(padded, PADDING, batches).collate(batches)
    assert len({batch.shape for batch in collated}) <= 3 < len({b.unpadded for b in collated})
    assert any(batch.shape.rows > batch.unpadded.rows for batch in collated)
    assert_same_course(course(padded, PADDING, batches), course(plain, PLAIN, batches), start)


def on_meta(learner_of, monkeypatch, model):
    """Give a learner with dropout, and a static batch."""
    worker = PaddingWorker(Meta(fast_path=True))
    with monkeypatch.context() as building:
        # The rates follow from the weights' sizes, which are read once.
        building.setattr(torch.Tensor, "item", lambda _: 1.0)
        learner, symbols = learner_of(model, worker, dropout=0.1)
    (batch,) = Updates(learner, worker).collate(batches_of(symbols, 1))
    learner.begin_update()
    return learner, batch.to(torch.device("meta"))


@pytest.mark.parametrize("model", MODELS)
def test_what_is_captured_reads_no_value_and_mixes_no_devices(learner_of, monkeypatch, model):
    learner, batch = on_meta(learner_of, monkeypatch, model)
    with OnOneDevice():
        assert learner.backward(batch).is_meta
    assert all(weight.grad.is_meta for weight in learner.weights)


@pytest.mark.parametrize(
    ("fault", "complaint"),
    [
        (lambda states: states * float(states.detach().sum()), "meta tensors"),
        (lambda states: states + torch.zeros(16).to(states.device), "mixes devices"),
        (lambda states: states[..., torch.arange(16)], "mixes devices"),
    ],
    ids=["read", "copy", "index"],
)
def test_meta_would_notice(learner_of, monkeypatch, fault, complaint):
    learner, batch = on_meta(learner_of, monkeypatch, "fairseq")
    layer = learner.network.encoder.layers[0].fc2
    layer.register_forward_hook(lambda _, __, states: fault(states))
    with OnOneDevice(), pytest.raises(RuntimeError, match=complaint):
        learner.backward(batch)


@pytest.mark.parametrize("model", ["fairseq", "t5"])
def test_a_whole_update_reads_nothing_back(learner_of, monkeypatch, model):
    learner, symbols = learner_of(model, PADDING)
    record_graphs(monkeypatch)
    updates, batches = Updates(learner, PADDING), batches_of(symbols, 2)
    updates.take(updates.collate(batches))
    for read in ("item", "tolist", "numpy", "__bool__", "__float__", "__int__"):
        monkeypatch.setattr(torch.Tensor, read, None)
    updates.take(updates.collate(batches))
    with pytest.raises(TypeError):
        updates.loss()


@pytest.mark.parametrize("wrong", ["loss", "gradient"])
def test_a_first_update_that_differs_stops_and_names_the_setting(learner_of, wrong):
    learner, symbols = learner_of("fairseq", PADDING)
    before, right = flat(learner.weights).detach(), learner._static_loss
    learner._static_loss = lambda batch: (
        right(batch) + 10 if wrong == "loss" else 2 * right(batch) - right(batch).detach()
    )
    with pytest.raises(UserError, match=r"differs from the plain one.*fast_path: false"):
        course(learner, PADDING, batches_of(symbols, 2))
    assert torch.equal(flat(learner.weights), before)


def test_a_failed_capture_stops_and_names_the_setting(learner_of, monkeypatch):
    def refuse(*_):
        raise RuntimeError("operation not permitted when stream is capturing\nSearch for …")

    learner, symbols = learner_of("fairseq", PADDING)
    record_graphs(monkeypatch)
    monkeypatch.setattr(torch.cuda, "graph", refuse)
    with pytest.raises(UserError, match=r"not permitted when stream is capturing\n.*fast_path"):
        course(learner, PADDING, batches_of(symbols, 2))


def test_a_card_that_runs_out_of_memory_captures_smaller_batches(learner_of, monkeypatch):
    (plain, symbols), (padded, _) = learner_of("t5", PLAIN), learner_of("t5", PADDING)
    record_graphs(monkeypatch)
    batches, start, backward = batches_of(symbols, 6), flat(plain.weights).detach(), padded.backward
    batches.sort(key=len)
    assert len(batches[1]) < len(batches[-1])

    def limited(batch):
        if batch.shape.rows >= len(batches[-1]):
            raise torch.OutOfMemoryError
        return backward(batch)

    padded.backward = limited
    assert_same_course(course(padded, PADDING, batches), course(plain, PLAIN, batches), start)


def test_divergence_is_noticed_whenever_the_loss_is_next_read(learner_of):
    learner, symbols = learner_of("fairseq", PLAIN)
    updates = Updates(learner, PLAIN)
    batches = updates.collate(batches_of(symbols, 1))
    with learner.weights[0].register_hook(lambda gradient: gradient * math.inf):
        updates.take(batches)
    with pytest.raises(FloatingPointError):
        updates.loss()


@pytest.mark.parametrize("options", [{"activation_fn": "gelu"}, {"sentence_avg": True}])
def test_an_unusual_model_is_not_said_to_be_captured(learner_of, options):
    learner, _ = learner_of("fairseq", PADDING, fairseq=options)
    assert Updates(learner, PADDING).fast_parts == ["Adam"]


@pytest.mark.parametrize(("first", "second"), [(PLAIN, PADDING), (PADDING, PLAIN)])
def test_adam_resumes_from_the_other_paths_groups(learner_of, tmp_path, first, second):
    (stopped, symbols), (resumed, _) = learner_of("t5", first), learner_of("t5", second)
    batches = batches_of(symbols, 4)
    course(stopped, first, batches[:2])
    stopped.save({"step": 1}, tmp_path / "last.pt")
    resumed.restore(tmp_path / "last.pt")
    start = flat(resumed.weights).detach()
    assert_same_course(
        course(resumed, second, batches[2:]), course(stopped, first, batches[2:]), start
    )


def test_every_batch_gets_a_shape_that_holds_it_and_is_not_far_larger():
    draw = random.Random(0)
    lengths = [int(draw.lognormvariate(3.4, 0.6)) % 510 + 3 for _ in range(3000)]
    needed = [Shape(draw.choice([8192 // n] * 9 + [5]), n, n - draw.randrange(2)) for n in lengths]
    chosen = shapes.Shapes(needed[:300])
    for shape in needed:
        held = chosen.holding(shape)
        assert all(size >= least for size, least in zip(held, shape, strict=True))
        assert shapes.positions(held) <= 2 * shapes.positions(shape)
        assert max(held.source, held.target) <= 512
    assert len(set(map(chosen.holding, needed))) < 60


def as_one_of_two(rank, learner, batches, folder):
    # A fork inherits no pool of threads.
    torch.set_num_threads(1)
    torch.distributed.init_process_group("gloo", (folder / "meet").as_uri(), None, 2, rank)
    updates = Updates(learner, PaddingWorker(PADDING.device, count=2, rank=rank))
    # The second worker has no batch at first, and then none again.
    for shares in ([batches[:2], []], [batches[2:3], batches[3:4]], [batches[4:], []]):
        updates.take(updates.collate(shares[rank]))
    torch.save((updates.loss(), flat(learner.weights).detach()), folder / f"{rank}.pt")


@pytest.mark.parametrize("model", ["fairseq", "t5+lora"])
def test_two_workers_with_unequal_shares_make_one_workers_updates(learner_of, tmp_path, model):
    (plain, symbols), (padded, _) = learner_of(model, PLAIN), learner_of(model, PADDING)
    batches, start = batches_of(symbols, 6), flat(plain.weights).detach()
    losses, _, weights = course(plain, PLAIN, batches)
    torch.multiprocessing.start_processes(
        as_one_of_two, (padded, batches, tmp_path), 2, start_method="fork"
    )
    (loss, first), (_, second) = (torch.load(tmp_path / f"{rank}.pt") for rank in (0, 1))
    assert loss == pytest.approx(losses[-1], rel=1e-4)
    assert torch.equal(first, second)
    assert (first - flat(weights)).norm() < 0.02 * (flat(weights) - start).norm()

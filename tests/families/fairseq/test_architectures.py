"""The ON-LSTM, and the four architectures at the paper's size."""

import pytest
import torch

from mtadapt.config.schema.training import Training
from mtadapt.encoding.framing import Pair
from mtadapt.encoding.symbols import PAD, Symbols
from mtadapt.encoding.vocabulary import Vocabulary
from mtadapt.families.fairseq.building import build_trainer
from mtadapt.families.fairseq.family import FAMILY
from mtadapt.families.fairseq.hybrid.on_lstm import OrderedNeurons
from mtadapt.families.fairseq.samples import encoder_input
from mtadapt.models.protocols import Start, Worker
from plain_on_lstm import plain_on_lstm
from projects import Project
from small_models import sized
from stand_in_cards import updated

WIDTH, CHUNK = 6, 2


def random_layer(bidirectional):
    torch.manual_seed(0)
    layer = OrderedNeurons(WIDTH, CHUNK, bidirectional).double()
    torch.nn.init.normal_(layer.bias)
    inputs = torch.randn(5, 3, WIDTH, dtype=torch.double, requires_grad=True)
    # Unpadded, padded on the right, and padded on the left as stock fairseq does.
    is_real = torch.tensor([[1, 1, 1, 1, 1], [1, 1, 0, 0, 0], [0, 0, 1, 1, 1]]).bool().T
    return layer, inputs, is_real


@pytest.mark.parametrize("bidirectional", [True, False])
def test_the_on_lstm_equals_the_equations_on_each_sentence_alone(bidirectional):
    layer, inputs, is_real = random_layer(bidirectional)
    outputs = layer(inputs, is_real)
    for column in range(3):
        expected = plain_on_lstm(layer, inputs[is_real[:, column], column])
        torch.testing.assert_close(outputs[is_real[:, column], column], expected)


def test_the_on_lstm_passes_a_gradient_check():
    layer, inputs, is_real = random_layer(True)
    names, weights = zip(*layer.named_parameters(), strict=True)

    def run(inputs, *weights):
        return torch.func.functional_call(
            layer, dict(zip(names, weights, strict=True)), (inputs, is_real)
        )

    assert torch.autograd.gradcheck(run, (inputs, *weights))


def test_a_hybrid_encodes_a_sentence_the_same_alone_and_in_a_padded_batch():
    symbols = Symbols(*[[f"piece{n}" for n in range(30)]] * 2)
    architecture = sized(
        3, 1, 16, 32, 2, pre_norm=True, tie="none", recurrent_layers=2, chunk_size=4
    )
    training = Training(dropout=0)
    trainer = build_trainer(["de", "en"], symbols, architecture, training, Worker())
    encoder = trainer.get_model().encoder.eval()
    kinds = [
        any(isinstance(m, OrderedNeurons) for m in layer.modules()) for layer in encoder.layers
    ]
    assert kinds == [True, True, False]
    short, long = [7, 8, 9], [*range(10, 25)]
    alone = encoder(**encoder_input([short]))["encoder_out"][0][:, 0]
    on_the_right = encoder(**encoder_input([short, long]))["encoder_out"][0][:4, 0]
    on_the_left = encoder(**encoder_input([[PAD] * 12 + short, long]))["encoder_out"][0][12:, 0]
    torch.testing.assert_close(on_the_right, alone)
    torch.testing.assert_close(on_the_left, alone)


@pytest.fixture(scope="module")
def paper(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("paper")).configure(budget="paper")


@pytest.fixture(scope="module")
def table(paper):
    rows = {row["id"]: row for row in paper.table(paper.build("tables/tencent_table1.tsv"))}
    assert not (paper / "results/store/train").exists()
    return rows


@pytest.mark.parametrize("title", ["DEEP", "HYBRID", "BIG", "LARGE"])
def test_at_the_papers_size_a_model_has_the_tables_parameters(table, title):
    sizes = {name: int(row[title]) for name, row in table.items()}
    published = {name: row[f"published_{title}"] for name, row in table.items()}
    assert all(sizes[name] == int(value) for name, value in published.items() if value)
    width, inner = sizes["Embedding Size"], sizes["FFN Size"]
    attention, norm = 4 * (width + 1) * width, 2 * width
    layer = attention + 2 * width * inner + width + inner + 2 * norm
    on_lstm = 2 * (2 * width + 1) * (4 * width + 2 * width // 128)
    assert sizes["Parameters"] == (
        sizes["Encoder Layer"] * layer
        + sizes["ON-LSTM Layers"] * (on_lstm - attention)
        + sizes["Decoder Layer"] * (layer + attention + norm)
        + 2 * norm
        + width * (sizes["German Dictionary"] + 2 * sizes["English Dictionary"])
    )


def test_at_the_papers_size_a_hybrid_trains(paper, table):
    """It has every kind of layer."""
    plan = paper.plan()
    spec = plan.models.model(plan.trained["de_en_general_hybrid"]).spec
    symbols = Vocabulary(spec.vocabulary.folder).symbols(spec.langs)
    learner = FAMILY.learner(Start(spec.langs, symbols, spec.architecture), spec.training, Worker())
    assert learner.model.parameters == int(table["Parameters"]["HYBRID"])
    network = learner.model.network
    assert not [name for name in network.state_dict() if name.endswith(("_weight", "_bias"))]
    first_layer = next(network.encoder.layers[0].self_attn.parameters())
    before = first_layer.clone()
    assert 0 < updated(learner, [[Pair([300, 301, 302], [303, 304]), Pair([305], [306])]]) < 30
    assert not first_layer.equal(before)

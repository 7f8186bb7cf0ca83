from benchmarks import shapes
from projects import SHARED_DATA, needs_real_corpora


@needs_real_corpora
def test_an_epoch_of_medline_has_few_shapes_and_little_more_to_compute(tmp_path):
    epoch = shapes.epoch_of("from_scratch", str(SHARED_DATA), tmp_path)
    assert epoch.shapes <= 40 < epoch.plain_shapes
    assert epoch.pieces < epoch.plain_positions < epoch.positions < 1.2 * epoch.plain_positions

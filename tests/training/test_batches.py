"""Our batches are fairseq's, so a training that an earlier release began goes on unchanged."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from mtadapt.families.fairseq.compat import fairseq
from mtadapt.models.batching import by_length


@given(st.lists(st.integers(0, 39), min_size=1, max_size=300), st.integers(40, 400))
def test_batches_equal_those_of_fairseq(lengths, tokens):
    sizes = np.array(lengths) + 1
    order = sizes.argsort(kind="stable")
    theirs = fairseq.data.data_utils.batch_by_size(order, None, sizes[order], tokens)
    assert list(map(list, by_length(lengths, tokens))) == list(map(list, theirs))

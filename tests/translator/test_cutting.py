"""Where `decode.cut_above` cuts a source."""

from types import SimpleNamespace

import pytest

from mtadapt.translator.cutting import at_pauses


@pytest.mark.parametrize(
    ("pieces", "longest", "parts"),
    [
        ("_a _b , _c _d . _e _f", 8, ["_a _b , _c _d . _e _f"]),
        ("_a _b _c , _d . _e _f", 7, ["_a _b _c , _d .", "_e _f"]),
        ("_a _b , _c _d . _e _f", 5, ["_a _b ,", "_c _d .", "_e _f"]),
        ("_a _b _0 . 5 _c _d _e", 4, ["_a _b _0 . 5 _c _d _e"]),
        ("_一 二 三 。 四 五", 4, ["_一 二 三 。", "四 五"]),
    ],
)
def test_it_cuts_at_the_strongest_pause_and_never_in_a_number(pieces, longest, parts):
    symbols = pieces.split()
    subwords = SimpleNamespace(symbols=symbols, is_word_boundary=lambda _, n: symbols[n][0] == "_")
    found = at_pauses(list(range(len(symbols))), longest, subwords)
    assert [" ".join(symbols[id_] for id_ in ids) for ids in found] == parts

"""Where `decode.cut_above` cuts a source."""

from types import SimpleNamespace

import pytest

from mtadapt.translator.cutting import at_pauses


@pytest.mark.parametrize(
    ("pieces", "longest", "parts"),
    [
        ("▁a ▁b , ▁c ▁d . ▁E ▁f", 8, ["▁a ▁b , ▁c ▁d . ▁E ▁f"]),
        ("▁a ▁b ▁c , ▁d . ▁E ▁f", 7, ["▁a ▁b ▁c , ▁d .", "▁E ▁f"]),
        ("▁a ▁b , ▁c ▁d . ▁E ▁f", 5, ["▁a ▁b ,", "▁c ▁d .", "▁E ▁f"]),
        ("▁a ▁b ▁0 . 5 ▁c ▁d ▁e", 4, ["▁a ▁b ▁0 . 5 ▁c ▁d ▁e"]),
        ("▁a ▁H . ▁pylori , ▁c ▁d", 6, ["▁a ▁H . ▁pylori ,", "▁c ▁d"]),
        ("▁a , ▁b ▁( c ; ▁d ) ▁e", 8, ["▁a ,", "▁b ▁( c ; ▁d ) ▁e"]),
        ("▁a ▁day . The ▁b ▁c", 5, ["▁a ▁day .", "The ▁b ▁c"]),
        ("▁a ▁b . ▁m RNA , ▁c ▁d", 6, ["▁a ▁b .", "▁m RNA , ▁c ▁d"]),
        ("▁a ▁vs . ▁a ▁CT , ▁c ▁d", 6, ["▁a ▁vs . ▁a ▁CT ,", "▁c ▁d"]),
        ("▁a ▁b . ▁C ▁d . ▁E ▁f ▁g . ▁H", 7, ["▁a ▁b .", "▁C ▁d .", "▁E ▁f ▁g .", "▁H"]),
        ("▁一 二 三 。 四 五", 4, ["▁一 二 三 。", "四 五"]),
    ],
)
def test_it_cuts_at_the_strongest_pause_and_never_in_a_number(pieces, longest, parts):
    symbols = pieces.split()
    subwords = SimpleNamespace(symbols=symbols, is_word_boundary=lambda _, n: symbols[n][0] == "▁")
    found = at_pauses(list(range(len(symbols))), longest, subwords)
    assert [" ".join(symbols[id_] for id_ in ids) for ids in found] == parts

"""The number check that the flags, the score and the report share."""

import pytest

from mtadapt.metrics.numbers import agreement, number_faults


@pytest.mark.parametrize(
    ("source", "output", "numbers", "units"),
    [
        ("2,500.75 mg", "2,500,75 mg", 0, 0),
        ("Take 2.5 mg of 1,000 tablets.", "Prenez 2,5\u00a0mg de 1\u202f000 comprimés.", 100, 100),
        ("Take 2.5 mg.", "Prenez 25 mg.", 0, 0),
        ("Take 5 µg in 10 mL.", "Prenez 5 mg dans 10 ml.", 100, 50),
        ("From 7 to 7, 40% of them.", "De 7 à huit, 40 % en tout.", pytest.approx(200 / 3), 100),
        ("In 2019, 3 men.", "2019年有3名男子。", 100, None),
        ("No figure.", "Aucun chiffre, 3.", 0, None),
        ("Take 2 mg.", "Prenez 2 mg. 500 mg", 50, 50),
        ("No figure.", "Aucun chiffre.", None, None),
    ],
)
def test_numbers_and_units_survive_in_any_spelling(source, output, numbers, units):
    found = agreement([source], [output], ["en", "fr"])
    assert [scored.summary("share")["share"] for scored in found.values()] == [numbers, units]


@pytest.mark.parametrize(
    ("source", "output", "fault"),
    [
        ("Give 1.250 mg.", "Donnez 1 250 mg.", "1.250 became 1 250"),
        (
            "Give 1,250 mg.",
            "Donnez 1,250 mg.",
            "1,250 was copied, but its separator means something else here",
        ),
        ("Give 0.125 mg.", "Donnez 125 mg.", "0.125 became 125"),
        ("Give .5 mg.", "Donnez 5 mg.", ".5 became 5"),
        ("-20 °C is best.", "20 °C est idéal.", "-20 became 20"),
        ("Keep at 20 °C.", "Gardez à −20 °C.", "20 became -20"),
        ("It was < 0.05.", "Il était > 0,05.", "< 0.05 became > 0,05"),
        ("Give 10⁶ cells.", "Donnez 106 cellules.", "10^6 became 106"),
        ("Give 50 mcg.", "Donnez 50 mg.", "50 mcg became 50 mg"),
        ("Give 10 IU.", "Donnez 10 ml.", "10 IU became 10 ml"),
        ("Give 10 drops.", "Donnez 10 ml.", "10 became 10 ml"),
        ("Give 5 mg.", "Donnez 5 grammes.", "5 mg became 5 grammes"),
        ("It takes 8 kB.", "Il prend 8 Go.", "8 kB became 8 Go"),
        ("Every 4 hours.", "Tous les 4 jours.", "4 hours became 4 jours"),
        ("Give 2 doses of 5 mg.", "Donnez 2 mg de 5 mg.", "2 became 2 mg"),
    ],
)
def test_a_dangerous_change_is_named_and_lowers_the_score(source, output, fault):
    assert number_faults(source, output, ["en", "fr"]) == [fault]
    assert any(each.score < 100 for each in agreement([source], [output], ["en", "fr"]).values())


@pytest.mark.parametrize(
    ("source", "output", "lang"),
    [
        ("1,250 and 1.250 and 1,250.5", "1.250 und 1,250 und 1.250,5", "de"),
        ("1,250 and 1.250", "1 250 et 1,250", "fr"),
        ("P<.001 and .5 mg", "p < 0,001 et 0,5 mg", "fr"),
        ("at -20 °C or minus 5", "à −20 °C ou −5", "fr"),
        ("COVID-19, days 5-10, 3 +/-1", "COVID 19, jours 5 à 10, 3 ± 1", "fr"),
        ("50 mcg, 10 IU, 8 kB", "50 µg, 10 UI, 8 ko", "fr"),
        ("7 per cent and 9 percent of 3 kilometres", "7 p. 100 et 9 % de 3 km", "fr"),
        ("20-50% of 307 TB cases, £5m", "20 % à 50 % de 307 cas, 5 millions de livres", "fr"),
        ("5 mg at -20 °C", "5 мг при -20 °C", "ru"),
        ("5 mg at -20 °C", "5毫克，温度为-20°C", "zh"),
        ("40%", "%40", "tr"),
        ("1,250 mg", "1,250 mg", "xx"),
        ("$5 to $10, 20 euros or £15", "5 à 10 $, 20 € ou 15 livres", "fr"),
        ("$5 and £3", "5 USD und 3 Pfund", "de"),
        ("$5", "5 долларов", "ru"),
        ("$5", "5美元", "zh"),
    ],
)
def test_a_right_translation_raises_no_alarm(source, output, lang):
    assert number_faults(source, output, ["en", lang]) == []


@pytest.mark.parametrize(
    ("source", "output", "fault"),
    [
        ("The price is 20 € or £15.", "Le prix est de 20 € ou 15 €.", "£ became €"),
        ("It costs ¥500.", "Il coûte 500 $.", "¥ became $"),
        ("It costs $5 + 3%.", "Il coûte 5 + 3 %.", "$ was dropped"),
        ("It costs 20 euros.", "Il coûte 20 $.", "$ was invented"),
    ],
)
def test_another_currency_is_named(source, output, fault):
    assert number_faults(source, output, ["en", "fr"]) == [fault]

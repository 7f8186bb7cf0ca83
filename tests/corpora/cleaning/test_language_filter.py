"""The language filter, with both identifiers. The text is model-written."""

import pytest

from mtadapt.corpora.cleaning.language_id import FastTextIdentifier
from mtadapt.corpora.identifiers import LangidIdentifier
from mtadapt.corpora.language_filter import LanguageFilter
from projects import SHARED_DATA, needs_real_corpora

RIGHT = {
    "gl": [
        ("The children play in the garden.", "Os nenos xogan no xardín pola tarde."),
        ("The train arrives at eight o'clock.", "O tren chega ás oito da mañá."),
        ("We need to buy bread and milk.", "Necesitamos comprar pan e leite."),
        ("The house is near the beach.", "A casa está preto da praia grande."),
        ("The doctor is in the hospital.", "O médico está no hospital da cidade."),
        ("My sister works in an office.", "A miña irmá traballa nunha oficina."),
        ("The book is on the kitchen table.", "O libro está sobre a mesa da cociña."),
        ("This program is very important.", "Este programa é moi importante para todos."),
    ],
    "zh": [
        ("The key has been compromised.", "密钥已泄漏"),
        ("The socket is already closed.", "套接字已经关闭"),
        (
            "Patients received pembrolizumab or placebo.",
            "患者 接受 pembrolizumab 或 安慰剂 治疗 。",
        ),
        ("The hazard ratio was 0.65 (95% CI, 0.5 to 0.8).", "风险比为0.65（95% CI，0.5～0.8）。"),
        ("OK", "OK"),
    ],
    "fr": [
        ("Conclusion", "Conclusion"),
        ("do not run git-update-server-info", "ne pas lancer git-update-server-info"),
        ("invalid option for CREATE TABLE AS: %s", "option invalide pour CREATE TABLE AS : %s"),
        ("KEEP OUT OF THE REACH OF CHILDREN", "TENIR HORS DE LA PORTÉE DES ENFANTS"),
    ],
    "sr_Latn": [("The file cannot be opened now.", "Datoteka se trenutno ne može otvoriti.")],
}


@pytest.fixture(
    scope="module", params=["py3langid", pytest.param("lid176", marks=needs_real_corpora)]
)
def wrong_languages(request):
    if request.param == "lid176":
        identifier = FastTextIdentifier(SHARED_DATA / "lid" / "lid.176.ftz")
    else:
        identifier = LangidIdentifier()

    def judge(langs, lines):
        sides = [[line[side] for line in lines] for side in range(len(langs))]
        return LanguageFilter(identifier, langs).wrong_languages(sides)

    return judge


@pytest.mark.parametrize("lang", RIGHT)
def test_right_pairs_are_kept(wrong_languages, lang):
    assert wrong_languages(["en", lang], RIGHT[lang]) == [[]] * len(RIGHT[lang])


@pytest.mark.parametrize(
    ("lang", "source", "target", "wrong"),
    [
        ("fr", "I am tired.", "Ich bin müde.", ["fr"]),
        ("fr", "Je suis fatigué.", "I am tired.", ["en", "fr"]),
        ("fr", "The shop is closed today.", "The shop is closed today.", ["fr"]),
        ("fr", "密钥已泄漏", "La clé est compromise.", ["en"]),
        ("gl", "The shop is closed today.", "Le magasin est fermé aujourd'hui.", ["gl"]),
        ("zh", "The shop is closed today.", "今日はお店が閉まっています。", ["zh"]),
        ("zh", "你好。", "Hello there.", ["en", "zh"]),
    ],
)
def test_wrong_and_swapped_sides_are_named(wrong_languages, lang, source, target, wrong):
    assert wrong_languages(["en", lang], [(source, target)]) == [wrong]


def test_one_side_alone_and_no_lines_are_judged(wrong_languages):
    lines = [("Le magasin est fermé.",), ("Der Laden ist heute geschlossen.",), ("12 %",)]
    assert wrong_languages(["fr"], lines) == [[], ["fr"], []]
    assert wrong_languages(["fr"], []) == []


def test_two_forms_of_one_language_are_never_swapped(wrong_languages):
    pair = ("The color of the truck is gray.", "The colour of the lorry is grey.")
    assert wrong_languages(["en_US", "en_GB"], [pair, pair[::-1]]) == [[], []]


def test_a_users_corpus_is_filtered_with_no_download_unless_it_names_lid176(project):
    content = "It is late.\tIl est tard.\nI am very tired.\tIch bin sehr müde.\n"
    project.read({"t.tsv": content}, cleaning={"language": True})
    assert project.plan().cleaned("text").spec.language_id is None
    assert [segment.line for segment in project.segments("text", cleaned=True)] == [1]
    project.configure(
        data="public", corpora={"text": {"language_id": "lid176"}}, cleaning={"language": True}
    )
    for name in ("text", "medline"):
        spec = project.plan().cleaned(name).spec
        assert spec.language_id.path.name == "lid.176.ftz" and not spec.py3langid

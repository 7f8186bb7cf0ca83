"""XLIFF, WMT's formats, BioC and PubMed."""

import pytest

from mtadapt.errors import UserError
from projects import texts

XLIFF_1 = """<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2">
<file original="leaflet" source-language="fr-CA" target-language="EN"><body><group>
<trans-unit><source>Une <g id="1">dose</g><ph>&lt;br></ph>.</source>
<target>One <g>dose</g>.</target><alt-trans><target>A guess.</target></alt-trans></trans-unit>
<trans-unit><source>Seul.</source></trans-unit></group></body></file></xliff>"""
XLIFF_2 = """<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="fr" trgLang="en-GB">
<file original="leaflet"><unit>
<segment><source>Une <pc id="1">dose</pc>.</source><target>One <ph id="2"/>dose.</target></segment>
<segment><source>Seul.</source></segment></unit></file></xliff>"""


@pytest.mark.parametrize("content", [XLIFF_1, XLIFF_2], ids=["1.2", "2.0"])
def test_xliff(project, content):
    segments = project.read({"t.xlf": content})
    assert texts(segments) == [("One dose.", "Une dose."), ("", "Seul.")]


def sgml(*segments):
    lines = "".join(f"<seg id={number}>{text}</seg>\n" for number, text in segments)
    return f'<srcset>\n<DOC sysid="ref" docid="news.1">\n<p>\n{lines}</DOC>\n'


def test_sgml_need_not_be_well_formed(project):
    files = {"t.en.sgm": sgml((1, "R&D <5 &amp; more")), "t.fr.sgm": sgml((1, "R&D\net plus"))}
    (segment,) = project.read(files)
    assert (segment.texts, segment.document) == (("R&D <5 & more", "R&D et plus"), "news.1")


WMT_XML = """<dataset><doc id="d1"><src lang="en"><p><seg id="1">Yes.</seg></p></src>
<ref lang="fr" translator="A"><p><seg id="1">Oui.</seg></p></ref>
<ref lang="fr" translator="B"><p><seg id="1">Si.</seg></p></ref>
<hyp lang="fr" system="X"><p><seg id="1">Non.</seg></p></hyp></doc>
<doc id="suite"><src lang="en"><p><seg id="1">Extra.</seg></p></src></doc></dataset>"""


def test_wmt_xml_gives_the_chosen_reference(project):
    segments = project.read({"t.xml": WMT_XML}, format="wmt_xml", translator="B")
    assert [(s.document, *s.texts) for s in segments] == [("d1", "Yes.", "Si.")]


BIOMEDICAL = {
    "t.en": "doc1\t1\tRESULTS: One.\ndoc1\t2\tTwo.\ndoc1\t3\tThree.\ndoc1\t4\tFour.\n",
    "t.fr": "doc1\t1\tRÉSULTATS : Un.\ndoc1\t2\tDeux et trois.\n",
    "map.txt": "77\tdoc1\n88\tdoc2\n",
}
BIOMEDICAL_KEYS = {"format": "wmt_biomedical", "ids": "map.txt", "alignment": "align.txt"}


@pytest.mark.parametrize(
    "alignment",
    [
        "77\t1 <=> 1\tOK\n77\t2 <=> 2,3\tOK\n77\tomitted <=> 4\tNO_ALIGNMENT\n88\t1 <=> 1\tOK\n",
        "OK\t77\t1\t1\nOK\t77\t2\t2,3\nNO_ALIGNMENT\t77\tomitted\t4\nOK\t88\t1\t1\n",
    ],
    ids=["2019", "2020"],
)
def test_biomedical_test_files_keep_the_ok_pairs(project, alignment):
    segments = project.read({**BIOMEDICAL, "align.txt": alignment}, **BIOMEDICAL_KEYS)
    assert texts(segments) == [
        ("RESULTS: One.", "RÉSULTATS : Un."),
        ("Two. Three.", "Deux et trois."),
    ]
    assert [(s.document, s.section) for s in segments] == [("77", "RES")] * 2


def bioc(**articles):
    documents = "".join(
        f'<document><id>{name}</id><passage><infon key="language">{lang}</infon>'
        f'<infon key="section">abstract</infon><text>{text}</text></passage></document>'
        for name, sides in articles.items()
        for lang, text in zip(["EN", "FR"], sides, strict=True)
    )
    return f"<collection>{documents}</collection>"


TRIAL = [
    (
        "OBJECTIVE: We tested an oral vaccine against cholera in 12 rural hospitals.",
        "OBJECTIF : Nous avons testé un vaccin oral contre le choléra dans 12 hôpitaux ruraux.",
    ),
    (
        "The ministry paid for the boats, the fuel and all the wages of the nurses, who went "
        "from door to door throughout the rainy season, and often slept far from their homes, "
        "in schools or on the decks of the boats, when the roads were under water for weeks.",
        "",
    ),
    (
        "Volunteers received 2 doses of 5 ml at an interval of 14 days, under medical observation.",
        "Les volontaires ont reçu 2 doses de 5 ml à 14 jours d'intervalle, sous observation.",
    ),
    (
        "Protection lasted 18 months. It declined rapidly in adults over 70.",
        "La protection a duré 18 mois et a décliné rapidement chez les adultes de plus de 70 ans.",
    ),
    (
        "RESULTS: Of 340 patients, 85 had a moderate reaction and 3 had a severe one.",
        "RÉSULTATS : Sur 340 patients, 85 ont eu une réaction modérée et 3 une réaction sévère.",
    ),
    (
        "A national programme is recommended for 2030, with priority for the northern districts.",
        "Un programme national est recommandé pour 2030, en priorité dans les districts du nord.",
    ),
]
OTHER_SUBJECT = (
    "La pêche reste la première ressource de ces îles lointaines, malgré les orages. " * 4
)


def test_only_safe_sentence_pairs_are_taken_from_passages(project):
    english, french = (" ".join(side) for side in zip(*TRIAL, strict=True))
    content = bioc(
        equal=("We did it. It worked.", "Nous l'avons fait. Cela a marché."),
        short=("We came. It had rained.", "À notre arrivée il avait plu."),
        shortened=("We came. It had rained all through the night on the hills.", "Nous voici."),
        unequal=(english, french),
        unrelated=(english, OTHER_SUBJECT),
    )
    assert texts(project.read({"t.xml": content}, format="bioc")) == [
        ("We did it.", "Nous l'avons fait."),
        ("It worked.", "Cela a marché."),
        ("We came. It had rained.", "À notre arrivée il avait plu."),
        *filter(all, TRIAL),
    ]
    left_out = project.table(project.build("corpora/text/left_out.tsv"))
    assert [(row["reason"], row["text"].split()[0]) for row in left_out] == [
        ("passage_with_unequal_sentence_counts", "shortened"),
        ("unmatched_sentence", "unequal"),
        ("passage_with_unequal_sentence_counts", "unrelated"),
    ]


def test_a_heading_whose_sentence_is_left_out_still_opens_its_section(project):
    trial = [TRIAL[0], (f"METHODS: {TRIAL[1][0]}", ""), *TRIAL[2:]]
    content = bioc(trial=[" ".join(side) for side in zip(*trial, strict=True)])
    segments = project.read({"t.xml": content}, format="bioc")
    assert [segment.section for segment in segments] == ["OBJ", "MaM", "MaM", "RES", "RES"]


PUBMED = """<!DOCTYPE PubmedArticleSet SYSTEM "absent.dtd">
<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>42</PMID><Article>
<ArticleTitle>[A study of <i>E. coli</i>].</ArticleTitle>
<Abstract><AbstractText Label="METHODS">We grew it.</AbstractText></Abstract>
<Language>fre</Language><VernacularTitle>Une étude d'E. coli.</VernacularTitle></Article>
<OtherAbstract Language="fre"><AbstractText>MÉTHODES : Nous l'avons cultivé.</AbstractText>
</OtherAbstract></MedlineCitation></PubmedArticle></PubmedArticleSet>"""


def test_pubmed_pairs_titles_and_labelled_abstracts(project):
    segments = project.read({"t.xml": PUBMED}, format="pubmed")
    assert [(s.document, s.section, *s.texts) for s in segments] == [
        ("42", "H1", "A study of E. coli.", "Une étude d'E. coli."),
        ("42", "MaM", "METHODS", "MÉTHODES"),
        ("42", "MaM", "We grew it.", "Nous l'avons cultivé."),
    ]


@pytest.mark.parametrize(
    ("files", "keys", "message"),
    [
        ({"t.xml": WMT_XML}, {}, "For XML, set `format:`"),
        ({"t.xml": WMT_XML}, {"format": "wmt_xml"}, "references by: A, B.*`translator:`"),
        ({"t.xml": WMT_XML}, {"format": "bioc"}, r"t\.xml has no text in 'en'"),
        ({"t.xlf": XLIFF_1[:-20]}, {}, r"t\.xlf, line 5: not well-formed"),
        (
            {"t.en.sgm": sgml((1, "a"), (2, "b")), "t.fr.sgm": sgml((1, "a"), (3, "b"))},
            {},
            r"t\.en\.sgm, line 5, is segment 2 .* is segment 3",
        ),
        (
            {"t.en.sgm": "<seg>a\n<seg>b</seg>\n", "t.fr.sgm": sgml((1, "a"))},
            {},
            r"t\.en\.sgm, line 1: <seg> and </seg> do not match",
        ),
        (
            {**BIOMEDICAL, "align.txt": "OK\t77\t9\t1\n"},
            BIOMEDICAL_KEYS,
            r"align\.txt, line 1: t\.fr has no sentence 9",
        ),
        ({**BIOMEDICAL, "align.txt": "77,1,1\n"}, BIOMEDICAL_KEYS, r"align\.txt, line 1: expected"),
    ],
)
def test_a_bad_file_is_named_with_its_line_and_cause(project, files, keys, message):
    with pytest.raises(UserError, match=message):
        project.read(files, **keys)


def test_a_break_parts_words_and_untranslated_units_are_left_out(project):
    units = """<xliff><file source-language="en" target-language="fr">
    <trans-unit><source>One<ph>&lt;br/></ph>two <x ctype="lb"/>H<ph>&lt;sub></ph>2</source>
    <target>Un<x ctype="lb"/>deux</target></trans-unit>
    <trans-unit translate="no"><source>CODE</source><target>CODE</target></trans-unit>
    <trans-unit><source>Not yet</source><target state="needs-translation">Not yet</target>
    </trans-unit></file></xliff>"""
    assert texts(project.read({"t.xlf": units})) == [("One two H2", "Un deux")]
    assert len(project.table(project.build("corpora/text/left_out.tsv"))) == 2

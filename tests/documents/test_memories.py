"""A person's translation comes back from a memory as it was saved."""

import re

import polib
import pytest
from lxml import etree

import mtadapt
from forked import run_mtadapt
from mtadapt.corpora.formats.saved_pairs import SavedPair
from mtadapt.translator import memory
from mtadapt.translator.markup.inline import Passage
from mtadapt.translator.memory_parts import Part
from stand_in_models import stand_in

MENU = "k - keep it\nd - drop it\n", "k - le garder pour\n    de bon\nd - le jeter\n"


def catalogue(*entries, rule="nplurals=2; plural=(n > 1);"):
    file = polib.POFile()
    file.metadata = {"Language": "fr", "Plural-Forms": rule}
    file.extend(polib.POEntry(**entry) for entry in entries)
    return str(file)


def message(source, target="", context=None):
    return {"msgid": source, "msgstr": target, "msgctxt": context}


def counted(singular, plural, *targets):
    forms = dict(enumerate(targets or ("", "")))
    return {"msgid": singular, "msgid_plural": plural, "msgstr_plural": forms}


def tmx(*pairs, tool="any"):
    sides = '<tu><tuv xml:lang="en"><seg>{}</seg></tuv><tuv xml:lang="fr"><seg>{}</seg></tuv></tu>'
    units = "".join(sides.format(*pair) for pair in pairs)
    return f'<tmx><header creationtool="{tool}"/><body>{units}</body></tmx>'


def xliff(source, target=None):
    target = "" if target is None else f"<target>{target}</target>"
    unit = f'<trans-unit id="1"><source>{source}</source>{target}</trans-unit>'
    return f'<xliff><file source-language="en"><body>{unit}</body></file></xliff>'


@pytest.fixture
def with_memories(tmp_path):
    """Give a translator whose model writes capitals, with a memory for each file name."""

    def opened(files, **options):
        for name, content in files.items():
            (tmp_path / name).write_bytes(content.encode())
        return stand_in(str.upper, memories=[tmp_path / name for name in files], **options)

    return opened


def translations(translator, *entries):
    result = translator.translate_document(catalogue(*entries).encode(), "a.po")
    entries = polib.pofile(result.content.decode())
    return [list(entry.msgstr_plural.values()) or entry.msgstr for entry in entries]


def test_a_catalogue_comes_back_from_itself_without_the_model(with_memories):
    plain = [
        message(*MENU),
        message("Name: ", "Nom\xa0:  "),
        message("Name:", "Nom\xa0:"),
        message("One line", "Deux\n\tlignes"),
        message("<b>Rake</b> %s and %s", "%2$s, <i>puis</i> %1$s, 100 %"),
        message(" ", "\xa0"),
        message("Seed", "Semer", "verb"),
        message("Seed", "Graine", "noun"),
        message("Seed", "Semence"),
        message("%d beds", "%d lits"),
    ]
    plural = [counted("%d sheep", "%d sheep", "%d mouton", "%d moutons")]
    plural += [counted("One bed", "%d beds", "Un massif", "%d massifs")]
    translator = with_memories({"m.po": catalogue(*plain, *plural)})
    emptied = [entry | {"msgstr": ""} for entry in plain]
    emptied += [counted(entry["msgid"], entry["msgid_plural"]) for entry in plural]
    assert translations(translator, *emptied) == [
        *(entry["msgstr"] for entry in plain),
        *(list(entry["msgstr_plural"].values()) for entry in plural),
    ]
    assert "model" not in vars(translator)


def test_another_context_is_only_a_near_match(with_memories):
    entries = message("Seed", "Semer", "verb"), message("Water", "Eau")
    translator = with_memories({"m.po": catalogue(*entries)})
    asked = message("Seed", context="noun"), message("Seed"), message("Water", context="verb")
    assert translations(translator, *asked) == ["SEED", "SEED", "WATER"]
    written = translator.translate_document(catalogue(asked[0]).encode(), "a.po").content.decode()
    assert 'nearest match, 99%: "Seed" = "Semer"' in written


def test_a_memory_without_contexts_serves_any_but_gives_way_to_the_very_one(with_memories):
    files = {"a.po": catalogue(message("Seed", "Semer", "verb")), "b.tsv": "Seed\tGraine\n"}
    asked = message("Seed", context="verb"), message("Seed", context="noun")
    assert translations(with_memories(files), *asked) == ["Semer", "Graine"]


def test_plain_text_takes_a_sentence_that_all_contexts_agree_on_but_no_label(with_memories):
    pairs = [("Hoe", "Houe", "tool"), ("Put the hoe away", "Rangez la houe", "hint")]
    pairs += [("Seed the top bed", "Semer", "button"), ("Seed the top bed", "Semez", "hint")]
    translator = with_memories({"m.po": catalogue(*(message(*pair) for pair in pairs))})
    text = "Hoe\nPut the hoe away\nSeed the top bed"
    assert translator.translate(text) == "HOE\nRangez la houe\nSEED THE TOP BED"


def test_a_message_of_which_a_memory_has_only_the_label_is_no_match(with_memories):
    translator = with_memories({"m.tsv": "Usage:\tUtilisation :\n"})
    (row,) = translator.translate_document(b"Usage: hoe [OPTION]... BED").rows
    assert (row.outcome.text, row.outcome.origin) == ("Utilisation : hoe [OPTION]... BED", "mixed")


def test_a_plural_form_is_found_by_its_counts_under_another_rule(with_memories):
    rule = "nplurals=3; plural=(n == 0 || n == 1) ? 0 : n % 1000000 == 0 ? 1 : 2;"
    entry = counted("%d pot", "%d pots", "%d vase", "%d de vases", "%d vases")
    translator = with_memories({"m.po": catalogue(entry, rule=rule)})
    asked = counted("%d pot", "%d pots"), message("%d pots")
    assert translations(translator, *asked) == [["%d vase", "%d vases"], "%d vases"]


def test_a_singular_of_a_table_serves_if_it_shows_the_count(with_memories):
    translator = with_memories({"m.tsv": "One pot\t%d vase\n%d pots\t%d vases\n"})
    assert translations(translator, counted("One pot", "%d pots")) == [["%d vase", "%d vases"]]


def test_a_later_memory_counts_first_and_hides_no_other_pair(with_memories):
    files = {"a.tsv": "Hoe\tHoue\nRake\tPelle\n", "b.tmx": tmx(("Rake", "Râteau"))}
    assert with_memories(files).translate("Hoe\nRake") == "Houe\nRâteau"


def test_a_match_that_is_spaced_otherwise_gets_the_documents_margins(with_memories):
    translator = with_memories({"m.po": catalogue(message("Dig in.\n", "Creusez\n  ici.\n"))})
    assert translations(translator, message("\tDig  in. ")) == ["\tCreusez\n  ici. "]
    assert translator.translate("Dig in.\r\nWell. Dig in.") == "Creusez ici.\r\nWELL. Creusez ici."


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("Give %s to %s.", "À %2$s, donnez %1$s."),
        ("It is 5%% of %s.", "C’est 5\xa0%% de  %s."),
        ("Dig in.", "Creusez\n  'ici'."),
        ("Use <b>the hoe</b> now.", "<b>La houe</b>, vite."),
    ],
)
def test_a_sentence_of_a_longer_message_is_untouched(with_memories, source, target):
    translator = with_memories({"m.po": catalogue(message(source, target))})
    asked = message(f"Well done. {source}") | {"flags": ["c-format"]}
    assert translations(translator, asked) == [f"WELL DONE. {target}"]


BOLD = '<bpt i="{0}" x="{1}">&lt;b&gt;</bpt>{2}<ept i="{0}">&lt;/b&gt;</ept>'.format
WITH_CODES = {
    "m.tmx": tmx(
        (
            f'{BOLD(1, 1, "Red")} {BOLD(2, 2, "pots")}: <ph x="3">%d</ph>',
            f'{BOLD(1, 2, "Pots")} {BOLD(2, 1, "rouges")}\xa0: <ph x="3">%d</ph>',
        )
    ),
    "omegat.tmx": tmx(
        (
            "&lt;f0>Red&lt;/f0> &lt;f1>pots&lt;/f1>: &lt;x2/>",
            "&lt;f1>Pots&lt;/f1> &lt;f0>rouges&lt;/f0>\xa0: &lt;x2/>",
        ),
        tool="OmegaT",
    ),
    "m.xlf": xliff(
        '<g id="1">Red</g> <g id="2">pots</g>: <x id="3"/>',
        '<g id="2">Pots</g> <g id="1">rouges</g><ph id="9">&amp;nbsp;</ph>: <x id="3"/>',
    ),
}


@pytest.mark.parametrize("name", WITH_CODES)
def test_a_match_with_inline_codes_gets_the_documents_own(with_memories, name):
    translator = with_memories({name: WITH_CODES[name]})
    source = xliff("<g id='7'>Red</g> <g id='8'>pots</g>: <x id='9'/>")
    written = translator.translate_document(source.encode(), "a.xlf").content.decode()
    assert "><g id='8'>Pots</g> <g id='7'>rouges</g>\xa0: <x id='9'/></target>" in written
    assert "leveraged-tm" in written and "model" not in vars(translator)


def test_codes_and_the_markup_that_they_stand_for_match_each_other(with_memories):
    files = {
        "m.tmx": WITH_CODES["m.tmx"],
        "m.po": catalogue(message("<i>Dig</i> in", "Y <i>va</i>")),
    }
    translator = with_memories(files)
    asked = message("<b>Red</b> <b>pots</b>: %d")
    assert translations(translator, asked) == ["<b>Pots</b> <b>rouges</b>\xa0: %d"]
    page = translator.translate_document(b"<p><i>Dig</i> in</p>", "a.html").content
    assert b"<p>Y <i>va</i></p>" in page and "model" not in vars(translator)
    longer = xliff('Look. <g id="1">Red</g> <g id="2">pots</g>: <x id="3"/> left')
    files = {"m.tmx": WITH_CODES["m.tmx"].replace("</ph>", "</ph> left")}
    written = with_memories(files).translate_document(longer.encode(), "a.xlf").content.decode()
    assert 'LOOK. <g id="2">Pots</g> <g id="1">rouges</g>\xa0: <x id="3"/> left' in written


@pytest.mark.parametrize(
    "target",
    [
        "Pots rouges",
        '<bpt i="1"/>Pots <bpt i="2"/>rouges<ept i="1"/><ept i="2"/>',
    ],
)
def test_codes_that_a_document_cannot_take_leave_the_words_as_they_are(with_memories, target):
    source = '<bpt i="1"/>Red<ept i="1"/> <bpt i="2"/>pots<ept i="2"/>'
    translator = with_memories({"m.tmx": tmx((source, target))})
    document = xliff('<g id="1">Red</g> <g id="2">pots</g>')
    written = etree.XML(translator.translate_document(document.encode(), "a.xlf").content)
    (filled,) = written.iter("target")
    assert "".join(filled.itertext()) == "Pots rouges" and len(filled.findall(".//g")) == 2


def test_an_unprimed_system_shows_the_nearest_pair(with_memories):
    pairs = "Water the red roses\tAncien\nWater the red roses\tArrosez\nCut the roses\tCoupez\n"
    result = with_memories({"m.tsv": pairs}).translate_document(b"Water the white roses\nHello")
    matches = {row.source: row.outcome.match for row in result.rows}
    assert matches == {
        "Water the white roses": ("Water the red roses", "Arrosez", 75),
        "Hello": None,
    }


def test_a_large_datastore_is_not_indexed_for_the_nearest_pair(monkeypatch):
    datastore = memory.Memory([Part([SavedPair("Cut it", "Coupez"), SavedPair("Dig", "Creusez")])])
    assert datastore.nearest([Passage(["Cut that"], "")]) == [("Cut it", "Coupez", 50)]
    monkeypatch.setattr(memory, "MOST_PAIRS_INDEXED", 1)
    assert datastore.nearest([Passage(["Cut that"], "")]) == [None]


def test_a_memory_that_was_of_no_use_says_why(with_memories):
    files = {
        "used.tsv": "Water the roses\tArrosez les roses\n",
        "turned.tsv": "Taillez la haie\tTrim the hedge\nOK\tOK\n",
        "other.tsv": "Boot failed\tÉchec\n",
        "empty.po": catalogue(message("Hoe")),
    }
    translator, sources = with_memories(files), ["Water the roses", "Trim the old hedge", "OK"]
    translator.translate("\n".join(sources))
    turned, other, empty = translator.memory.warnings(sources)
    assert re.search(r"turned\.tsv seems to be the wrong way round", turned)
    assert re.search(r"other\.tsv matched nothing, of", other) and "empty.po holds no" in empty


def test_a_primed_system_has_its_corpora_as_they_were_saved(project):
    filtered = ("hoe", "la houe qui sert à biner la terre du potager au printemps")
    entries = [message(*MENU), message(*filtered), message("Seed", "Semer", "verb")]
    entries += [message("Seed", "Graine", "noun"), counted("%d ox", "%d oxen", "%d bœuf", "%d b.")]
    project.write("kept.po", catalogue(*entries))
    project.write("rows.csv", 'fr,en\n"Sarclez\n  bien","Weed\n  well"\n')
    project.tiny(
        corpora={
            "rows": {"path": "rows.csv", "langs": ["fr", "en"], "cleaning": {"language": False}},
            "kept": {"path": "kept.po", "langs": ["en", "fr"], "cleaning": {"language": False}},
            "held": {"select": {"from": "notes", "hold_out": 5}, "role": "test"},
        },
        systems={
            "mine": {
                "priming": {"retriever": "fuzzy"},
                "decode": {"min_sim": 0.5, "store": ["notes", "kept", "rows"]},
            }
        },
    )
    project.build("translations/mine/exam.txt")
    held_out = project.segments("held")[0].texts
    assert filtered not in [segment.texts for segment in project.segments("kept", cleaned=True)]
    asked = [message(MENU[0]), message("hoe"), message("Seed", context="verb")]
    asked += [counted("%d ox", "%d oxen"), message(held_out[0]), message("Weed\n  well")]
    expected = [MENU[1], filtered[1], "Semer", ["%d bœuf", "%d b."], held_out[1], "Sarclez\n  bien"]

    project.write("in.po", catalogue(*asked))
    run_mtadapt(project, "translate", "mine", "in.po", "-o", "out.po")
    printed = run_mtadapt(project, "export", "mine", "export")
    assert "cleaning or your own filters removed" in printed and "held out" in printed
    (project / "kept.po").unlink()
    exported = mtadapt.load(project / "export")
    assert translations(exported, *asked) == expected
    assert exported.translate(MENU[0], "paragraphs") == MENU[1]
    written = exported.translate_document((project / "in.po").read_bytes(), "in.po").content
    assert (project / "out.po").read_bytes() == written
    assert "kept.po" not in (project / "export" / "translator.json").read_text()

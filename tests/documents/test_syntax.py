"""A message's syntax stays out of the model's reach, and is written back into the translation."""

import re
import string

import pytest
from docutils.core import publish_doctree
from hypothesis import given
from hypothesis import strategies as st

from mtadapt.documents.layout import Cutter
from mtadapt.documents.passages import translate_passages
from mtadapt.documents.sentences import cut_up
from mtadapt.documents.syntax import access_keys, names
from mtadapt.documents.syntax.parsing import has_codes, parsed, placeholders_in
from mtadapt.translator.markup.inline import Code, Passage, Plural, Role, written
from stand_in_models import hostile, stand_in


def cut(message, flags="", lang="fr", **context):
    pieces = [message] if isinstance(message, str) else message
    passage = Passage(pieces, "line 1", syntax=frozenset(flags.split()), **context)
    return cut_up(passage, Cutter(("en", lang), {}, "US"))


def read(message, flags=""):
    """What is left to translate, with ¤ for each word that is protected."""
    sentences = cut(message, flags).sentences
    return "|".join(s.text.translate(dict.fromkeys(map(ord, s.words), "¤")) for s in sentences)


def delivered(message, behaviour, flags="", lang="fr", glossaries=(), **context):
    model = stand_in(behaviour, ("en", lang), glossaries).model
    return translate_passages([cut(message, flags, lang, **context)], model.translate)[0]


def translated(message, words, flags="", lang="fr"):
    """By a model that replaces these words, and copies the others."""
    pattern = "|".join(map(re.escape, words))
    return delivered(
        message, lambda s: re.sub(pattern, lambda w: words[w[0]], s), flags, lang
    ).text()


READINGS = [
    ("Pad %1$*2$d and % d bytes", "c-format", "Pad ¤ and ¤ bytes"),
    ("Read %<PRIuMAX> of %-10.*s, %lu%%", "", "Read ¤ of ¤, ¤¤"),
    ("Hello %<name>s and %{other}", "ruby-format", "Hello ¤ and ¤"),
    ("Hello %(user)s, %name% and %1$@", "", "Hello ¤, ¤ and ¤"),
    ("%b %e, %Y at %-H:%M", "", "¤ ¤, ¤ at ¤:¤"),
    ("Moved %1%2 to %L3 in %n steps", "qt-format", "Moved ¤¤ to ¤ in ¤ steps"),
    ("Type {{name}} for {name:>{width}}", "python-brace-format", "Type ¤name¤ for ¤"),
    ("Hi {{ user.name }}, #{id} and ${HOME:-x}", "", "Hi ¤, ¤ and ¤"),
    ("Don''t open {0} or '{1}'", "java-format", "Don't open ¤ or ¤"),
    ("{0,choice,0#no cats|1#one cat|1<{0} cats}", "java-format", "no cats|one cat|¤ cats"),
    ("Give $a to $guest.", "sh-format", "Give ¤ to ¤."),
    ("The :item of $owner is [X6X].", "", "The ¤ of ¤ is ¤."),
    ("Pull {1>the lever<1} and {b>wait<b}", "", "Pull the lever and wait"),
    ("Take <a download href='%s'>this</a>, <code>not that</code>", "", "Take this, ¤"),
    ("<p>One</p><p>Two<br/>Three</p>", "", "One|Two|Three"),
    ("Give <file> or <new name>", "", "Give ¤ or <new name>"),
    ("A caf&eacute; &amp; &brand; &lt;3", "", "A café & ¤ ¤3"),
    ('See [the _big_ map](maps/a "Map") and `x y`', "markdown-text", "See the big map and ¤"),
    ("See [the map](maps/town.md) **now**", "", "See the map now"),
    ("Set ``a b``, :func:`go` and :ref:`this <that>`::", "", "Set ¤, ¤ and this"),
    ("See |logo| and Python_ [1]_", "rst-text", "See ¤ and ¤ ¤"),
    ("Go to who.int/news/health, Amazon.com or t.co/abcd.", "", "Go to ¤, ¤ or ¤."),
    ("Edit ~/.plan, /etc/hosts and docs/notes.txt.", "", "Edit ¤, ¤ and ¤."),
    ("See https://a.org/b_(c) (or www.a.org).", "", "See ¤ (or ¤)."),
    ("Set max_size, --out=FILE or -k, then Ctrl+Shift+S [y/N]", "", "Set ¤, ¤ or ¤, then ¤ ¤"),
    (
        "Run \"tool send --all\" or 'git status', not 'my file'",
        "",
        "Run \"¤\" or '¤', not 'my file'",
    ),
    ("tool shelf add [-f] <name> <place>", "", ""),
    ("Usage: %s [OPTION]... FROM TO\n  or:  %s --all\nCopy it.", "", "Usage:|or:|Copy it."),
    ("Then run:\n\n    git push origin main\n", "", "Then run:"),
    ("unknown option --all", "", "unknown option ¤"),
    ("  -o, --out=FILE   write to FILE", "", "write to ¤"),
    ("Save %s to &Disk or who.int", names.PROSE, "Save ¤ to &Disk or ¤"),
    ("Save %s to <b>who.int</b>", names.LITERAL, "Save %s to <b>who.int</b>"),
]


@pytest.mark.parametrize(("message", "flags", "left"), READINGS)
def test_only_language_is_left_to_translate(message, flags, left):
    assert read(message, flags) == left


@pytest.mark.parametrize(
    "prose",
    [
        "Sales rose 5%on average, and 7 % de plus, a %change of US$3 or $US4.",
        "R&D at AT&T and Johnson&Johnson, H&E staining and/or HLA-A and -B.",
        "It fell (p<0.05, a <b and c> d) by 5 mg.kg-1, e.g. in CYP2D6*4 or *1/*2.",
        "Results: at 10:30 [12](see below) the ratio was 1:2 {as we said before}.",
        "A Meta-Analysis (n/N) said ``no'' to the U.S. plan - twice.",
    ],
)
def test_prose_has_no_syntax(prose):
    assert not has_codes(prose)


@pytest.mark.parametrize(
    ("message", "flags", "said", "expected"),
    [
        ("All of it", "c-format", "100 % du tout", "100 %% du tout"),
        ("All of %s", "", "100 % de %s", "100 %% de %s"),
        ("All of %s", "no-c-format", "100 % de %s", "100 % de %s"),
        ("All of %1", "", "100 % de %1", "100 % de %1"),
        ("All of a@b.org", "", "%5 en % de a@b.org", "%5 en % de a@b.org"),
        ("%s has it", "", "%s a %d %s 5 % de % {x}", "%s a 5 %% de x"),
        ("{name} has it", "", "{name} a {x} 5 % }", "{name} a 5 %"),
        ("%s has %d", "", "%d de %s", "%s de %d"),
        ("A set", "python-brace-format", "Un {ensemble}", "Un {{ensemble}}"),
        ("Water of {0}", "java-format", "L'eau de {0}", "L''eau de {0}"),
        ("Water of {name}", names.ICU, "L'eau d'{name}", "L'eau d’{name}"),
        ("Caf&eacute; &amp; tea", "", "Thé & café", "Th&eacute; &amp; caf&eacute;"),
        ("It is open&hellip;", "", "C'est ouvert.", "C'est ouvert&hellip;"),
        ("Type this::", "", "Tapez ceci.", "Tapez ceci::"),
        ("Save _As…", "", "Enregistrer sous", "_Enregistrer sous…"),
        ("Pre_ferences", "", "Préférences", "Pré_férences"),
        ("E&xit", "", "Échapper", "É&chapper"),
        ("Cut && &Paste", "", "Couper & placer", "Couper && &placer"),
        ("Show the _side bar", "", "Voir la barre_1 située là", "Voir la barre__1 _située là"),
        ("Page or_der", names.ACCESS_KEYS, "Ordre des pages", "Ordre _des pages"),
        ("_Open...", "", "打开", "打开(_O)..."),
    ],
)
def test_a_translation_is_spelt_as_its_syntax_demands(message, flags, said, expected):
    assert delivered(message, lambda _: said, flags).text() == expected


@pytest.mark.parametrize(
    "message", ["Invalid max_size", "Bad time_t value", "Num_Lock", "The _id field is missing."]
)
def test_an_identifier_is_no_access_key(message):
    assert "_" not in read(message) and read(message).count("¤") == min(message.count(" "), 1)


def test_a_catalogue_says_whether_it_has_access_keys():
    assert access_keys.of_catalogue(["_File", "Save _As…", "_Quit"]) == {names.ACCESS_KEYS}
    assert not access_keys.of_catalogue(["max_size", "_exit failed", "Set _GNU_SOURCE", "_File"])


def test_a_term_is_found_behind_an_access_key(tmp_path):
    (tmp_path / "terms.tsv").write_text("stash\tremiser\n")
    result = delivered("S_tash changes", str, glossaries=[tmp_path / "terms.tsv"])
    assert result.text().replace("_", "") == "Remiser changes" and result.text().count("_") == 1


def test_a_count_is_shown_as_a_number():
    def agreeing(text):
        return text.replace("1 cat", "1 chat").replace("17 cat", "17 chats")

    assert delivered("%d cat in %s", agreeing).text() == "%d chats in %s"
    assert delivered("{} cat", agreeing, plural=Plural("", "", 1)).text() == "{} chat"
    assert delivered("%d cat", lambda text: text.replace("17", "many") + "s").text() == "%d cats"


@pytest.mark.parametrize(
    ("message", "lang", "expected"),
    [
        (
            "I see {n, plural, =0 {no cat} one {# cat} other {# cats}}.",
            "fr",
            "{n, plural, =0 {I see no X.} one {I see # X.} other {I see # Xs.}}",
        ),
        (
            "{n, plural, one {A cat} other {# cats}}",
            "ru",
            "{n, plural, =1 {A X} one {# Xs} few {# Xs} many {# Xs} other {# Xs}}",
        ),
        (
            "Look here. {n, plural, =0 {No cat} other {# cats}} ran. The cat left.",
            "fr",
            "Look here. {n, plural, =0 {No X ran.} other {# Xs ran.}} The X left.",
        ),
        ("{n, plural, one {# cat} other {# cats}}", "ja", "{n, plural, other {# Xs}}"),
        (
            "{n,plural,other{# {g,select,f{her} other{his}} cats}}",
            "ja",
            "{n,plural,other{{g,select,f{{n, number} her Xs} other{{n, number} his Xs}}}}",
        ),
        (
            "{n, selectordinal, one {#st cat} two {#nd cat} other {#th cat of {who}}}",
            "fr",
            "{n, selectordinal, one {#st X} other {#th X of {who}}}",
        ),
    ],
)
def test_each_branch_is_a_sentence_in_a_category_of_the_target(message, lang, expected):
    assert translated(message, {"cat": "X"}, lang=lang) == expected


def test_a_new_category_is_translated_with_a_count_of_its_kind():
    forms = {"1 cats": "1 kot", "2 cats": "2 koty", "17 cats": "17 kotów"}
    result = translated("{n, plural, one {# cats} other {# cats}}", forms, lang="pl")
    assert "one {# kot} few {# koty} many {# kotów}" in result


def test_a_files_tag_stays_in_its_branch_and_is_not_copied_into_others():
    tag = Code(Role.UNTOLD, "<x/>")
    inside = delivered(["{n, plural, one {a cat} other {", tag, " cats}}"], str.upper)
    assert inside.text() == "{n, plural, one {A CAT} other {<x/> CATS}}" and not inside.faults
    outside = delivered([tag, " has {n, plural, one {a cat} other {cats}}"], str.upper)
    assert outside.text() == "<x/> HAS {n, plural, one {A CAT} other {CATS}}" and outside.faults


def test_a_malformed_plural_is_flagged():
    (fault,) = delivered("{n, plural, one {a cat} other {cats}", str.upper).faults
    assert "malformed" in fault.detail


def test_restructured_text_stays_markup_beside_a_letter():
    result = delivered("Use ``a b`` now", lambda _: "使用``a b``吧", lang="zh").text()
    assert "<literal>a b</literal>" in str(publish_doctree(result))


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("y - keep the cat\nn - drop the cat\n", "y - keep the tomcat\nn - drop the tomcat\n"),
        ("cat [-p] cat", "cat [-p] cat"),
        ("cat:cat", "cat:cat"),
        ("feed the cat\nwash the cat\n", "feed the tomcat\nwash the tomcat\n"),
        (
            "  -k, --keep    keep the cat even if the\n                  cat objects\n  -q  no cat",
            "  -k, --keep    keep the tomcat even if\n                  the tomcat objects\n"
            "  -q  no tomcat",
        ),
        (
            "The cat could not be fed as the\r\nother cat ate. Try later.\r\n",
            "The tomcat could not be fed as\r\nthe other tomcat ate. Try\r\nlater.\r\n",
        ),
        (
            "# The cat is not here, and the\n# cat is not there.",
            "# The tomcat is not here, and\n# the tomcat is not there.",
        ),
        ("cat name:       %s\nage:            %d", "tomcat name:    %s\nage:            %d"),
    ],
)
def test_lines_and_columns_stay_and_prose_is_wrapped_again(message, expected):
    assert translated(message, {"cat": "tomcat"}) == expected


def test_wrapped_prose_is_translated_in_whole_sentences():
    message = (
        "  -k   keep the cat if the\n         dog objects\nIt was late when the\ncat came.\nGo"
    )
    assert read(message) == "keep the cat if the dog objects|It was late when the cat came.|Go"


FLAGS = st.sampled_from(sorted({flags for _, flags, _ in READINGS} | {names.ICU, names.HTML}))
SCRAPS = st.lists(
    st.sampled_from(
        [
            *sorted({word for message, _, _ in READINGS for word in message.split(" ")}),
            *("{n, plural, one {", "} other {", "}}", "#", "_", "&", "*", "`", "'", "\U000f0000"),
            *(*" " * 30, "\n", "\n  ", "\r\n", "\t", "   ", "...", "\ufffc"),
        ]
    ),
    max_size=20,
).map("".join)


@given(SCRAPS, FLAGS)
def test_a_copy_changes_nothing(message, flags):
    whole = cut(message, flags)
    copied = translate_passages([whole], stand_in().model.translate)[0].text()
    assert copied.split() == message.split() and copied.count("\n") == message.count("\n")


@given(SCRAPS, FLAGS)
def test_reading_and_writing_lose_no_character(message, flags):
    def characters(text):
        return sorted(re.sub(r"[\s#.…’']", "", text))

    read = parsed([message], frozenset(flags.split()))
    assert characters(written(read.finished(read.pieces))) == characters(message)


def sentences_with(*placeholders):
    words = st.sampled_from(["the", "cat", "Dogs bark.", "12", "l'eau", *placeholders])
    return st.lists(words, min_size=1, max_size=8).map(" ".join)


@given(sentences_with("%s", "%d", "%5.2f", "%%"), st.integers())
def test_python_can_fill_in_whatever_a_hostile_model_makes_of_printf(message, seed):
    directives = [found for found in placeholders_in(message) if found != "%%"]
    result = delivered(message, hostile(seed), "python-format").text()
    assert re.findall("%[^%]", result.replace("%%", "")) == [found[:2] for found in directives]
    assert result % tuple(range(len(directives))) is not None


@given(sentences_with("{0}", "{name!r}", "{n:>4d}"), st.integers())
def test_python_finds_the_same_fields_after_a_hostile_model(message, seed):
    def fields(text):
        return sorted(field[1:3] for field in string.Formatter().parse(text) if field[1])

    assert fields(delivered(message, hostile(seed), "python-brace-format").text()) == fields(
        message
    )


@given(SCRAPS)
def test_the_quick_look_for_syntax_misses_none(message):
    def texts(flags):
        pieces = parsed([message], frozenset(flags)).pieces
        return [piece if isinstance(piece, str) else [piece.text] for piece in pieces if piece]

    assert texts([]) == texts(["fuzzy"])

"""What changes in an HTML page. The model writes capitals, so that all it is shown changes."""

from collections import Counter

import lxml.html
import pytest

from capitals import in_capitals
from mtadapt.errors import UserError
from stand_in_models import copying, hostile

# Each is the right output for itself in lower case.
PAGES = [
    '<p><span class="material-symbols-outlined" title="GO BACK">arrow_back</span> BACK</p>',
    '<p>PRESS <mat-icon>save</mat-icon> OR <i class="app-icon">send</i> TO GO ON.</p>',
    '<input type=submit name=do value="save it"><input type=submit value="SEND IT">',
    '<input value="a name" placeholder="YOUR NAME"><button name=a value=yes>GO</button>',
    '<textarea placeholder="A NOTE">a <b> text</textarea><optgroup label="FRUIT">',
    '<meta property="og:title" content="A DOG"><meta name=robots content=none><title>A DOG</title>',
    '<table summary="DOSES"><th abbr="DOSE" aria-description="EACH DAY">THE DOSE',
    "<p>\n  A&nbsp;DOG &amp; <ruby>CAT<rp>(<rt>kat<rp>)</ruby>.\n</p><!-- a > b -->",
    '<div translate=no>kept <b translate=yes>WANTED</b></div><q lang=de title="ja">nein</q>',
    '<p title="{{ t("a") }}">{% if a > 1 %}DOGS{% else %}A DOG{% endif %} <?php a->b ?></p>',
    '<p style="white-space: pre-line">ONE\nTWO</p><script>a = "<p>b"</script>',
    "<p>THE <svg><path/><text>a</text></svg> SIGN AND <math><mi>x</mi></math> HERE.</p>",
]


def translated(text, behaviour=str.upper, langs=("en", "fr")):
    return in_capitals(behaviour, langs).translate_document(text.encode(), "a.html")


def written(text, behaviour=str.upper, langs=("en", "fr")):
    return translated(text, behaviour, langs).content.decode()


@pytest.mark.parametrize("expected", PAGES)
def test_only_what_people_read_changes(expected):
    assert written(expected.lower()) == expected


def test_a_model_that_copies_changes_nothing():
    text = "\ufeff<p title='a &#98;'>A  wrapped\r\n line &copy <option>A" + "\n".join(PAGES)
    assert written(text, copying) == text


@pytest.mark.parametrize("seed", range(8))
def test_a_hostile_model_changes_no_element(seed):
    text = '<p>The <a href=a title="A red car">red <b>car</b></a> is here.<br>It is.' + PAGES[3]

    def elements(html):
        return Counter((e.tag, *e.attrib) for e in lxml.html.fromstring(html).iter())

    assert elements(written(text, hostile(seed))) == elements(text)


def test_a_sentence_runs_through_controls_but_a_menu_is_no_sentence():
    translator = in_capitals()
    text = "<p>Tick <label>this box</label> or <button>go on</button>.<p><a>Home</a> | <a>Help</a>"
    translator.translate_document(text.encode(), "a.html")
    assert sorted(translator.engine.asked) == ["Help", "Home", "Tick this box or go on."]


def test_an_option_still_sends_its_source():
    assert written('<option> a "b"\n<option value=c>d') == (
        '<option value="a &quot;b&quot;"> A "B"\n<option value=c>D'
    )


def test_what_is_passed_over_is_counted():
    text = "".join(
        [PAGES[0], PAGES[2], PAGES[8], "<pre>a</pre><p>Use <code>b</code>.<style>c</style>"]
    )
    reasons = ("naming an icon", "sent by a form", 'marked translate="no"', "in another language")
    assert translated(text).skipped == dict.fromkeys((*reasons, "in code"), 1)


def test_the_page_states_the_targets_language_and_direction():
    text = "<html lang=en-GB><body dir=ltr><p lang=en>a<pre translate=no dir=ltr>b"
    assert written(text, langs=("en", "ar")) == (
        '<html lang="ar-t-en-t0-und" dir="rtl"><body dir="rtl"><p lang="ar-t-en-t0-und">A'
        "<pre translate=no dir=ltr>b"
    )
    assert written("<html dir=rtl>", langs=("he", "en")) == '<html dir="ltr" lang="en-t-he-t0-und">'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('<html lang="de-AT">Haus', "from 'de-AT'"),
        ('<meta http-equiv="Content-Language" content="es">', "from 'es'"),
        ("<p>A\n" + "<a " * 50_000, "line 2: `<a` is never closed"),
        ('<p>A\n\n<img alt="b><p>C', "line 3: `<img` is never closed"),
        ("<!-- a\n<p>B", "line 1: `<!--` is never closed"),
        ("<script>a\n<p>B", "line 1: `<script>a` is never closed"),
        ("\n" + "<b>a " * 900 + "</b>" * 900, "line 2: tags nest over 100 deep"),
    ],
    ids=["lang", "meta", "tags", "quote", "comment", "script", "depth"],
)
def test_a_page_that_is_in_another_language_or_malformed_is_refused(text, message):
    with pytest.raises(UserError, match=rf"a\.html.*{message}"):
        written(text)

"""Tags and placeholders come through any model, once each and properly nested."""

import re
from collections import Counter

from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from markdown_it import MarkdownIt

from stand_in_models import stand_in

BABBLER = stand_in(lambda _: "Du bla et du bla")
"""It keeps no tag or placeholder by itself."""
PLACEHOLDERS = ["%s", "%d", "%(n)s", "{name}", "{0}", "https://a.org/b", "--force"]
WORDS = st.sampled_from(
    ["the", "dog", "Cats sleep.", "12", ",", " ", "\n", "猫", "l'eau", *PLACEHOLDERS]
)
TREES = st.recursive(
    st.one_of(WORDS.map(" {} ".format), WORDS.filter(str.isalpha), st.just("<x/>")),
    lambda inner: st.one_of(
        st.lists(inner, min_size=2, max_size=5).map("".join),
        inner.map("<g>{}</g>".format),
        inner.map('<bx rid="1"/>{}<ex rid="1"/>'.format),
    ),
    max_leaves=12,
)


def parents(element):
    return {code.get("id"): code.getparent().get("id") for code in element.iterdescendants()}


@given(TREES)
def test_xliff_keeps_every_code_under_its_parent(tree):
    source = etree.XML(f"<source>Now {tree}</source>")
    for number, element in enumerate(source.iterdescendants()):
        element.set("id", str(number))
    xliff = b"<xliff><file><trans-unit>%b</trans-unit></file></xliff>" % etree.tostring(source)
    target = etree.XML(BABBLER.translate_document(xliff, "a.xlf").content).find(".//target")
    assert parents(target) == parents(source) and len(list(target.iter())) == len(
        list(source.iter())
    )
    before, after = ("".join(side.itertext()) for side in (source, target))
    assert [after.count(placeholder) for placeholder in PLACEHOLDERS] == [
        before.count(placeholder) for placeholder in PLACEHOLDERS
    ]
    assert re.findall("%[sd]", after) == re.findall("%[sd]", before)
    depths = [0]
    for code in target.iter("bx", "ex"):
        depths.append(depths[-1] + (1 if code.tag == "bx" else -1))
    assert min(depths) == depths[-1] == 0


@given(
    st.lists(
        st.sampled_from(["a dog", "*red*", "**big _old_ cat**", "[it](u)", "`x|y`", "«", "."]),
        min_size=1,
    )
)
def test_markdown_renders_with_the_same_elements(parts):
    text = " ".join(parts)
    result = BABBLER.translate_document(text.encode(), "a.md").content.decode()
    before, after = (
        Counter(re.findall("<[^>]+>", MarkdownIt().render(markdown))) for markdown in (text, result)
    )
    assert after == before


def test_a_span_follows_its_words_when_they_move(t5):
    html = b"The <i>European</i> <b>Central</b> Bank has <u>two new members. They</u> are here."
    result = t5.translate_document(html, "a.html").content.decode()
    assert "<b>centrale</b> <i>européenne</i>" in result
    assert re.search(r"<u>deux nouveaux membres\. Ils</u>", result)


def test_plain_text_keeps_placeholders_unless_told_not_to():
    text = b"Open %s as {name}."
    assert b"{name}" not in BABBLER.translate_document(text, placeholders=False).content
    kept = BABBLER.translate_document(text)
    assert kept.content.count(b"%s") == kept.content.count(b"{name}") == 1
    assert "%s was put back by position" in [flag.detail for flag in kept.flags]


def test_a_percentage_beside_an_address_keeps_its_sign(t5):
    html = b"<p>Prices fell by 7 per cent, says help@example.org.</p>"
    assert "7 %" in t5.translate_document(html, "a.html").content.decode()

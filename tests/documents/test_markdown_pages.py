"""Markdown keeps its extensions. The model writes capitals, so that all it is shown changes."""

import re
from collections import Counter

import pytest
import yaml
from markdown_it import MarkdownIt

from capitals import in_capitals
from mtadapt.errors import UserError
from stand_in_models import copying, hostile

# Each is the right output for itself in lower case.
BLOCKS = [
    "BEFORE.\n::: warning\nDO NOT RUN.\n:::\nAFTER.\n",
    "::::tip[A TITLE]\n\n::: details MORE OF IT\n- ONE\n:::\n\n::::\n",
    '::: {.note title="kept"}\nTEXT.\n:::\n\n/// note | A TITLE\nTEXT.\n///\n',
    ":::{note}\n:class: small\nTEXT.\n:::\n:::{code-block} c\nreturn;\n:::\nAFTER.\n",
    "(a-target)=\n```{admonition} A TITLE\n:class: tip\nTEXT.\n```\n\n```{math}\nx\n```\n",
    "::: package.module\n  options:\n    show_source: false\n\nAFTER.\n",
    '!!! note "A TITLE"\n    FIRST.\n\n\n    SECOND.\n\n        code\nAFTER.\n',
    '???+ tip inline end\n\n    === "A TAB"\n\n        TEXT.\n\n!!! note\n',
    "- ITEM\n\n    !!! note\n        TEXT.\n\n- NEXT\n\n> !!! note\n>     TEXT.\n",
    "```\n::: warning\ncode\n```\n\n    !!! note\n        code\n",
    "".join(f"{'  ' * depth}- ITEM\n" for depth in range(30)) + "\nAFTER.\n",
    "THE AREA:\n$$\nwidth\n- margin\n$$\nAFTER.\n",
    "\\[\na_b\n\\]\n\n\\begin{align}\na\n\\end{align}\n",
    "A NOTE[^long] HERE.\n\n[^long]: FIRST.\n\n    SECOND.\n[^b]: OTHER.\n",
    "TERM\n: ITS MEANING.\n\n    MORE OF IT.\n\nOTHER TERM\n\n:   TEXT.\n",
    "ONE TERM\nAND ANOTHER\n: THEIR MEANING.\n",
    "> [!warning]\n> TAKE CARE.\n\n- [x] DONE\n- [ ] OPEN\n",
    'TEXT.\n{: .note}\n\n[toc]\n\n--8<-- "a file.md"\n\n*[w3c]: THE WEB\'S BODY\n',
    "{{< note >}}\nTAKE CARE.\n{{< /note >}}\n{% if a > b %}\nYES.\n{% else %}\nNO.\n{% endif %}\n",
    "{{< highlight go >}}\nreturn a\n\nreturn b\n{{< /highlight >}}\n\nAFTER.\n",
    "import a from 'b';\n\n<div class=\"grid\" markdown>\n- **ONE**\n- TWO\n</div>\n",
    '> <div title="A BOX">\n> <b>BOLD</b> TEXT\n> </div>\n\n<p translate="no">\n\nkept\n\n</p>\n',
    "{{< figure src=a >}}\nTHE TEXT.\n",
    "> THE STEPS:\n>   a. ONE\n>       ii. TWO `b\n> c`\n\n/// html | div.box\nTEXT.\n///\n",
    "| NAME | USE |\n|---|---|\n| `a\\|b` | ONE \\| TWO {{ a | upcase }} |\n",
    "ONE  \nTWO\\\nTHREE\r\n\r\nFOUR\n",
]
WITHIN_A_LINE = [
    "IT IS $a_i * b$ OR $$c_i$$ OR \\(d_i\\), FOR $5 OR $6.",
    "IT IS \\(f(x) + \\sin y\\) \\(OR ELSE\\) IN [`code`] HERE.\n\n[`code`]: a",
    "THANKS :tada: TO @jane-doe AND @org/team, PRESS ++ctrl+c++ NOW.",
    'SEE [THE BOOK]({{< ref "a book.md" >}}) AND [THE MAP]({{ site.url }}/map "A MAP").',
    "SEE [THE BOOK](a.md){target=_blank} AND [SOME WORDS]{.big} OR `code`{.c} HERE.",
    "SEE [THE CLASS][package.name], [package.other][], [[a page]] AND {ref}`a-label`.",
    'A ![RED CAR](car.png "ITS TITLE"){width=5} AND A NOTE^[ITS TEXT] HERE.',
    "THE ==MARKED WORDS== AND ~~OLD~~ ONES [@doe, p. 3] STAY.",
    "A [1] AND a_b, 2 * 3, \\@X, \\$Y\\$ AND A&nbsp;B AT https://a.org/_b_/~c NOW.",
    'PRESS <kbd>enter</kbd> OR <span translate="no">[a](b) *c*</span> <img alt="A KEY"> NOW.',
    '[![BUILD](a.svg)](a)\n[![LICENCE](b.svg)](b)\n\n[a]: a.md "A TITLE"\n[//]: # (a comment)',
]


def translated(text, behaviour=str.upper):
    return in_capitals(behaviour).translate_document(text.encode(), "a.md")


def written(text, behaviour=str.upper):
    return translated(text, behaviour).content.decode()


@pytest.mark.parametrize("expected", [*BLOCKS, *WITHIN_A_LINE])
def test_only_the_text_changes(expected):
    assert written(expected.lower()) == expected


def test_a_model_that_copies_changes_nothing():
    text = "\ufeff# A *title*\n\nA wrapped\n  line, [a link].\n\n[a link]: b\n\n" + "\n".join(
        BLOCKS
    )
    assert written(text, copying) == text


@pytest.mark.parametrize("seed", range(8))
def test_a_hostile_model_changes_no_structure(seed):
    text = (
        '# A *red* car\n\n- Call [the doctor](a "Now") and run `make`.\n- Then **wait** a day.\n\n'
        "> One line  \n> and the ![next one](b.png) here.\n\n| A name | A dose |\n|--|--|\n\n"
        "A title\n---\n\n1. It is a very long day.\n\nThe end of it all.\n"
    )

    def structure(markdown):
        rendered = MarkdownIt().enable("table").render(re.sub("<a id.*?</a>", "", markdown))
        return Counter(re.findall(r"<(\w+)", rendered))

    assert structure(written(text, hostile(seed))) == structure(text)


@pytest.mark.parametrize(
    "text", ["$x$ y", ": a", "{{ x }} y", "[^1] a", "!!! a", "[ ] a", "a {.b}"]
)
def test_what_a_model_invents_stays_text(text):
    result = written("A\n\nHello", lambda source: text if source == "Hello" else source)
    assert result != f"A\n\n{text}" and "{{" not in result
    assert MarkdownIt().render(result) == f"<p>A</p>\n<p>{text}</p>\n"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("## Use `it` now ##", '## Lisez `it` now<a id="use-it-now"></a> ##'),
        (
            "Use\n---\n# Use",
            'Lisez<a id="use"></a>\n---\n# Lisez<a id="use-1"></a><a id="use_1"></a>',
        ),
        ("# Use & go {.big}", '# Lisez & go<a id="use--go"></a><a id="use-go"></a> {.big}'),
        ("# Use {#mine}\n# Use {/* #a_b */}", "# Lisez {#mine}\n# Lisez {/* #a_b */}"),
        ("# Use it {.big}\n{{< toc >}}", "# Lisez it {#use-it .big}\n{{< toc >}}"),
        ("# Other", "# Other"),
    ],
)
def test_a_heading_keeps_its_anchor(source, expected):
    assert written(source, lambda text: text.replace("Use", "Lisez")) == expected


def test_the_text_of_a_component_may_be_indented():
    page = "import Tab from 'a';\n\n<Tab\n  label=\"{}\" items={{[1]}}>\n    {}\n</Tab>\n"
    assert written(page.format("A dog", "It *runs*.")) == page.format("A DOG", "IT *RUNS*.")


def test_a_link_that_was_its_own_label_keeps_it():
    assert written("[a dog] ![a cat]\n\n[a dog]: b\n[a cat]: c").startswith(
        "[A DOG][a dog] ![A CAT][a cat]\n"
    )


def test_the_front_matter_has_only_what_readers_see_translated():
    front = "made on: 1\ntitle: A dog # note\nslug: dog\n"
    front += "description: >\n  It\n  runs.\nmenu: {title: A b}\n"
    result = translated(f"---\n{front}lang: en\n---\n", lambda text: f'{text}: "oui"')
    assert yaml.safe_load(result.content.decode().split("---")[1]) == {
        **yaml.safe_load(front),
        "title": 'A dog: "oui"',
        "description": 'It runs.: "oui"',
        "lang": "fr",
    }
    assert result.skipped == {"in the front matter": 1}
    toml = '+++\ntitle = "{}"\n[menu]\ntitle = "dog"\n+++\n'
    assert written(toml.format("a dog")) == toml.format("A DOG")


def test_what_is_passed_over_is_counted():
    text = '    code\n\n$$\nx\n$$\n\n{{< figure caption="A dog" >}}\n\nSay <i lang="de">ja</i> now.'
    reasons = ("in code", "in formulas", "in template tags", "in another language")
    assert translated(text).skipped == dict.fromkeys(reasons, 1)


def test_code_whose_tag_is_never_closed_is_counted():
    assert translated("Use <code>a</code> now.\n\nUse <code>a<code> now.").skipped == {"in code": 1}


def test_a_place_counts_the_lines_of_front_matter_and_template_tags():
    rows = translated("---\na: b\n---\n{{< a\nb >}}\n\nText.\n\n<p>\nMore.</p>").rows
    assert sorted(row.place for row in rows) == ["line 10", "line 7"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Text\n\n" + "> " * 120 + "deep", "line 3: blocks nest over 99 deep"),
        ("---\na: b\ntitle: c: d\n---\n", "line 3: the front matter is malformed"),
    ],
)
def test_a_page_that_cannot_be_read_is_refused_with_its_line(text, message):
    with pytest.raises(UserError, match=rf"a\.md, {message}"):
        written(text)

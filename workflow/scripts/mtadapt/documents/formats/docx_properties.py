"""What a Word file's properties say of its text: whether it is code, its language and direction."""

import re
from typing import Literal

from lxml import etree

from mtadapt.documents.formats.xml_trees import copy_of
from mtadapt.formats.xml import Element, local_name
from mtadapt.languages import as_tag, is_right_to_left, language_among, script

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
# A style's whole name, without its spaces
_CODE_STYLE = re.compile(
    r"(?:source|inline|html|program|computer|sample)?code(?:block|listing|sample|snippet|example|"
    r"text|inline|line|style|paragraph|character)?(?:char)?\d*|verbatim(?:char)?|macro(?:text)?|"
    r"html(?:preformatted|typewriter|keyboard|sample|variable)(?:char)?|preformattedtext|sourcetext"
)
_EAST_ASIAN = ("Hans", "Hant", "Hani", "Jpan", "Kore")
_COMPLEX = (
    *("Thai", "Laoo", "Khmr", "Mymr", "Tibt", "Deva", "Beng", "Guru", "Gujr", "Orya", "Taml"),
    *("Telu", "Knda", "Mlym", "Sinh"),
)
# Word refuses properties that are out of the schema's order. These come after each one that we add.
_AFTER_LANGUAGE = ("eastAsianLayout", "specVanish", "oMath", "rPrChange")
_FOLLOWERS = {
    "lang": _AFTER_LANGUAGE,
    "rtl": ("cs", "em", "lang", *_AFTER_LANGUAGE),
    "bidi": (
        *("adjustRightInd", "snapToGrid", "spacing", "ind", "contextualSpacing", "mirrorIndents"),
        *("suppressOverlap", "jc", "textDirection", "textAlignment", "textboxTightWrap"),
        *("outlineLvl", "divId", "cnfStyle", "rPr", "sectPr", "pPrChange"),
    ),
}


def is_on(setting: Element | None) -> bool:
    return setting is not None and setting.get(f"{W}val") not in ("0", "false", "off")


class CodeStyles:
    """The styles of source code, by their names, since their ids are in Word's own language."""

    def __init__(self, styles: Element | None) -> None:
        self._names, self._parents = {}, {}
        for style in () if styles is None else styles.iter(f"{W}style"):
            id_ = style.get(f"{W}styleId", "")
            self._names[id_] = _value(style.find(f"{W}name"))
            self._parents[id_] = _value(style.find(f"{W}basedOn"))

    def has(self, style: Element | None) -> bool:
        id_ = _value(style)
        # Pandoc bases a style for each kind of token on that of code.
        ids = (id_, self._parents.get(id_, ""))
        names = (re.sub(r"[\W_]", "", self._names.get(each) or each).lower() for each in ids)
        return bool(id_) and any(map(_CODE_STYLE.fullmatch, names))


class Languages:
    """States the target's language and direction, or Word would mark and lay out text wrongly."""

    def __init__(self, langs: tuple[str, str]) -> None:
        self._source, self._target = langs
        self._old, self._new = map(_attribute_for, langs)
        self.is_right_to_left = is_right_to_left(self._target)
        self._turns = self.is_right_to_left != is_right_to_left(self._source)

    def set_in_part(self, tree: Element) -> None:
        for stated in tree.iter(f"{W}lang", f"{W}themeFontLang"):
            if language_among(stated.get(f"{W}{self._old}", ""), [self._source]):
                stated.set(f"{W}{self._new}", as_tag(self._target))
        for style in tree.iter(f"{W}style", f"{W}rPrDefault"):
            for properties in style.iter(f"{W}rPr"):
                self._copy_formatting(properties)

    def set_in_paragraph(self, paragraph: Element) -> None:
        if self._turns:
            _switch(_properties_of(paragraph, "pPr"), "bidi", self.is_right_to_left)

    def set_in_run(self, run: Element, is_right_to_left: bool) -> None:
        if self._new != "val" or run.find(f"{W}rPr/{W}lang") is not None:
            _setting(_properties_of(run, "rPr"), "lang").set(
                f"{W}{self._new}", as_tag(self._target)
            )
        if is_right_to_left or run.find(f"{W}rPr/{W}rtl") is not None:
            _switch(_properties_of(run, "rPr"), "rtl", is_right_to_left)
        for properties in run.findall(f"{W}rPr"):
            self._copy_formatting(properties)

    def _copy_formatting(self, properties: Element) -> None:
        """Arabic and its kin take their weight, slant and size from settings of their own."""
        if (self._old == "bidi") == (self._new == "bidi"):
            return
        for name in ("b", "i", "sz"):
            old, new = (name, f"{name}Cs") if self._new == "bidi" else (f"{name}Cs", name)
            stated = properties.find(f"{W}{old}")
            if stated is not None and properties.find(f"{W}{new}") is None:
                copy = copy_of(stated)
                copy.tag = f"{W}{new}"
                properties.insert(properties.index(stated) + (new != name), copy)


def _attribute_for(lang: str) -> Literal["val", "eastAsia", "bidi"]:
    if script(lang) in _EAST_ASIAN:
        return "eastAsia"
    return "bidi" if is_right_to_left(lang) or script(lang) in _COMPLEX else "val"


def _value(setting: Element | None) -> str:
    return "" if setting is None else setting.get(f"{W}val", "")


def _properties_of(element: Element, name: str) -> Element:
    if not len(element) or local_name(element[0]) != name:
        element.insert(0, etree.Element(f"{W}{name}"))
    return element[0]


def _setting(properties: Element, name: str) -> Element:
    setting = properties.find(f"{W}{name}")
    if setting is None:
        setting = etree.Element(f"{W}{name}")
        later = (
            place
            for place, other in enumerate(properties)
            if local_name(other) in _FOLLOWERS[name] or not str(other.tag).startswith(W)
        )
        properties.insert(next(later, len(properties)), setting)
    return setting


def _switch(properties: Element, name: str, is_wanted: bool) -> None:
    setting = _setting(properties, name)
    setting.attrib.clear()
    if not is_wanted:
        setting.set(f"{W}val", "0")

"""Archives, patterns and the limits on input."""

import gzip
import io
import tarfile

import pytest

from mtadapt.errors import UserError
from mtadapt.formats import limits
from projects import texts, zipped

SIDES = {"set/a.en": "yes\n", "set/a.fr": "oui\n"}


def tarred(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content.encode()))
    return buffer.getvalue()


PACKED = pytest.mark.parametrize(("name", "pack"), [("t.zip", zipped), ("t.tgz", tarred)])


@PACKED
def test_an_opus_archive_needs_no_keys(project, name, pack):
    files = {**SIDES, "README": "x", "set/._a.en": "x", "set/a.ids": "en/d1.xml\tfr/d1.xml\t1\t1\n"}
    (segment,) = project.read({name: pack(files)})
    assert (segment.texts, segment.document) == (("yes", "oui"), "en/d1.xml")


@PACKED
def test_member_chooses_among_several(project, name, pack):
    files = {name: pack({**SIDES, "set/b.en": "no\n", "set/b.fr": "non\n", "c.tsv": "if\tsi\n"})}
    with pytest.raises(UserError, match=r"several files .* set/a\.en.*`member:`"):
        project.read(files)
    assert texts(project.read(files, member="b.{lang}")) == [("no", "non")]
    assert texts(project.read(files, member="*.{lang}")) == [("yes", "oui"), ("no", "non")]
    assert texts(project.read(files, member="c.tsv")) == [("if", "si")]


def test_a_member_may_be_compressed_itself(project):
    archive = zipped({f"{name}.gz": gzip.compress(text.encode()) for name, text in SIDES.items()})
    assert texts(project.read({"t.zip": archive}, member="a.{lang}*")) == [("yes", "oui")]


def test_a_fault_inside_an_archive_names_the_member(project):
    with pytest.raises(UserError, match=r"t\.zip:set/a\.fr, line 1: this is not UTF-8"):
        project.read({"t.zip": zipped({**SIDES, "set/a.fr": b"\xe9\n"})})


@PACKED
def test_an_archive_writes_nothing_by_its_own_names(project, tmp_path, name, pack):
    files = {"../../../../../escaped.en": "yes\n", f"{tmp_path}/escaped.fr": "oui\n"}
    assert texts(project.read({name: pack(files)})) == [("yes", "oui")]
    assert not list(tmp_path.rglob("escaped*"))
    assert not list(tmp_path.rglob(".unpacked*"))


def test_a_pattern_pairs_files_by_name_and_finds_their_ids(project):
    files = {f"[raw] docs/{n}_{x}.txt": f"{x} {n}\n" for n in (12, 11) for x in ("en", "fr")}
    segments = project.read(files, path="[raw] docs/*_{lang}.txt", id_pattern=r"\d+")
    assert [(s.document, *s.texts) for s in segments] == [
        ("11", "en 11", "fr 11"),
        ("12", "en 12", "fr 12"),
    ]
    project.write("[raw] docs/10_en.txt", "alone\n")
    with pytest.raises(UserError, match=r"10_en\.txt has no counterpart"):
        project.plan()


def tmx(prologue, text):
    sides = "".join(f'<tuv xml:lang="{lang}"><seg>{text}</seg></tuv>' for lang in ("en", "fr"))
    return f"{prologue}<tmx><body><tu>{sides}</tu></body></tmx>"


ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
LONG = "a" * (limits.MOST_CHARACTERS + 1)
PAST_A_LIMIT = {
    "line.tsv": (f"a\tb\n{LONG}\tb\n", r"line 2: the text is longer than 1,000,000"),
    "text.json": (f'[{{"en": "{LONG * 3}"', "line 1: the text is longer"),
    "text.tmx": (tmx("", LONG), "line 1: the text is longer"),
    "deep.json": ("[" * 300, "nested over 256 levels"),
    "deep.tmx": (tmx("", "<hi>" * 300 + "</hi>" * 300), "line 1: .*past a limit.*depth"),
    "entities.tmx": (tmx(f'<!DOCTYPE tmx [<!ENTITY e0 "a">{ENTITIES}]>', "&e10;"), "past a limit"),
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused(project, name):
    content, message = PAST_A_LIMIT[name]
    with pytest.raises(UserError, match=f"{name}.*{message}"):
        project.read({name: content})


@pytest.mark.parametrize(
    ("name", "pack"),
    [
        ("t.tsv.gz", lambda text: gzip.compress(text.encode())),
        ("t.tsv.zip", lambda text: zipped({"t.tsv": text})),
        ("t.tsv.tgz", lambda text: tarred({"t.tsv": text})),
        ("t.xlsx", lambda text: zipped({"sheet.xml": text})),
    ],
)
def test_a_file_that_expands_too_far_is_refused(project, monkeypatch, name, pack):
    monkeypatch.setattr(limits, "EXPANSION_ALLOWED_ANYWAY", 1000)
    with pytest.raises(UserError, match=f"{name} expands to over 100 times"):
        project.read({name: pack("a\tb\n" * 200_000)})


def test_an_entity_never_reads_another_file(project):
    project.write("private.txt", "not for the corpus")
    prologue = f'<!DOCTYPE tmx [<!ENTITY other SYSTEM "{(project / "private.txt").as_uri()}">]>'
    with pytest.raises(UserError, match=r"t\.tmx, line 1: .*'other'"):
        project.read({"t.tmx": tmx(prologue, "&other;")})

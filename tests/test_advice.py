"""Advice on config keys goes to those who have a config entry for the file, and to no others."""

import pytest

from mtadapt.errors import UserError
from mtadapt.translator.bilingual_files import read_entries
from projects import OFFLINE

FILES = {
    "this is not UTF-8": ("a.tsv", b"tea\tth\xe9\n"),
    "1 tab-separated column": ("a.tsv", b"tea\tthe\ncar\n"),
    "not valid CSV": ("a.csv", b'tea,the\n"car,auto\n'),
    "could separate its columns": ("a.csv", b"a,b;c\nd,e;f\n"),
    "looks like a header": ("a.csv", b"en,de\ncar,Auto\n"),
    "unknown field 'fr'": ("a.jsonl", b'{"en": "car"}\n'),
    "has no text in 'fr'": ("a.tmx", b'<tmx><tu><tuv lang="en"><seg>car</seg></tuv></tu></tmx>'),
}


@pytest.mark.parametrize("problem", FILES)
def test_a_corpus_is_told_of_config_keys_and_a_glossary_is_not(project, problem):
    name, content = FILES[problem]
    (project / name).write_bytes(content)
    project.configure(OFFLINE, corpora={"notes": {"path": name, "langs": ["en", "fr"]}})
    with pytest.raises(UserError, match=rf"{problem}.*`\w+:"):
        project.segments("notes")
    with pytest.raises(UserError, match=rf"{problem}[^`]* The glossary must hold en-fr text[^`]*$"):
        read_entries(project / name, ["en", "fr"], "glossary")

"""The tutorial and the pages that build on it, run as written, on a tiny model and memory."""

import os
import re
import subprocess
import sys
from pathlib import Path

import docx
import polib
import yaml

from doc_pages import blocks_of
from projects import CHECKOUT, FLOAT32
from tiny_pretrained import save_tiny

SMALL = {
    **FLOAT32,
    "mirror": "mirror",
    "cleaning": {"language": False},
}
UNIT = '<tu><tuv xml:lang="en"><seg>{}</seg></tuv><tuv xml:lang="fr"><seg>{}</seg></tuv></tu>'


def with_a_readers_files(project):
    save_tiny("t5", project / "mirror/google-t5/t5-small")
    project.write_sample("sample", 1, 4)
    units = map(UNIT.format, project.lines("sample.en"), project.lines("sample.fr"))
    project.write("memory.tmx", f'<tmx version="1.4"><body>{"".join(units)}</body></tmx>')
    project.write("messages.po", 'msgid "could not open %s"\nmsgstr ""\n')
    leaflet = docx.Document()
    leaflet.add_paragraph(project.lines("sample.en")[0])
    leaflet.save(project / "leaflet.docx")
    return project.configure(SMALL)


def follow(project, name):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for block in blocks_of(CHECKOUT / "docs" / name):
        if block.file == "config.yaml":
            project.configure(
                yaml.safe_load(re.sub(r"\b(hold_out|max_updates): \d+", r"\1: 3", block.text))
            )
        elif block.file or block.language == "csv":
            project.write(block.file or "terms.csv", block.text)
        elif block.language == "python":
            project.python("-c", block.text)
        elif block.language == "sh" and block.text.startswith(("mtadapt ", "echo ")):
            done = subprocess.run(
                ["bash", "-eo", "pipefail", "-c", block.text],
                cwd=project.folder,
                env=os.environ | {"PATH": path},
                capture_output=True,
                text=True,
                check=False,
            )
            assert not done.returncode, block.text + done.stdout + done.stderr


def test_a_reader_gets_from_a_memory_to_translated_documents(project):
    follow(with_a_readers_files(project), "tutorial.md")
    assert [row["id"] for row in project.table("results/tables/first.tsv")] == ["stock", "tuned"]
    assert polib.pofile(str(project / "messages.fr.po"))[0].msgstr.count("%s") == 1
    assert sum(bool(row["winner"]) for row in project.table("results/tables/search.tsv")) == 1

    (project / "../translator").rename(project / "../the tutorial's")
    project.write("terms.csv", "dose,dose\n")
    follow(project, "translating.md")
    follow(project, "memories.md")
    source, target = (project.lines(f"sample.{lang}")[0] for lang in ("en", "fr"))
    project.write("po/fr/app.po", f'msgid "{source}"\nmsgstr ""\n')
    follow(project, "releases.md")
    assert polib.pofile(str(project / "drafts/app.po"))[0].msgstr == target
    follow(project, "exporting.md")
    assert (
        docx.Document(project / "notice.docx").paragraphs[0].text == project.lines("sample.fr")[0]
    )

    follow(project, "experiments.md")
    assert len(project.table("results/tables/grid.tsv")) == 5

    follow(project, "own-code.md")
    assert "test_exact" in project.table("results/tables/first.tsv")[0]

"""What the scripts that store a project for later releases share."""

import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

from projects import Project


def store(config, build, exported=()):
    """Build a project, and pack it with its exports into the archive that the command names."""
    with tempfile.TemporaryDirectory() as name, tarfile.open(sys.argv[1], "w:xz") as archive:
        scratch = Path(name)
        project = Project(scratch / "project").configure(config)
        build(project)
        for system in exported:
            project.mtadapt("export", system, scratch / f"export_{system}")
            # What is opened is the export's data, with the code of the later release.
            shutil.rmtree(scratch / f"export_{system}" / "mtadapt")
        for pattern in (".snakemake", "results/logs", "results/store/train/*/tensorboard"):
            for folder in project.folder.glob(pattern):
                shutil.rmtree(folder)
        for folder in sorted(scratch.iterdir()):
            archive.add(folder, folder.name)


def build_table(project, training_documents):
    for name, seed, documents in (("notes", 1, training_documents), ("tune", 2, 2), ("exam", 3, 3)):
        project.write_sample(name, seed, documents)
    project.snakemake("results/tables/mine.tsv")

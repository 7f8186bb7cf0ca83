import shutil

import pytest

from projects import Project

TABLE = "results/tables/mine.tsv"


@pytest.fixture(scope="session")
def one_system(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("one_system")).tiny(decode={"beam": 1})
    project.make(TABLE)
    return project


@pytest.fixture
def stored(one_system, tmp_path):
    """A copy of a project whose table is built."""
    folder = shutil.copytree(one_system.folder, tmp_path / "stored", symlinks=True)
    return Project(folder).configure(one_system.config)

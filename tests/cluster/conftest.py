import pytest

from projects import Project
from slurm_cluster import running_cluster


@pytest.fixture(scope="module")
def cluster():
    with running_cluster() as started:
        yield started


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)

import os

import pytest
from hypothesis import settings

# Tests run side by side, and oversubscribed torch is many times slower.
os.environ["OMP_NUM_THREADS"] = "1"

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")

pytest.register_assert_rewrite("projects")

from projects import Project  # noqa: E402


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "a project")

import gc
import os

import pytest
from hypothesis import settings

# Tests run side by side, and oversubscribed torch is many times slower.
os.environ["OMP_NUM_THREADS"] = "1"

# As in each job. With torch loaded, a collection is slow.
gc.set_threshold(10_000)

MINUTES = {"slurm": 6, "sites": 3, "methods": 3, "ready_study": 3, "real_corpora": 2}
MINUTES |= dict.fromkeys(("walkthrough", "real_models", "stages", "scripts"), 3)
MINUTES |= dict.fromkeys(("priming", "reruns", "resuming", "ranking", "ensembles"), 1)
MINUTES |= dict.fromkeys(
    ("histories", "damage", "fine_tuning", "every_method", "t5_small", "contract"), 1
)
MINUTES |= dict.fromkeys(("pretrained", "installing", "examples", "releases", "audit"), 0.5)

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")

pytest.register_assert_rewrite("forked", "projects", "slurm_cluster", "tiny_pretrained")

from exported_models import babbler, babbler_export, t5, t5_export  # noqa: E402, F401
from projects import Project  # noqa: E402


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "a project")


def pytest_collection_modifyitems(items):
    """The slow files start first, so that no worker is left alone with one at the end."""
    items.sort(key=lambda item: -MINUTES.get(item.path.stem.removeprefix("test_"), 0))

import pytest

from projects import Project

# Enough for the model to translate most of the synthetic grammar.
WEAK_BUT_TRAINED = {
    "architectures": {"base": {"decoder_layers": 1, "width": 48, "feed_forward": 96}},
    "training": {
        "max_updates": 300,
        "validate_every": 300,
        "batch_tokens": 500,
        "warmup_updates": 40,
        "lr": 0.006,
    },
}


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """A project whose system `mine` has learnt something. No test may change its config."""
    project = Project(tmp_path_factory.mktemp("trained")).tiny(WEAK_BUT_TRAINED)
    project.write_sample("tune", 2, 6)
    project.make("models/mine/bundle.json")
    return project

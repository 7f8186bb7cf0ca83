"""A corpus of which cleaning leaves nothing."""

import pytest

from mtadapt.errors import UserError


def test_the_audit_says_why_and_training_refuses(project):
    project.tiny(cleaning={"min_words": 200}, corpora={"notes": {"domain": "in"}})
    kept = {row["corpus"]: row["kept"] for row in project.table(project.build("audit/corpora.tsv"))}
    assert kept["notes"] == "0"
    assert "length" in {row["reason"] for row in project.table(project.build("audit/removed.tsv"))}
    with pytest.raises(UserError, match="Cleaning leaves nothing of corpus 'notes'"):
        project.build("models/mine/model.pt")

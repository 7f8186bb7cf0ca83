import sys

import pytest

from benchmarks import inputs, processes
from benchmarks.measuring import PEERS, Setup
from projects import SHARED_DATA


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return tmp_path_factory.mktemp("results")


@pytest.fixture
def setup(tmp_path, results, monkeypatch):
    """One round. Stock fairseq needs no environment of its own."""
    monkeypatch.setattr(processes, "STOCK_FAIRSEQ", [sys.executable, PEERS / "stock_fairseq.py"])
    monkeypatch.setattr(inputs, "RESULTS", results)
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    return Setup(str(SHARED_DATA) if SHARED_DATA.is_dir() else None, 1, False, scratch)

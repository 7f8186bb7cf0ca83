PYTHON ?= $(firstword $(shell command -v python3.11 python3.12 python3))
CORES ?= 2
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet
COMET_PIP := .comet/bin/python -m pip install --quiet
WEBLATE_PIP := .weblate/bin/python -m pip install --quiet
SITE := import site; print(site.getsitepackages()[0])

.PHONY: setup setup-cuda setup-comet setup-weblate demo test test-gpu lint bench

setup: .venv/installed

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(None if sys.version_info[:2] in [(3, 11), (3, 12)] else \
		"mtadapt needs Python 3.11 or 3.12. Name one: make PYTHON=/path/to/python3.12")'
	$(PYTHON) -m venv .venv

.venv/installed: envs/requirements.txt envs/requirements-fairseq.txt pyproject.toml | $(BIN)/python
	$(PIP) -r envs/requirements.txt
	$(PIP) --no-deps -r envs/requirements-fairseq.txt
	$(PIP) --no-deps --editable .
	touch $@

.venv/installed-dev: envs/requirements-dev.txt .venv/installed
	$(PIP) -r $<
	touch $@

# With the tests' packages, as a GPU node may have no network for `test-gpu`.
setup-cuda: .venv/installed-dev
	$(BIN)/python -m pip uninstall --quiet --yes faiss-cpu faiss-gpu
	$(PIP) -r envs/requirements-cuda.txt
ifdef TORCH
	$(PIP) uv
	$(BIN)/uv pip install --python .venv --reinstall-package torch --torch-backend $(TORCH) \
		"$$(grep ^torch== envs/requirements.txt)"
endif

demo: setup
	@echo "Table 6 on synthetic, model-written data. The published columns are the paper's, on real text."
	@$(BIN)/mtadapt run results/tables/table6.tsv --cores $(CORES) --config data=demo budget=demo

# One worker more than there are cores, as the cluster tests mostly wait.
test: .venv/installed-dev
	$(BIN)/pytest --numprocesses $$(($(CORES) + 1)) --dist loadfile --no-loadscope-reorder --durations 15

# `node` fails, and says why, unless torch can compute on a GPU.
test-gpu: .venv/installed-dev
	$(BIN)/mtadapt node --gpus 1
	MTADAPT_TEST_DEVICE=cuda HF_HUB_OFFLINE=1 $(BIN)/pytest tests/gpu --durations 5

setup-comet: .comet/installed

.comet/installed: envs/requirements-comet.txt | $(BIN)/python
	$(BIN)/python -m venv .comet
	$(COMET_PIP) -r $<
	touch $@

setup-weblate: .weblate/installed

.weblate/installed: envs/requirements-weblate.txt | $(BIN)/python
	$(BIN)/python -m venv .weblate
	$(WEBLATE_PIP) --no-deps -r $<
	touch $@

# It reads .venv's packages, so that both sides have the same torch, and adds nothing to them.
.peers/installed: envs/requirements-peers.txt .venv/installed
	$(BIN)/python -m venv --without-pip .peers
	echo "import site; site.addsitedir('$$($(BIN)/python -c '$(SITE)')')" \
		> "$$(.peers/bin/python -c '$(SITE)')/shared.pth"
	.peers/bin/python -m pip install --quiet -r $<
	touch $@

bench: .venv/installed-dev .peers/installed
	$(BIN)/python -m benchmarks $(BENCH)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	PATH="$(CURDIR)/$(BIN):$$PATH" snakefmt --check Snakefile rules
	$(BIN)/snakemake --lint

PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
# Runs a command where the lab has a network of its own.
LAB := $(BIN)/python -m tests.lab.enter $(BIN)/python
# The same, with what real nodes need, where the machine allows them.
REAL_LAB := $(BIN)/python -m tests.lab.enter --real-nodes $(BIN)/python
# mypy and ansible-lint want the collection at ansible_collections/nodegate/scaleup.
LINKED = $(shell $(BIN)/python -m tests.collection)
export PATH := $(BIN):$(PATH)

.PHONY: demo test lint unit realdata integration realnodes ovn publishable generate changelog mutate matrix simulate bench bench-real

demo: $(VENV)/.runtime
	@$(REAL_LAB) -m tests.demo

# The labs spend much of their time waiting. The stages that only compute run beside them, one at a time, and give way.
test: $(VENV)/.dev
	@$(MAKE) --no-print-directory --keep-going --output-sync=target -j3 NICE="nice -n 5" \
		realnodes integration lint unit realdata publishable

lint: $(VENV)/.dev
	ruff check .
	ruff format --check .
	cd $(LINKED) && $(NICE) mypy --config-file $(CURDIR)/pyproject.toml --cache-dir $(CURDIR)/.mypy_cache -p ansible_collections.nodegate.scaleup.plugins
	ANSIBLE_COLLECTIONS_PATH=$(LINKED) $(NICE) ansible-lint </dev/null 2>&1

unit: $(VENV)/.dev
	$(NICE) $(BIN)/python -m pytest -q -n 2 --dist worksteal tests/unit

realdata: $(VENV)/.dev
	$(NICE) $(BIN)/python -m pytest -q tests/realdata

integration: $(VENV)/.dev
	$(LAB) -m pytest -q -n 4 --dist worksteal tests/integration

realnodes: $(VENV)/.dev
	$(REAL_LAB) -m pytest -q tests/realnodes

ovn: $(VENV)/.dev
	$(BIN)/python -m tests.lab.real ovn
	$(REAL_LAB) -m pytest -q tests/ovn

publishable: $(VENV)/.runtime
	$(NICE) $(BIN)/python -m tests.publishable

generate: $(VENV)/.runtime
	$(BIN)/python -m tools.generate

changelog: $(VENV)/.dev
	$(BIN)/antsibull-changelog release

mutate: $(VENV)/.dev
	$(BIN)/python -m tools.mutate $(MUTATE)

matrix: $(VENV)/.runtime
	$(BIN)/python -m tests.matrix $(ROWS)

RUNS ?= 10000
PROOF_RUNS ?= 1000
simulate: $(VENV)/.runtime
	$(BIN)/python -m tests.support.simulation joins $(RUNS)
	$(BIN)/python -m tests.support.simulation proof $(PROOF_RUNS)
	$(BIN)/python -m tests.support.simulation holds $(PROOF_RUNS)

bench: $(VENV)/.runtime
	$(BIN)/python -m tools.benchmark $(BENCH)

bench-real: $(VENV)/.runtime
	$(BIN)/python -m tools.benchmark.real_nodes

$(VENV)/.runtime: requirements.txt tests/requirements.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install -q -r tests/requirements.txt
	@touch $@

$(VENV)/.dev: $(VENV)/.runtime requirements-dev.txt
	$(BIN)/python -m pip install -q -r tests/requirements.txt -r requirements-dev.txt
	@touch $@

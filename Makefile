PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest -n 2 --dist loadscope

export DBT_SEND_ANONYMOUS_USAGE_STATS := false
export DO_NOT_TRACK := 1

.PHONY: install install-trino demo test test-slow test-trino test-versions conformance
.PHONY: prove-histories prove-graphs prove-crashes bench lint reference

install: .venv/installed

# Without compiled bytecode dbt takes half as long again to start.
.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --compile --constraint constraints.txt --editable '.[postgres,trino,dev]'
	touch $@

install-trino:
	bash .ci/install-trino

demo: install
	$(BIN)/tidemark demo

test: install
	$(PYTEST) -m 'not slow'

test-slow: install
	$(PYTEST) -m slow

test-trino: install install-trino
	$(BIN)/pytest --trino $(TESTS)

test-versions:
	bash .ci/other-versions
	bash .ci/dbt2-and-ducklake

ENGINE ?= duckdb

conformance: install
	$(BIN)/pytest --engine $(ENGINE) harness/tests/cases

HISTORIES ?= 2000
GRAPHS ?= 100
KILLS ?= 200
SEED ?= 0

prove-histories: install
	TIDEMARK_HISTORIES=$(HISTORIES) TIDEMARK_SEED=$(SEED) $(BIN)/pytest -v harness/tests/proofs/test_histories.py -m slow

prove-graphs: install
	TIDEMARK_GRAPHS=$(GRAPHS) TIDEMARK_SEED=$(SEED) $(BIN)/pytest -v harness/tests/proofs/test_graphs.py

prove-crashes: install
	TIDEMARK_KILLS=$(KILLS) TIDEMARK_SEED=$(SEED) $(BIN)/pytest -vs harness/tests/proofs/test_crashes.py -k kill_9

bench: install
	PYTHONPATH=harness:harness/tests $(BIN)/python -m benchmarks $(SUITES)

reference: install
	PYTHONPATH=harness $(BIN)/python -m reference

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/sqlfluff lint models tests
	$(BIN)/python harness/lint/statements.py

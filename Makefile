PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest -n 2 --dist loadscope
ON_SPARK := .spark/venv/bin/pytest --engine=spark
ON_STAND_IN := .ci/offline .previews/venv/bin/pytest --engine

export DBT_SEND_ANONYMOUS_USAGE_STATS := false
export DO_NOT_TRACK := 1

SEED ?= $(or $(TIDEMARK_SEED),0)
export TIDEMARK_SEED := $(SEED)

# The longest come first, so that two jobs end together.
SHORT_PASSES := $(addprefix test-short-,trino features postgres versions dbt2-and-ducklake duckdb spark bigquery snowflake)
listed_in = $(shell sed -n "s|^[a-z].*|'harness/tests/&'|p" harness/tests/short/$(1).txt)

.PHONY: install install-trino install-spark install-previews demo test test-short $(SHORT_PASSES)
.PHONY: test-slow test-duckdb test-postgres test-trino test-spark test-previews test-versions conformance
.PHONY: prove-histories prove-graphs prove-queries prove-crashes bench lint reference

install: .venv/installed

# Without compiled bytecode dbt takes half as long again to start.
.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --compile --constraint constraints.txt --editable '.[postgres,trino,dev]'
	touch $@

.venv/debezium: .venv/installed
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[debezium]'
	touch $@

install-trino install-spark install-previews:
	PYTHON=$(PYTHON) bash .ci/$@

demo: install
	$(BIN)/tidemark demo

test: install
	$(PYTEST) -m 'not slow' $(addprefix --ignore=,$(call listed_in,features))

test-short: $(SHORT_PASSES)

test-short-features: install
	$(BIN)/pytest -m 'not slow' $(call listed_in,features)

test-short-duckdb test-short-postgres: test-short-%: install
	$(BIN)/pytest --engine $* $(call listed_in,$*)

# It installs Trino itself, or make would start it after the passes that wait for nothing.
test-short-trino: install
	bash .ci/install-trino
	$(BIN)/pytest --trino $(call listed_in,trino)

test-short-spark: install-spark
	$(ON_SPARK) $(call listed_in,spark)

test-short-bigquery test-short-snowflake: test-short-%: install-previews
	$(ON_STAND_IN) $* $(subst ENGINE,$*,$(call listed_in,previews))

test-short-versions:
	bash .ci/other-versions

test-short-dbt2-and-ducklake:
	bash .ci/dbt2-and-ducklake --engine ducklake $(call listed_in,dbt2-and-ducklake)

test-slow: .venv/debezium
	$(PYTEST) -m slow

test-duckdb: install
	$(PYTEST) -m 'not postgres'

test-postgres: .venv/debezium
	$(PYTEST) -m postgres

test-trino: install install-trino
	$(BIN)/pytest --trino $(TESTS)

# Spark commits as Trino does, so it takes Trino's races too. dbt-spark clones no Iceberg table.
test-spark: install-spark
	$(ON_SPARK) -m '(trino and not not_trino) or only_spark' -k 'not clone' $(TESTS)
	$(ON_SPARK) harness/tests/on_trino/test_races.py harness/tests/on_trino/test_commands.py

test-previews: install-previews
	$(ON_STAND_IN) bigquery harness/tests/cases harness/tests/previews
	$(ON_STAND_IN) snowflake harness/tests/cases harness/tests/previews

test-versions: test-short-versions
	bash .ci/dbt2-and-ducklake

ENGINE ?= duckdb

conformance: install
	$(BIN)/pytest --engine $(ENGINE) harness/tests/cases

HISTORIES ?= 2000
GRAPHS ?= 100
QUERIES ?= 2000
STREAMS ?= 2000
KILLS ?= 200

prove-histories: install
	TIDEMARK_HISTORIES=$(HISTORIES) $(BIN)/pytest -v harness/tests/proofs/test_histories.py -m slow

prove-graphs: install
	TIDEMARK_GRAPHS=$(GRAPHS) $(BIN)/pytest -v harness/tests/proofs/test_graphs.py

prove-queries: install
	TIDEMARK_QUERIES=$(QUERIES) $(BIN)/pytest -vs harness/tests/proofs/test_soundness.py
	TIDEMARK_STREAMS=$(STREAMS) $(BIN)/pytest -vs --engine $(ENGINE) harness/tests/proofs/test_proved_streams.py

prove-crashes: install
	TIDEMARK_KILLS=$(KILLS) $(BIN)/pytest -vs harness/tests/proofs/test_crashes.py -k kill_9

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

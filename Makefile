PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
DEMO := --db demo.duckdb

.PHONY: demo test lint install lock

demo: $(INSTALLED)
	$(BIN)/benchhouse ingest $(DEMO) data
	$(BIN)/benchhouse regressions $(DEMO)
	@echo
	@echo "The pull request results that a 5% rule marks as slower, by verdict:"
	@$(BIN)/benchhouse query $(DEMO) \
		"select verdict, count(*) as rows from pr_verdicts where change_pct <= -5 group by all order by rows desc"

# A file stays on one worker, so that its warehouses and its browser are made once.
test: .venv/.installed-dev
	$(BIN)/pytest -n auto --dist loadfile

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	.ci/typecheck

install: $(INSTALLED)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "benchhouse needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

$(INSTALLED): pyproject.toml requirements.lock | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint requirements.lock --editable '.[report]'
	@touch $@

.venv/.installed-dev: pyproject.toml requirements.lock | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint requirements.lock --editable '.[report,dev]'
	@touch $@ $(INSTALLED)

# Needs uv. Keeps the pinned versions that still satisfy pyproject.toml.
lock:
	uv pip compile pyproject.toml --quiet --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate --output-file requirements.lock

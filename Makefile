PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
LINKED := .venv/linked/benchhouse
DEMO := --db demo.duckdb
PIP_INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint requirements.lock
# pip does this for an ordinary install. With PYTHONDONTWRITEBYTECODE set, every command would.
COMPILE := $(BIN)/python -m compileall -q warehouse ingest sql

.PHONY: demo test test-spark lint lint-js check-wheel install link lock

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

# Needs Java 17 or later, and downloads PySpark.
test-spark: .venv/.installed-dev
	$(PIP_INSTALL) --editable '.[spark]'
	$(BIN)/pytest -m spark tests/warehouse/test_spark.py

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-logo
	$(BIN)/mypy

# Needs Node, which nothing else does.
lint-js: node_modules/.package-lock.json
	npm run --silent check

check-wheel:
	.ci/check-wheel

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund

install: $(INSTALLED)

link: $(LINKED)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "benchhouse needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

# An editable install joins the three folders with an import hook, which type checkers, editors and
# import graphers cannot follow. They find this folder of links instead, laid out as the wheel is.
$(LINKED): warehouse | $(BIN)/python
	@rm -rf $@ && mkdir -p $@
	@ln -s "$$PWD"/warehouse/* "$$PWD"/ingest "$$PWD"/sql $@
	@echo "$$PWD/$(@D)" >"$$($(BIN)/python -c 'import site; print(site.getsitepackages()[0])')/benchhouse-linked.pth"

$(INSTALLED): pyproject.toml requirements.lock | $(LINKED)
	$(PIP_INSTALL) --editable '.[report]'
	@$(COMPILE)
	@touch $@

.venv/.installed-dev: pyproject.toml requirements.lock | $(LINKED)
	$(PIP_INSTALL) --editable '.[report,dev]'
	@$(COMPILE)
	@touch $@ $(INSTALLED)

# Needs uv. Keeps the pinned versions that still satisfy pyproject.toml.
lock:
	uv pip compile pyproject.toml --quiet --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate --output-file requirements.lock

PYTHON ?= python3
BIN := .venv/bin

.PHONY: run install test test-local check

run: install
	$(BIN)/pairs run

install: .venv/.installed

test: .venv/.installed-dev
	$(BIN)/pytest -n auto

test-local: .venv/.installed-local
	$(BIN)/pytest -m local

check: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e .
	touch $@

.venv/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e '.[dev]'
	touch $@ .venv/.installed

.venv/.installed-local: .venv/.installed-dev
	$(BIN)/python -m pip install --quiet -e '.[local,datasets]'
	touch $@

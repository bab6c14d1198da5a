PYTHON ?= python3
BIN := .venv/bin
# The tests of open-weight models have their own environment, which keeps torch out of the others.
LOCAL := .venv-local
SCRIPTS := $(shell find pairspec -name '*.js')
export DENO_NO_UPDATE_CHECK := 1

.PHONY: run install test test-local check benchmarks

run: install
	$(BIN)/pairs run

install: .venv/.installed

test: .venv/.installed-dev
	$(BIN)/pytest -n auto

test-local: $(LOCAL)/.installed $(if $(shell command -v llama-server),,$(LOCAL)/llama/bin/llama-server)
	PATH="$$PATH:$(CURDIR)/$(LOCAL)/llama/bin" $(LOCAL)/bin/pytest -m local

check: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/deno check $(SCRIPTS)
	$(BIN)/deno lint $(SCRIPTS)
	$(BIN)/deno fmt --check $(SCRIPTS)

benchmarks: install
	$(BIN)/python -m benchmarks

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e .
	touch $@

.venv/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e '.[dev]'
	touch $@ .venv/.installed

$(LOCAL)/bin/python:
	$(PYTHON) -m venv $(LOCAL)

$(LOCAL)/.installed: pyproject.toml | $(LOCAL)/bin/python
	$(LOCAL)/bin/python -m pip install --quiet -e '.[dev,local,datasets]' torch==2.13.0 gguf
	touch $@

$(LOCAL)/llama/bin/llama-server: | $(LOCAL)/bin/python
	@command -v micromamba >/dev/null || { echo "Put llama.cpp's llama-server on PATH, or micromamba to install it." >&2; exit 1; }
	micromamba create --quiet --yes --prefix $(CURDIR)/$(LOCAL)/llama --channel conda-forge 'llama.cpp=*=cpu*'

# ONNX Runtime has no build for a newer Python yet.
PYTHON_VERSION := $(shell cat .python-version)
PYTHON ?= python$(PYTHON_VERSION)
BIN := .venv/bin
PIP_INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt

.PHONY: demo install install-all test test-flownet2 lint constraints renew

demo: install
	$(BIN)/followspot demo

# What tracking needs, which has no torch.
install: .venv/.small

# Training and the developer's tools too.
install-all: .venv/.all

test: install-all
	$(BIN)/pytest -q

test-flownet2: install-all
	$(PIP_INSTALL) --editable '.[flownet2]'
	$(PIP_INSTALL) --no-deps ptlflow==0.4.2
	$(BIN)/python -c 'import ptlflow'
	$(BIN)/pytest -q tests/dfcnet -k flownet2

lint: install-all
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Pins what pyproject.toml has gained, for every platform and Python, and keeps the other pins.
constraints: $(BIN)/pip
	$(BIN)/pip install --quiet uv
	$(BIN)/uv pip compile --quiet pyproject.toml --all-extras --universal \
		--python-version $(PYTHON_VERSION) --no-header --no-annotate --output-file constraints.txt $(UPGRADE)

# Pins the newest versions that pyproject.toml allows, and tests them.
renew:
	$(MAKE) constraints UPGRADE=--upgrade
	$(MAKE) lint test

$(BIN)/pip:
	@$(PYTHON) --version 2>&1 | grep -qF 'Python $(PYTHON_VERSION).' || { \
		echo 'followspot needs Python $(PYTHON_VERSION): install it, or name it with make PYTHON=PATH' >&2; exit 1; }
	$(PYTHON) -m venv .venv

.venv/.small: pyproject.toml constraints.txt | $(BIN)/pip
	$(PIP_INSTALL) --no-compile --editable .
	touch $@

.venv/.all: pyproject.toml constraints.txt | $(BIN)/pip
	$(PIP_INSTALL) --editable '.[dev]'
	touch $@ .venv/.small

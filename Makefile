PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt

.PHONY: install demo test

install: .venv/has-mechsight

demo: install
	$(BIN)/mechsight dispatch examples/stock_request.json --keys examples/api_keys.json --brief
	$(BIN)/mechsight dispatch examples/forecast_request.json --keys examples/api_keys.json --brief

test: .venv/has-tox
	$(BIN)/tox run

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/has-mechsight: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable ".[local]"
	touch $@

.venv/has-tox: constraints.txt | $(BIN)/pip
	$(INSTALL) tox
	touch $@

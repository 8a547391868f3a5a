PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt
DISPATCH := $(BIN)/mechsight dispatch --keys examples/api_keys.json --brief

.PHONY: install demo test

install: .venv/has-mechsight

# The long deadlines leave time for the embedded model's first download.
demo: install
	$(DISPATCH) examples/stock_request.json
	MECHSIGHT_DEADLINE_S=1500 $(DISPATCH) examples/forecast_request.json --deadline 1600

test: .venv/has-tox
	$(BIN)/tox run-parallel --parallel all --parallel-no-spinner

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/has-mechsight: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable ".[local]"
	touch $@

.venv/has-tox: constraints.txt | $(BIN)/pip
	$(INSTALL) tox
	touch $@

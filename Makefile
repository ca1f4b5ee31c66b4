# Needs only Python 3.11+ and make. uv is fetched into .tools if it is absent.
PYTHON ?= python3
PORT ?= 8888
UV := $(shell command -v uv 2>/dev/null || echo .tools/bin/uv)
BIN := .venv/bin

.PHONY: run test test-all lint lock install clean

run: install  ## Serve the scripted exercise on port 8888
	$(BIN)/beacon demo --port $(PORT)

test: install  ## The tests that need no outside program and no download
	$(BIN)/pytest -m "not outside" $(ARGS)

test-all: install  ## Every test; a skip is a failure
	$(BIN)/pytest --no-skips $(ARGS)

lint: install  ## Style, types and import contracts
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports
	$(BIN)/python hatch_build.py check

lock: | $(UV)  ## Pin the dependencies of pyproject.toml again
	$(UV) pip compile pyproject.toml --all-extras --group dev --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file requirements.lock

install: .venv/.installed
	$(BIN)/python hatch_build.py

.venv/.installed: pyproject.toml requirements.lock | $(UV)
	$(UV) venv --quiet --allow-existing --python $(PYTHON) .venv
	$(UV) pip install --quiet --python .venv --requirement requirements.lock --editable .
	touch $@

# Debian's Python has venv's files but often no pip in them, and other Pythons the reverse: try both ways.
.tools/bin/uv:
	$(PYTHON) -m pip install --quiet --target .tools uv || { $(PYTHON) -m venv .tools && .tools/bin/pip install --quiet uv; }

clean:
	rm -rf .venv .tools .cache dist web/node_modules src/beacon/field/api/static

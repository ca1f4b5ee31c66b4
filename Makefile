# Needs only Python and make. uv is fetched into .tools if it is absent.
PYTHON ?= python3
PORT ?= 8888
UV := $(shell command -v uv 2>/dev/null || echo .tools/bin/uv)
BIN := .venv/bin
# Compiled at once, so that the first command starts as quickly as the later ones.
INSTALL := $(UV) pip install --quiet --compile-bytecode --python .venv --constraint requirements.lock

.PHONY: run test test-all fuzz bench lint generate lock train install clean

run: .venv/.base  ## Serve the scripted exercise on port 8888
	$(BIN)/beacon demo --port $(PORT)

test: install  ## The quick tests, which need no outside program and no download
	$(BIN)/pytest --numprocesses auto --maxprocesses 8 --dist worksteal -m "not outside and not slow" $(ARGS)

test-all: install  ## Every test; a skip is a failure
	$(BIN)/pytest --no-skips $(ARGS)

fuzz: install  ## The fuzzing and fault tests, long and at random
	THOROUGH=1 $(BIN)/pytest -m fuzz --timeout 0 $(ARGS)

bench: install  ## Every app's benchmarks, as one table
	$(BIN)/python -m benchmarks $(ARGS)

lint: install  ## Style, types and import contracts
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports --no-logo
	$(BIN)/python hatch_build.py check

generate: install  ## The pages' API types, the manual's settings and commands, and the snapshots
	$(BIN)/python hatch_build.py types
	$(BIN)/python -m scripts.settings_page
	$(BIN)/python -m scripts.commands_page
	$(BIN)/python -m tests.promises.snapshot

lock: | $(UV)  ## Pin the dependencies of pyproject.toml again
	$(UV) pip compile pyproject.toml --all-extras --group dev --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file requirements.lock

train: .venv/.base  ## Train the reader's weights
	$(INSTALL) --group train
	$(BIN)/python -m training $(ARGS)

install: .venv/.dev  ## Every extra and the developers' tools, with the dashboard built
	$(BIN)/python hatch_build.py

.venv/.base: pyproject.toml requirements.lock $(shell find web -name node_modules -prune -o -type f -print) | $(UV)
	@echo 'Installing into .venv and building the pages. The first time, this takes a minute or two.'
	$(UV) venv --quiet --allow-existing --python '>=3.11' .venv
	$(INSTALL) --reinstall-package beacon-fieldkit --editable .
	$(BIN)/python -m compileall -q src
	touch $@

.venv/.dev: requirements.lock | .venv/.base
	$(INSTALL) --requirement requirements.lock
	touch $@

# Some systems have pip and no working venv module, and others the reverse.
.tools/bin/uv:
	$(PYTHON) -m pip install --quiet --target .tools uv \
		|| { $(PYTHON) -m venv .tools && .tools/bin/pip install --quiet uv; }

clean:
	rm -rf .venv .tools .cache dist web/node_modules src/beacon/field/api/static src/beacon/air/static

PYTHON ?= python3
BIN := .venv/bin
RUN_PACKAGES := $(shell cat resources/debian-packages.txt)
TEST_PACKAGES := xvfb xdotool libgl1-mesa-dri libglx-mesa0 qemu-user chromium

# Without cached bytecode, each of the tests' child processes would compile gdviz again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test check bench screenshots

run: .venv/.installed
	@scripts/system-packages $(RUN_PACKAGES)
	$(BIN)/gdviz $(ARGS)

test: .venv/.developing
	@scripts/system-packages $(RUN_PACKAGES) $(TEST_PACKAGES)
	$(BIN)/pytest -n auto --maxprocesses 4 $(ARGS)

check: .venv/.developing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.developing .venv-peers/.installed
	@scripts/system-packages $(RUN_PACKAGES) xvfb
	$(BIN)/python benchmarks/run.py $(ARGS)

screenshots: .venv/.installed
	@scripts/system-packages $(RUN_PACKAGES) $(TEST_PACKAGES) xauth
	xvfb-run -a -s "-screen 0 1600x1000x24" $(BIN)/python scripts/screenshots.py

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "gdviz needs Python 3.11 or later. Name one with: make run PYTHON=python3.12")'
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || scripts/system-packages python3-venv
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/.developing: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@ .venv/.installed

.venv-peers/.installed: benchmarks/peers.txt
	$(PYTHON) -m venv .venv-peers
	.venv-peers/bin/pip install --quiet --requirement $<
	@touch $@

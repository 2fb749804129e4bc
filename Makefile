PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: book test lint lab results peers bench clean

book: $(INSTALLED)
	$(BIN)/jupyter-book build -W --keep-going .
	@echo "Open this file in a browser: $(CURDIR)/_build/html/index.html"

# The tests in tests/book make a clean build of their own.
test: $(INSTALLED)
	$(BIN)/pytest

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

lab: book
	$(BIN)/python -m tools.lab

results: peers
	$(BIN)/python -m tools.results $(RUNS)
	$(if $(RUNS),,$(BIN)/python -m tools.uses && $(BIN)/python -m tools.ablation)

# Peers live apart from our dependencies: one is GPL, and another pins old versions.
peers: .venv/peers/.installed
.venv/peers/.installed: benchmarks/peers.txt $(INSTALLED)
	$(BIN)/python -m pip install --upgrade --no-deps --target .venv/peers -r benchmarks/peers.txt
	touch $@

bench: peers
	$(BIN)/python -m benchmarks

clean:
	rm -rf _build

$(INSTALLED): requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -r requirements.txt
	touch $@

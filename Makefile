PYTHON ?= python3
BIN = .venv/bin
INSTALL = $(BIN)/python -m pip install --quiet --editable
BIOME = npx --yes @biomejs/biome@2.6.12

.PHONY: lab test lint lessons site bench

lab: .venv/.lab
	$(BIN)/optics-teach $(ARGS)

# Two workers, each of which keeps a lesson's cells together.
test: .venv/.test
	$(BIN)/pytest -n 2 --dist loadfile $(ARGS)

lint: .venv/.test
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIOME) check --error-on-warnings

lessons: .venv/.test
	$(BIN)/python scripts/store_lessons.py $(ARGS)

site: .venv/.lab
	$(BIN)/python -m web $(ARGS)

bench: .venv/.bench
	$(BIN)/python -m tests.benchmarks $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.lab: pyproject.toml | $(BIN)/python
	@echo "Installing into .venv. This takes a minute or two, once."
	$(INSTALL) .
	touch $@

.venv/.test: pyproject.toml | $(BIN)/python
	$(INSTALL) ".[test]"
	touch $@

.venv/.bench: pyproject.toml | $(BIN)/python
	$(INSTALL) ".[test,bench]"
	touch $@

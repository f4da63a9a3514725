PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PACKAGES := abm agents scenarios dashboards

.PHONY: run test quick lint format dashboard bench clean

run: $(VENV)/.installed
	$(BIN)/pokerlab reproduce

dashboard: $(VENV)/.installed
	$(BIN)/pokerlab dashboard

test: $(VENV)/.installed-dev
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadgroup --no-loadscope-reorder

quick: $(VENV)/.installed-dev
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadgroup --no-loadscope-reorder -m "not slow"

# mypy looks for pokerlab/abm/, so it is shown the four folders under that name.
lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	mkdir -p build/typecheck/pokerlab
	for p in $(PACKAGES); do ln -sfn ../../../$$p build/typecheck/pokerlab/$$p; done
	$(BIN)/mypy $(addprefix -p pokerlab.,$(PACKAGES))
	$(BIN)/lint-imports

format: $(VENV)/.installed-dev
	$(BIN)/ruff check --fix --select I .
	$(BIN)/ruff format .

bench: $(VENV)/.installed-bench
	$(BIN)/python benchmarks/run.py

clean:
	rm -rf $(VENV) build dist *.egg-info
	find . -name __pycache__ -prune -exec rm -rf {} +

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	touch $@

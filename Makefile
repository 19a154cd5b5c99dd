PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: demo serve test lint

demo: $(VENV)/installed
	$(BIN)/pan-detector demo

serve: $(VENV)/installed-serve
	$(BIN)/pan-detector serve

# Each process has one core, since OpenMP's threads spin while they wait for another.
test: $(VENV)/installed-dev
	OMP_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder $(TESTS)

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet $(PIP_FLAGS) torch==2.13.0 --editable .
	touch $@

$(VENV)/installed-serve: $(VENV)/installed
	$(BIN)/pip install --quiet $(PIP_FLAGS) --editable '.[serve]'
	touch $@

$(VENV)/installed-dev: $(VENV)/installed
	$(BIN)/pip install --quiet $(PIP_FLAGS) --editable '.[baselines,dev,ray,serve,tira]'
	touch $@

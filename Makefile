# Each target does all of its own set-up. Use another Python with: make PYTHON=python3.13 test
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# macOS does not look for Pango in Homebrew's folders, and drops this variable on the way to a shell.
RUN := $(if $(filter Darwin,$(shell uname)),DYLD_FALLBACK_LIBRARY_PATH=/opt/homebrew/lib:/usr/local/lib:/usr/lib )$(BIN)

.PHONY: app demo test lint benchmark validate pango

# Without Pango the demo still writes its HTML report.
demo: $(VENV)/.installed
	@sh scripts/ensure-pango.sh $(RUN)/python || true
	$(RUN)/fairstats demo

app: $(VENV)/.installed
	@sh scripts/ensure-pango.sh $(RUN)/python || true
	$(RUN)/fairstats app

test: $(VENV)/.installed-test pango
	$(RUN)/pytest -q -n auto --maxprocesses 4 --dist worksteal

lint: $(VENV)/.installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Some rows alone: make benchmark ONLY="csv json"
benchmark: $(VENV)/.installed-benchmark pango
	$(RUN)/python benchmarks/speed.py $(if $(ONLY),--only $(ONLY))
	$(if $(ONLY),,$(BIN)/python benchmarks/features.py)
	$(if $(ONLY),,$(BIN)/python benchmarks/app_speed.py)

validate: $(VENV)/.installed
	$(BIN)/python benchmarks/alarms.py
	$(BIN)/python benchmarks/conclusions.py
	$(BIN)/python benchmarks/intervals.py
	$(BIN)/python benchmarks/needless_questions.py
	$(BIN)/python benchmarks/amounts_validation.py
	$(BIN)/python benchmarks/drivers.py
	$(BIN)/python benchmarks/alternatives_validation.py

pango: $(VENV)/.installed
	@sh scripts/ensure-pango.sh $(RUN)/python

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "fairstats needs Python 3.11 or later. Name one with: make PYTHON=python3.12"; exit 1; }
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

$(VENV)/.installed-%: $(VENV)/.installed
	$(BIN)/pip install --quiet --editable '.[$*]'
	@touch $@

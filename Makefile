PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
ICURISK := "$(BIN)/icurisk"
EXTRAS ?= dev
READY := .venv/ready-$(EXTRAS)

.PHONY: help setup demo train test lint bench

help:  ## List the targets
	@sed -n 's/^\([a-z]*\):.*## /make \1\t/p' Makefile | expand -t 13

setup: $(READY)  ## Install the pinned versions into .venv; EXTRAS=dev,spark adds Spark

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	"$(BIN)/python" -m pip install --quiet --constraint constraints.txt --editable ".[$(EXTRAS)]"
	touch $@

demo: $(READY)  ## Synthetic MIMIC-III files to a warehouse, a model and a report, in demo/
	test -d demo/raw || $(ICURISK) synth demo/raw --stays 1500
	cd demo && $(ICURISK) build raw --db icurisk.duckdb && $(ICURISK) train --db icurisk.duckdb

# RAW and MODEL reach the shell as variables, so any path is safe.
train: $(READY)  ## Train on the warehouse: [RAW=DIR] builds it first, [MODEL=NAME]
	@if [ -n "$$RAW" ]; then \
		$(ICURISK) build -- "$$RAW"; \
	elif [ ! -e "$${ICURISK_DB:-icurisk.duckdb}" ]; then \
		$(ICURISK) download physionet2012 && $(ICURISK) build data/physionet2012; \
	fi
	@$(ICURISK) train $${MODEL:+--model "$$MODEL"}

# The tests run side by side, so more threads or processes for each would only fight for cores.
test: export OMP_NUM_THREADS = 1
test: export OPENBLAS_NUM_THREADS = 1
test: export LOKY_MAX_CPU_COUNT = 1
test: $(READY)  ## Run the tests; those on real data too if ICURISK_TEST_DATA names it
	"$(BIN)/pytest" --numprocesses auto --maxprocesses 4 --dist loadfile

bench: $(READY)  ## Time each feature beside its peer: [PHYSIONET=DIR] [MIMIC3=DIR]
	"$(BIN)/python" -m pip install --quiet --constraint constraints.txt --editable ".[bench]"
	"$(BIN)/python" -m benchmarks.everything

lint: $(READY)  ## Run ruff, mypy and sqlfluff
	"$(BIN)/ruff" check
	"$(BIN)/ruff" format --check
	"$(BIN)/mypy"
	"$(BIN)/sqlfluff" lint dbt_project

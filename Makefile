PYTHON ?= python3
BIN := .venv/bin
PORT ?= 8000
# Real books get a library of their own, so that the drawn ones do not stand among them.
DEMO_LIBRARY = $(if $(value SOURCE),demo/library,demo/drawn-library)
# Passed through the environment unexpanded: a URL may hold &, $ or quotes.
unexport SOURCE
export DEMO_SOURCE := $(or $(value SOURCE),demo/Drawn books)

# The demo runs on ONNX Runtime, so it does without torch and its CUDA libraries, which take several GB.
DEMO_REQUIREMENTS = import tomllib; needed = tomllib.load(open("pyproject.toml", "rb"))["project"]["dependencies"]; \
	print(*(line for line in needed if not line.startswith(("torch", "timm"))), sep="\n")

.PHONY: install demo downloads test check

$(BIN)/pip:
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: set PYTHON.")'
	$(PYTHON) -m venv .venv

install: .venv/installed

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable '.[dev]'
	touch $@ .venv/installed-for-demo

downloads:
	@echo "The first run downloads about 0.2 GB of Python packages into .venv, and two public models from Hugging Face"
	@echo "(DINOv2-S and SigLIP 2, 1.6 GB) into its cache. Later runs download neither again."

.venv/installed-for-demo: pyproject.toml | downloads $(BIN)/pip
	$(BIN)/python -c '$(DEMO_REQUIREMENTS)' > .venv/demo-requirements.txt
	$(BIN)/pip install --requirement .venv/demo-requirements.txt
	$(BIN)/pip install --no-deps --editable .
	touch $@

# A few failed pages are no reason to withhold the shelf, so serving needs only one book.
demo: downloads .venv/installed-for-demo
	$(if $(value SOURCE),,$(BIN)/frontispiece sample "$$DEMO_SOURCE")
	$(BIN)/frontispiece ingest --library $(DEMO_LIBRARY) "$$DEMO_SOURCE" || $(BIN)/frontispiece list --library $(DEMO_LIBRARY) | grep -q .
	$(BIN)/frontispiece serve --library $(DEMO_LIBRARY) --port $(PORT)

# Without npm, the browser tests that need these packages are skipped.
tests/node_modules: tests/package.json
	if command -v npm >/dev/null; then cd tests && npm install --no-package-lock --ignore-scripts --no-audit --no-fund && touch node_modules; fi

test: install tests/node_modules
	$(BIN)/frontispiece fetch-model --all
	$(BIN)/pytest

check: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

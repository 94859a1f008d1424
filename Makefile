PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint

run: .venv/installed
	$(BIN)/factloupe serve

test: .venv/dev-installed
	command -v chromium >/dev/null || $(BIN)/playwright install chromium
	$(BIN)/pytest

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# TORCH holds pip's arguments for a PyTorch build to install first, such as one without CUDA.
.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(if $(TORCH),$(BIN)/pip install $(TORCH))
	$(BIN)/pip install --editable .
	touch $@

.venv/dev-installed: .venv/installed
	$(BIN)/pip install --editable '.[dev]'
	touch $@

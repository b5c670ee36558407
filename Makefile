PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo test pytest lint browser llama manual

install: .venv/installed

.venv/installed: requirements.txt requirements-dev.txt pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements.txt -r requirements-dev.txt
	$(BIN)/pip install --quiet --no-deps --editable .
	touch $@

demo: install
	$(BIN)/goldread serve --demo

# Side by side, since mypy keeps only one core busy.
test: browser llama
	$(MAKE) --jobs 2 lint pytest

pytest: install
	$(BIN)/pytest --numprocesses 2 --dist worksteal

# Writes the generated reference and the tutorial's pictures anew.
manual: browser
	$(BIN)/pytest --remake tests/test_docs.py tests/system/test_tutorial.py

# mypy loads the settings, which open a home: keep it away from the real one.
lint: export GOLDREAD_HOME := $(CURDIR)/.venv/lint-home
lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# The tests drive CHROMIUM, or the one on PATH. With neither, install one.
browser: install
	@$(BIN)/python -m benchmarks.chromium || \
	if [ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null; then \
		apt-get update -qq && apt-get install -y -qq chromium-headless-shell; \
	else \
		$(BIN)/playwright install chromium; \
	fi

# One test starts llama.cpp's server: the one on PATH, or else conda-forge's.
llama: install
	@command -v llama-server >/dev/null || test -x .venv/llama/bin/llama-server || \
	if command -v micromamba >/dev/null; then \
		micromamba create --yes --quiet --prefix $(CURDIR)/.venv/llama --channel conda-forge 'llama.cpp=*=cpu*'; \
	else \
		echo "Install llama.cpp or micromamba, or the test with a real language model is skipped."; \
	fi

# make run, make test, make lint, make bench, make lock.
# Pass options as in: make run ARGS="--port 9000"
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check
COMPILE := $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 \
	--no-strip-extras --annotation-style line --custom-compile-command 'make lock'

.PHONY: run test lint bench lock

# `exec` leaves no shell between make and the server, so the SIGTERM that make passes on arrives.
run: .venv/.installed
	@exec $(BIN)/podium serve $(ARGS)

# A later -m replaces this one, so ARGS="-m slow" runs the slow tests and ARGS="-m ''" runs all.
test: .venv/.installed-dev
	exec $(BIN)/python -m pytest -n 2 --dist worksteal -m 'not slow' $(ARGS)

lint: .venv/.installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.installed-dev
	@$(INSTALL) --requirement requirements/dev.txt --editable '.[bench]'
	exec $(BIN)/python -m benchmarks $(ARGS)

# Pins stay as they are where they still fit, unless ARGS=--upgrade. The service's list is cut from
# the tests' list, so that it runs on the versions that were tested.
lock: | $(BIN)/uv
	$(COMPILE) --extra dev --output-file requirements/dev.txt $(ARGS)
	$(COMPILE) --constraints requirements/dev.txt --output-file requirements/run.txt

$(BIN)/uv: | $(BIN)/pip
	@$(INSTALL) uv

.venv/.installed: pyproject.toml requirements/run.txt | $(BIN)/pip
	@echo "Installing Podium into .venv (this takes a minute, once)"
	@$(INSTALL) --requirement requirements/run.txt --editable .
	@touch $@

.venv/.installed-dev: pyproject.toml requirements/dev.txt | $(BIN)/pip
	@echo "Installing Podium and its test tools into .venv (this takes a few minutes, once)"
	@$(INSTALL) --requirement requirements/dev.txt --editable '.[dev]'
	@touch .venv/.installed $@

# Debian ships Python without ensurepip. There, the system's pip can supply the new environment's.
$(BIN)/pip:
	@"$(PYTHON)" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || { \
		echo "Podium needs Python 3.11 or newer, and $(PYTHON) is missing or older." >&2; \
		echo "Install one and name it, as in: make run PYTHON=python3.12" >&2; \
		exit 1; }
	@if "$(PYTHON)" -c 'import ensurepip' 2>/dev/null; then \
		"$(PYTHON)" -m venv .venv; \
	elif "$(PYTHON)" -m pip --help 2>/dev/null | grep -q -e '--python '; then \
		"$(PYTHON)" -m venv --without-pip .venv && \
		"$(PYTHON)" -m pip --python $(BIN)/python install --quiet pip; \
	else \
		echo "$(PYTHON) has neither ensurepip nor a recent pip, so it cannot set up .venv." >&2; \
		echo "On Debian or Ubuntu: sudo apt install python3-venv" >&2; \
		exit 1; \
	fi

PYTHON ?= python3
export PATH := $(CURDIR)/.venv/bin:$(PATH)

PYTEST = OMP_NUM_THREADS=1 .venv/bin/pytest --numprocesses=logical --maxprocesses=4 --dist=loadfile --no-loadscope-reorder

.PHONY: run test test-oldest lint bench

run: .venv/installed
	.venv/bin/dvc repro
	@echo "Open reports/index.html"

# A file's tests share a project and build on each other, so a file stays with one worker.
test: .venv/installed .venv/kserve
	$(PYTEST)

# KServe's client conflicts with constraints.txt. Its test runs it in a subprocess, with this directory on the path.
.venv/kserve: tests/service/kserve-client.txt | .venv/installed
	rm -rf $@
	.venv/bin/python -m pip install --quiet --no-compile --no-deps --target $@ --requirement $<

# The older libraries shadow the installed ones. numba's cache is not valid across numba versions.
test-oldest: .venv/installed .venv/oldest
	PYTHONPATH=$(CURDIR)/.venv/oldest/site-packages NUMBA_CACHE_DIR=$(CURDIR)/.venv/oldest/numba-cache $(PYTEST) \
		tests/models tests/data tests/evidence/test_attribution_methods.py tests/test_api.py

.venv/oldest: constraints-oldest.txt | .venv/installed
	rm -rf $@
	.venv/bin/python -m pip install --quiet --no-compile --no-deps --target $@/site-packages --requirement $<

lint: .venv/installed
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports

bench: .venv/installed .venv/peers
	@$(MAKE) --silent --no-print-directory .venv/shapiq/installed || echo "shapiq 1.8 is left out of the benchmarks."
	@SHAPIQ_PYTHON=$$(test -f .venv/shapiq/installed && echo "$(CURDIR)/.venv/shapiq/bin/python") \
		PYTHONPATH="$(CURDIR)/.venv/peers" .venv/bin/python -m benchmarks $(PARTS)

# A pyenv shim is on PATH even if its version is not selected, so each candidate is run.
PYTHON312 ?= $(shell for python in python3.12 "$${PYENV_ROOT:-$$HOME/.pyenv}"/versions/3.12*/bin/python; do \
	"$$python" -c '' 2>/dev/null && echo "$$python" && break; done)

# shapiq 1.8 needs Python 3.12. The constraints give it the model libraries' versions that wrote the pickled models.
.venv/shapiq/installed: constraints.txt | .venv/installed
	@rm -rf .venv/shapiq
	@test -n "$(PYTHON312)" || { echo "Python 3.12 was not found. Run: make bench PYTHON312=PATH"; exit 1; }
	"$(PYTHON312)" -m venv .venv/shapiq
	.venv/shapiq/bin/python -m pip install --quiet --no-compile --constraint constraints.txt 'shapiq==1.8.*' lightgbm
	.venv/shapiq/bin/python -m pip install --quiet --no-compile --constraint constraints.txt --no-deps xgboost
	touch $@

# In a directory of their own, so that neither plainwhy nor its tests can come to need them.
.venv/peers: benchmarks/peers.txt | .venv/installed
	rm -rf $@
	.venv/bin/python -m pip install --quiet --no-deps --target $@ --requirement $<
	rm -rf $@/tests  # one peer installs its tests, which would shadow ours

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "plainwhy needs Python 3.11 or newer. Run: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet --no-compile --constraint constraints.txt --editable '.[dev]'
	@# pip would compile on one core. Like pip, pass over the files that are not for this Python.
	@.venv/bin/python -m compileall -qq -j 0 -x '/site-packages/.*/tests/' .venv/lib src || true
	touch $@

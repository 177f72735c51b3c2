PYTHON ?= python3
SOURCES := requirements.txt pyproject.toml

.PHONY: run test prepare test-oldest lint bench screenshots

run:
	$(PYTHON) start.py $(OPTIONS)

test:
	$(PYTHON) start.py test $(OPTIONS)

prepare:
	$(PYTHON) start.py prepare

test-oldest: .venv-oldest/ready
	.venv-oldest/bin/python -m pytest --ignore tests/browser $(OPTIONS)

lint: prepare
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports

bench: .venv-bench/ready $(if $(shell command -v micromamba),.venv-dlib/ready)
	.venv-bench/bin/python -m tests.browser.install
	.venv-bench/bin/python -m benchmarks $(OPTIONS)

screenshots: prepare
	.venv/bin/python -m tests.browser.install
	.venv/bin/python -m docs.journey
	.venv/bin/python -m docs.screenshots

.venv-oldest/ready: $(SOURCES)
	$(PYTHON) -m venv --clear .venv-oldest
	.venv-oldest/bin/python -m pip install --quiet --upgrade pip
	sed 's/>=/==/' requirements.txt > .venv-oldest/requirements.txt
	.venv-oldest/bin/python -m pip install --quiet -r .venv-oldest/requirements.txt --group test
	touch $@

# conda-forge's dlib has BLAS, and is six times as fast as PyPI's.
.venv-dlib/ready:
	micromamba create --yes --quiet --prefix ./.venv-dlib --channel conda-forge python=3.11 dlib pillow pip
	.venv-dlib/bin/python -m pip install --quiet --no-deps face_recognition_models
	touch $@

# OpenCV's recognisers are in its contrib wheel, which overwrites the plain one: keep them apart.
.venv-bench/ready: $(SOURCES)
	$(PYTHON) -m venv --clear .venv-bench
	.venv-bench/bin/python -m pip install --quiet --upgrade pip
	sed s/opencv-python/opencv-contrib-python/ requirements.txt > .venv-bench/requirements.txt
	.venv-bench/bin/python -m pip install --quiet -r .venv-bench/requirements.txt --group bench
	touch $@

PYTHON ?= python3
SOURCES := requirements.txt pyproject.toml

.PHONY: run test test-oldest lint bench screenshots

run: .venv/ready
	.venv/bin/python -m streamlit run app.py $(OPTIONS)

test: .venv/ready-for-tests
	.venv/bin/python -m tests.browser.install
	FACEREC_HOME=.venv/downloads .venv/bin/python -m tests.fetch
	FACEREC_ASSETS="$$FACEREC_ASSETS:$(CURDIR)/.venv/downloads/assets" .venv/bin/python -m pytest $(OPTIONS)

test-oldest: .venv-oldest/ready
	.venv-oldest/bin/python -m pytest --ignore tests/browser $(OPTIONS)

lint: .venv/ready-for-tests
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports

bench: .venv-bench/ready $(if $(shell command -v micromamba),.venv-dlib/ready)
	.venv-bench/bin/python -m tests.browser.install
	.venv-bench/bin/python -m benchmarks $(OPTIONS)

screenshots: .venv/ready-for-tests
	.venv/bin/python -m tests.browser.install
	.venv/bin/python -m docs.journey
	.venv/bin/python -m docs.screenshots

.venv/ready: $(SOURCES)
	$(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet --upgrade pip
	.venv/bin/python -m pip install --quiet --editable .
	touch $@

.venv/ready-for-tests: .venv/ready
	.venv/bin/python -m pip install --quiet --group test
	touch $@

.venv-oldest/ready: $(SOURCES)
	$(PYTHON) -m venv .venv-oldest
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
	$(PYTHON) -m venv .venv-bench
	.venv-bench/bin/python -m pip install --quiet --upgrade pip
	sed s/opencv-python/opencv-contrib-python/ requirements.txt > .venv-bench/requirements.txt
	.venv-bench/bin/python -m pip install --quiet -r .venv-bench/requirements.txt --group bench
	touch $@

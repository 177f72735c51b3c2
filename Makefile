PYTHON ?= python3
SOURCES := requirements.txt pyproject.toml

.PHONY: run test lint bench screenshots

run: .venv/ready
	.venv/bin/python -m streamlit run app.py $(OPTIONS)

test: .venv/ready-for-tests
	.venv/bin/python -m tests.browser.install
	.venv/bin/python -m pytest $(OPTIONS)

lint: .venv/ready-for-tests
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy

bench: .venv-bench/ready
	.venv-bench/bin/python -m tests.browser.install
	.venv-bench/bin/python -m benchmarks $(OPTIONS)

screenshots: .venv/ready-for-tests
	.venv/bin/python -m tests.browser.install
	.venv/bin/python -m docs.screenshots

.venv/ready: $(SOURCES)
	$(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet --upgrade pip
	.venv/bin/python -m pip install --quiet --editable .
	touch $@

.venv/ready-for-tests: .venv/ready
	.venv/bin/python -m pip install --quiet --group test
	touch $@

# OpenCV's recognisers are in its contrib wheel, which overwrites the plain one: keep them apart.
.venv-bench/ready: $(SOURCES)
	$(PYTHON) -m venv .venv-bench
	.venv-bench/bin/python -m pip install --quiet --upgrade pip
	sed s/opencv-python/opencv-contrib-python/ requirements.txt > .venv-bench/requirements.txt
	.venv-bench/bin/python -m pip install --quiet -r .venv-bench/requirements.txt --group bench
	touch $@

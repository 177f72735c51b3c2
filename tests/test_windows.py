"""What differs on Windows, imitated so that it runs anywhere."""

import os
import subprocess
import sys

from facerec.cli import main
from facerec.networks import running
from facerec.samples.drawn import sample_files
from tests.helpers import write_files

FILES = {path.replace("Alder", "李明"): content for path, content in sample_files(2, 3).items()}


def test_a_redirected_table_is_utf8_and_patterns_are_expanded(no_detector, tmp_path):
    write_files(tmp_path, FILES)
    command = [sys.executable, "-m", "facerec", "identify", tmp_path, tmp_path / "李明" / "*.jpg"]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([*command, "--csv"], env=environment, capture_output=True, check=True)
    rows = done.stdout.decode().splitlines()[1:]
    assert [row.split(",")[4] for row in rows] == ['"李明"'] * 3


def test_without_the_runtime_it_names_the_remedy_and_carries_on(
    network, monkeypatch, tmp_path, capsys, request
):
    data = str(write_files(tmp_path, FILES))
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    request.addfinalizer(running.runtime_problem.cache_clear)
    running.runtime_problem.cache_clear()
    with monkeypatch.context() as on_windows:
        on_windows.setattr(sys, "platform", "win32")
        assert "Visual C++" in running.runtime_problem()
    assert main(["evaluate", data, "--method", "eigenfaces"]) == 0
    assert main(["evaluate", data]) == 0
    printed = capsys.readouterr()
    assert "Gabor faces: 2 of 2" in printed.out and "Visual C++" in printed.err
    assert main(["evaluate", data, "--method", "network"]) == 2
    assert "Visual C++" in capsys.readouterr().err

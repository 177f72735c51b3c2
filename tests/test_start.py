import sys

import pytest

import start
from start import Python

LINUX = "linux-x86_64", "x86_64", 0


@pytest.mark.parametrize(
    ("python", "problem"),
    [
        (Python(11, *LINUX), None),
        (Python(15, *LINUX), "3.11 to 3.14, and this is Python 3.15"),
        (Python(9, *LINUX), "this is Python 3.9"),
        (Python(14, "win-amd64", "ARM64", 0), None),
        (Python(12, "win-arm64", "ARM64", 0), "x64"),
        (Python(13, "macosx-10.13-universal2", "x86_64", 14), None),
        (Python(14, "macosx-10.15-universal2", "x86_64", 15), "Intel Mac"),
        (Python(12, "macosx-10.13-universal2", "x86_64", 13), "macOS 14"),
        (Python(13, "macosx-11.0-arm64", "arm64", 13), None),
        (Python(12, "macosx-11.0-arm64", "arm64", 12), "macOS 13"),
    ],
)
def test_which_pythons_have_the_libraries(python, problem):
    assert python.problem() is None if problem is None else problem in python.problem()


def test_a_suitable_python_is_picked_and_replaces_the_old_venv(monkeypatch, tmp_path):
    assert start.describe([sys.executable]).minor == sys.version_info[1]
    too_new, commands = Python(15, *LINUX), []
    installed = {sys.executable: too_new, str(tmp_path / "python"): too_new}
    monkeypatch.setattr(start, "VENV", tmp_path)
    monkeypatch.setattr(start, "VENV_PYTHON", tmp_path / "python")
    monkeypatch.setattr(start, "describe", lambda command: installed.get(command[0]))
    monkeypatch.setattr(start, "run", lambda *command: commands.append(command))
    with pytest.raises(SystemExit, match=r"this is Python 3\.15"):
        start.main([])
    assert commands == []

    installed["python3.12"] = Python(12, *LINUX)
    start.main([])
    assert commands[0] == ("python3.12", "-m", "venv", "--clear", tmp_path)
    installed[str(tmp_path / "python")] = installed["python3.12"]
    commands.clear()
    start.main(["--server.port=1"])
    assert [each[2:] for each in commands] == [("streamlit", "run", "app.py", "--server.port=1")]

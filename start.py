"""Set facerec up in .venv, and run the app or its tests. Any Python 3 from 3.8 can run this.

python start.py [STREAMLIT OPTIONS]
python start.py test [PYTEST OPTIONS]
python start.py prepare             (only sets up, with the tools for testing)
"""

from __future__ import annotations

import hashlib
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
VENV_PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
MINOR_VERSIONS = 14, 13, 12, 11  # those for which ONNX Runtime is built
_DESCRIBE = (
    "import json, platform, sys, sysconfig; print(json.dumps([sys.version_info[1], "
    "sysconfig.get_platform(), platform.machine(), int(platform.mac_ver()[0][:2] or 0)]))"
)


class Python(NamedTuple):
    """This describes one installed Python 3. `macos` is the system's version, or else 0."""

    minor: int
    platform: str
    machine: str
    macos: int

    def problem(self) -> str | None:
        """Say why facerec's libraries cannot be installed on it, if they cannot."""
        if self.minor not in MINOR_VERSIONS:
            return f"facerec needs Python 3.11 to 3.14, and this is Python 3.{self.minor}."
        if self.platform in ("win32", "win-arm64"):
            return "On Windows, facerec needs the 64-bit (x64) Python, also on an Arm computer."
        if self.macos and self.machine == "x86_64":
            if self.macos < 14 or self.minor > 13:
                return "On an Intel Mac, facerec needs macOS 14 or later, and Python 3.11 to 3.13."
        elif self.macos and self.macos < (14 if self.minor > 13 else 13):
            return "On this Mac, facerec needs macOS 13 with Python 3.11 to 3.13, or macOS 14."
        return None


def describe(command: list[str]) -> Python | None:
    try:
        done = subprocess.run([*command, "-c", _DESCRIBE], capture_output=True, check=True)
        return Python(*json.loads(done.stdout))
    except (OSError, subprocess.CalledProcessError, ValueError):
        return None


def suitable_python() -> tuple[list[str], Python]:
    """Give this Python if it will do, and else another that is installed."""
    named = [[f"python3.{minor}"] for minor in MINOR_VERSIONS]
    on_windows = [["py", f"-V:3.{minor}"] for minor in MINOR_VERSIONS]
    problems = []
    for command in [[sys.executable], [str(VENV_PYTHON)], *named, *on_windows]:
        if python := describe(command):
            if not python.problem():
                return command, python
            problems.append(python.problem())
    problem = problems[0] if problems else "No working Python 3.11 to 3.14 was found."
    sys.exit(f"{problem} Python is at https://www.python.org/downloads/")


def run(*command: object, **environment: str) -> None:
    status = subprocess.call(list(map(str, command)), cwd=ROOT, env={**os.environ, **environment})
    if status:
        sys.exit(status)


def set_up(for_tests: bool) -> None:
    command, python = suitable_python()
    if describe([str(VENV_PYTHON)]) != python:
        run(*command, "-m", "venv", "--clear", VENV)
    lists = b"".join((ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml"))
    digest, pip = hashlib.sha256(lists).hexdigest(), (VENV_PYTHON, "-m", "pip", "install", "-q")
    parts = {"ready": ["--editable", "."], "ready-for-tests": ["--group", "test"]}
    for name in list(parts) if for_tests else ["ready"]:
        if not (VENV / name).exists() or (VENV / name).read_text() != digest:
            print("Installing what facerec needs. This takes a minute or two.", flush=True)
            run(*pip, "--upgrade", "pip")
            run(*pip, *parts[name])
            (VENV / name).write_text(digest)


def main(arguments: list[str]) -> None:
    set_up(for_tests=arguments[:1] in (["test"], ["prepare"]))
    if arguments[:1] == ["test"]:
        downloads = VENV / "downloads"
        assets = os.pathsep.join([os.environ.get("FACEREC_ASSETS", ""), str(downloads / "assets")])
        run(VENV_PYTHON, "-m", "tests.browser.install")
        run(VENV_PYTHON, "-m", "tests.fetch", FACEREC_HOME=str(downloads))
        run(VENV_PYTHON, "-m", "pytest", *arguments[1:], FACEREC_ASSETS=assets)
    elif arguments[:1] != ["prepare"]:
        run(VENV_PYTHON, "-m", "streamlit", "run", "app.py", *arguments)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)

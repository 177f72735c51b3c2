"""Make sure that there is a browser: one on PATH, else Debian's, else Playwright's own."""

import os
import subprocess
import sys
from pathlib import Path

from tests.browser.driver import browser_on_path

if __name__ == "__main__" and not browser_on_path():
    release = Path("/etc/os-release")
    if release.exists() and "ID=debian" in release.read_text().split() and os.geteuid() == 0:
        quiet = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
        subprocess.run(["apt-get", "update", "-qq"], check=True)
        subprocess.run(["apt-get", "install", "-y", "-qq", "chromium"], check=True, env=quiet)
    else:
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)

#!/usr/bin/env python3
"""Start Clubsite with nothing but Python: `python3 run.py [demo | test | COMMAND]`."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
DRIVER = "psycopg-binary"


def step(failure: str, *command: str) -> None:
    if subprocess.call(command, stdout=sys.stderr):
        sys.exit(failure)


def install(*lists: str) -> None:
    """Make the environment, and install the last of these lists if any has changed since it was installed."""
    wanted = "".join((ROOT / name).read_text() for name in lists)
    stamp = VENV / f"{lists[-1]}.installed"
    if stamp.exists() and stamp.read_text() == wanted and os.path.exists(PYTHON):
        return
    print("Installing what Clubsite needs. This takes a minute, once.", file=sys.stderr)
    if not os.path.exists(PYTHON) or not (VENV / "requirements.txt.installed").exists():
        failure = "Python could not make an environment. On Debian or Ubuntu: sudo apt install python3-venv"
        step(failure, sys.executable, "-m", "venv", str(VENV))
    pip = PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"
    if subprocess.call([*pip, "-r", str(ROOT / lists[-1])], stdout=sys.stderr):
        # Markers cannot tell every machine that it has no build for, such as a 32-bit system on a 64-bit kernel.
        print(f"Trying again without {DRIVER}, which SQLite does not need.", file=sys.stderr)
        rest = [line for line in wanted.splitlines() if line and not line.startswith((DRIVER, "-r", "#"))]
        step("The installation failed, for the reason above. If that is the connection, run this again.", *pip, *rest)
    stamp.write_text(wanted)


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Clubsite needs Python 3.11 or newer. This is {sys.version.split()[0]}.")
    install("requirements.txt")
    command = [PYTHON, str(ROOT / "manage.py"), *sys.argv[1:]]
    if sys.argv[1:2] == ["test"]:
        install("requirements.txt", "requirements-test.txt")
        os.chdir(ROOT)
        command = [PYTHON, "-m", "pytest", *sys.argv[2:]]
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    main()

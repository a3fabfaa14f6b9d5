"""This builds the bundle for this system, smoke-tests it, and archives it. It needs `uv` on PATH.

python packaging/bundle/build.py [FOLDER]

The bundle is a folder with Python, Qt, the locked libraries and their licence notices. Its one program is the window,
the commands, the MCP server and the hook. On Linux the build also needs xvfb-run and objdump, and the result runs where
the C library is no older than the builder's. The builds for macOS and Windows are untried and unsigned.
"""

import argparse
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
PYINSTALLER = "pyinstaller>=6.10,<7"


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True)


def install(work: Path) -> Path:
    """Install the wheel where there are no development tools, so that none is bundled. Return that Python."""
    python = work / "venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    run("uv", "build", "--quiet", "--wheel", "--clear", "--out-dir", work / "wheel", ROOT)
    (wheel,) = (work / "wheel").glob("*.whl")
    run("uv", "venv", "--quiet", "--clear", "--python", sys.executable, work / "venv")
    locked = ("--constraints", ROOT / "packaging" / "requirements.lock")
    run("uv", "pip", "install", "--quiet", "--python", python, *locked, f"{wheel}[models]", PYINSTALLER, "pillow")
    return python


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=ROOT / "dist")
    out = parser.parse_args().folder.resolve()
    work = out / "work"
    places = ("--workpath", work, "--distpath", out)
    run(install(work), "-m", "PyInstaller", "--noconfirm", "--log-level=WARN", *places, HERE / "muniment.spec")

    if sys.platform == "darwin":
        bundle = out / "Muniment.app"
        program = bundle / "Contents" / "MacOS" / "muniment"
    else:
        bundle = out / "muniment"
        program = bundle / ("muniment.exe" if os.name == "nt" else "muniment")
        shutil.copy(bundle / "_internal" / "THIRD-PARTY-NOTICES.txt", bundle)
    if sys.platform == "linux":
        for file in (HERE / "muniment.desktop", HERE / "install", ROOT / "resources" / "icon.png"):
            shutil.copy(file, bundle)

    display = ("xvfb-run", "--auto-servernum") if sys.platform == "linux" else ()
    run(*display, sys.executable, HERE.parent / "smoke.py", program, "--window")
    name = out / f"muniment-{platform.system()}-{platform.machine()}".lower()
    print(shutil.make_archive(str(name), "zip" if os.name == "nt" else "gztar", out, bundle.name))


if __name__ == "__main__":
    main()

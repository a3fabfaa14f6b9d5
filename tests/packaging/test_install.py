import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from uv import find_uv_bin

from tests.bench import MUNIMENT

ROOT = Path(__file__).parents[2]
INSTALLERS_OWN = dict(os.environ)
"""As it was before HOME was replaced: uv needs its cache and its settings."""


def test_the_sdist_makes_a_wheel_that_runs_the_loop_outside_the_checkout(tmp_path):
    places = {"UV_TOOL_DIR": str(tmp_path / "tools"), "UV_TOOL_BIN_DIR": str(tmp_path / "bin")}

    def uv(*arguments):
        command = [find_uv_bin(), "--quiet", *arguments, "--python", sys.executable]
        subprocess.run(command, check=True, cwd=tmp_path, env=INSTALLERS_OWN | places)

    uv("build", "--out-dir", tmp_path, ROOT)
    (wheel,) = tmp_path.glob("*.whl")
    packed = set(zipfile.ZipFile(wheel).namelist())
    sources = (path for name in ("app", "ui", "models", "resources") for path in (ROOT / name).rglob("*.*"))
    assert packed > {f"muniment/{path.relative_to(ROOT).as_posix()}" for path in sources if ".pyc" not in path.name}
    assert all(name.startswith("muniment") for name in packed)

    uv("tool", "install", wheel, "--constraints", ROOT / "packaging" / "requirements.lock")
    (program,) = (tmp_path / "bin").iterdir()
    subprocess.run([sys.executable, ROOT / "packaging" / "smoke.py", program], check=True)


@pytest.mark.skipif(os.name == "nt", reason="it drives bash")
def test_bash_completes_an_option():
    script = f"""
        eval "$(_MUNIMENT_COMPLETE=source_bash '{MUNIMENT}')"
        COMP_WORDS=(muniment restore --rep) COMP_CWORD=2
        _muniment_completion '{MUNIMENT}'
        echo "${{COMPREPLY[@]}}"
    """
    assert subprocess.run(["bash", "-c", script], capture_output=True, text=True).stdout.split() == ["--replace"]

"""This gathers a bundle's third-party notices from the licence files of what went into it."""

import platform
import re
import shutil
import subprocess
import sysconfig
from collections.abc import Collection, Iterator
from importlib.metadata import Distribution, distributions
from pathlib import Path

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_COMMON_LICENCES = Path("/usr/share/common-licenses")
_PREAMBLE = """Muniment's bundle includes the software below, each under its own terms.

Qt and PySide6 are used under the GNU LGPL, version 3. They are unmodified shared libraries in the bundle's folder, and
you may replace them. Their source is at https://download.qt.io/official_releases/ and the third-party code within Qt
is listed at https://doc.qt.io/qt-6/licenses-used-in-qt.html.
"""


def notices(sources: Collection[str]) -> str:
    """`sources` are the paths from which files were bundled."""
    sections = dict([*_python(), *_packages(set(sources)), *_system_libraries(sources)])
    if _COMMON_LICENCES.is_dir():  # Debian's notices, and Qt's wheels, name these without quoting them.
        for name in ("Apache-2.0", "GPL-2", "GPL-3", "LGPL-2.1", "LGPL-3"):
            sections[f"The licence {name}"] = _text(_COMMON_LICENCES / name)
    return "\n".join([_PREAMBLE, *(f"{'=' * 79}\n{title}\n\n{text}\n" for title, text in sections.items())])


def _python() -> Iterator[tuple[str, str]]:
    folders = (Path(sysconfig.get_path("stdlib")), Path(sysconfig.get_config_var("installed_base")))
    texts = [_text(file) for folder in folders if (file := folder / "LICENSE.txt").exists()]
    yield f"Python {platform.python_version()}", next(iter(texts), "See https://docs.python.org/3/license.html")


def _packages(sources: set[str]) -> Iterator[tuple[str, str]]:
    for package in sorted(distributions(), key=lambda each: each.name.lower()):
        files = [Path(str(file.locate())) for file in package.files or ()]
        if package.name != "muniment" and not sources.isdisjoint(map(str, files)):
            licences = [file for file in files if _LICENCE_FILE.search(file.name) and ".py" not in file.suffix]
            yield f"{package.name} {package.version}", "\n\n".join([_terms(package), *map(_text, licences)])


def _terms(package: Distribution) -> str:
    classified = [each for each in package.metadata.get_all("Classifier", []) if each.startswith("License")]
    return package.metadata.get("License-Expression") or package.metadata.get("License") or "; ".join(classified)


def _system_libraries(sources: Collection[str]) -> Iterator[tuple[str, str]]:
    """Gather the licences of the files that Debian's packages supplied."""
    patterns = [f"*/{Path(each).name}" for each in sources if each.startswith(("/lib", "/usr/lib")) and ".so." in each]
    if patterns and shutil.which("dpkg-query"):
        found = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True).stdout
        for package in sorted({line.partition(":")[0] for line in found.splitlines()}):
            if (copyright_file := Path("/usr/share/doc", package, "copyright")).exists():
                yield package, _text(copyright_file)


def _text(file: Path) -> str:
    return file.read_text(encoding="utf-8", errors="replace").strip()

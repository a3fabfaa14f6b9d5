import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")


def test_every_path_that_the_architecture_names_exists():
    paths = re.findall(r"`((?:app|ui|models|tests|packaging)/[\w/.]*)`", PAGE)
    assert len(paths) > 40
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_every_step_of_its_tours_is_defined_in_the_file_that_it_names():
    steps = re.findall(r"(?m)\| `([\w/]+\.py)`: (`.*`) \|$", PAGE)
    assert len(steps) > 20
    for path, names in steps:
        source = (ROOT / path).read_text(encoding="utf-8")
        for name in re.findall(r"\w+", names):
            assert re.search(rf"(?m)(?:def|class) {name}\b|^{name} =", source), (path, name)

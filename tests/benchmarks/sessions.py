"""How many of the rules that bind a real task reach a session, and at what length.

    MUNIMENT_MODELS=FOLDER python -m tests.benchmarks.sessions [--only NAME ...] [--misses]

Each repository in ../shared/data/tasks is adopted, and its instruction files are then removed. For each task a session
starts, sends the prompt, edits each file and runs each command, all through the hook. A rule has arrived if the letters
and digits of its words, or of a restatement, are in what the hook gave. The rules of each task are model-labelled, and
the files are those of the finished commit, which is more than an agent knows at first.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from muniment.app.actions.analysis.analyse import analyse
from muniment.app.actions.importing.files import read_paths
from muniment.app.actions.review.adopt import adopt_reading
from muniment.app.actions.serving.projects import project_of
from muniment.app.governance.conditions.globs import matches
from muniment.app.keys.home import Home
from muniment.models.files.imports import ImportOptions
from tests.bench import DATA, Bench
from tests.support.sessions import Session

TASKS = DATA / "tasks"
HELD_OUT = ("cloudflare-agents", "testfx")
"""Nothing was tuned on these two."""


def letters(text):
    return re.sub(r"[\W_]+", "", text.lower())


def adopt(bench, name, folder):
    """Adopt the repository's instruction files, remove them, and return each statement's record."""
    subprocess.run(["git", "init", "-q", folder], check=True)
    for file in (TASKS / name / "files").rglob("*.txt"):
        target = folder / file.relative_to(TASKS / name / "files").with_suffix("")
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, target)
    sizes = {file.relative_to(folder).as_posix(): len(file.read_text("utf-8")) for file in _files(folder)}
    options = ImportOptions(scope=project_of(bench.workspace, folder))
    adopt_reading(bench.reviewer, read_paths([folder], options))
    for file in _files(folder):
        file.unlink()
    return sizes


def _files(folder):
    return [each for each in folder.rglob("*") if each.is_file() and ".git" not in each.relative_to(folder).parts]


def play(session, task):
    """Return what the hook gave at each moment."""
    return [
        ("start", session.start()),
        ("prompt", session.prompt(task["prompt"])),
        *(("file", session.edit(file)) for file in task["files"]),
        *(("command", session.run(command)) for command in task["commands"]),
    ]


def loaded_by_itself(bench, sizes, task):
    """Count the characters of every file whose condition the task meets, which is about what a client loads."""
    with bench.workspace.reading() as view:
        conditions = view.db.execute("SELECT DISTINCT file, condition ->> '$.paths' FROM entry").fetchall()
    met = (file for file, globs in conditions if not globs or any(matches(json.loads(globs), p) for p in task["files"]))
    return sum(sizes[file] for file in set(met))


def measure(bench, name, folder, sizes, *, meaning, misses):
    described = json.loads((TASKS / name / "tasks.json").read_bytes())
    restated = json.loads((TASKS / name / "restated.json").read_bytes())
    counts = Counter()
    for number, task in enumerate(described["tasks"]):
        given = play(Session(bench, folder, meaning=meaning), task)
        heard = letters("".join(text for _, text in given))
        counts.update(
            tasks=1, incomplete=given[0][1].startswith("INCOMPLETE"), own_files=loaded_by_itself(bench, sizes, task)
        )
        for moment, text in given:
            counts.update({moment: len(text), "characters": len(text)})
        for needle in task["needles"]:
            kind = "general" if needle["general"] else "own"
            arrived = any(letters(each) in heard for each in (needle["text"], *restated.get(needle["text"], ())))
            counts.update({kind: 1, f"{kind} arrived": arrived})
            if misses and not arrived:
                print(f"  missed ({kind}) in {name} {number}: {needle['text']}")
    for prompt in described["idle"]:
        text = Session(bench, folder, meaning=meaning).started().prompt(prompt)
        counts.update(idle_prompts=1, idle=len(text))
    return counts


def report(label, counts):
    tasks = counts["tasks"]
    moments = ", ".join(f"{moment} {counts[moment] // tasks:,}" for moment in ("start", "prompt", "file", "command"))
    print(
        f"{label:28} own {counts['own arrived'] / counts['own']:.2f}  "
        f"general {counts['general arrived'] / counts['general']:.2f}  {counts['characters'] // tasks:6,} characters "
        f"({moments})  incomplete {counts['incomplete']}  idle {counts['idle'] // counts['idle_prompts']}  "
        f"client's own files {counts['own_files'] // tasks:,}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", nargs="+", default=sorted(each.name for each in TASKS.iterdir()))
    parser.add_argument("--misses", action="store_true", help="Name each rule that did not arrive.")
    options = parser.parse_args()
    methods = {"words": False, **({"models": True} if os.environ.get("MUNIMENT_MODELS") else {})}
    totals = {}
    for name in options.only:
        with TemporaryDirectory() as scratch, Bench(Home(Path(scratch, "home"))) as bench:
            os.environ["HOME"] = scratch
            folder = Path(scratch, name)
            sizes = adopt(bench, name, folder)
            for method, meaning in methods.items():
                if meaning:
                    analyse(bench.workspace)
                counts = measure(bench, name, folder, sizes, meaning=meaning, misses=options.misses)
                report(f"{name}, {method}", counts)
                for group in ("held out" if name in HELD_OUT else "tuned on", "all"):
                    totals.setdefault(f"{group}, {method}", Counter()).update(counts)
    for label, counts in sorted(totals.items()):
        report(label, counts)


if __name__ == "__main__":
    main()

"""Write what a release stores, from invented text, for every later release to read.

python -m tests.released.freeze tests/released/format-N
"""

import contextlib
import io
import json
import os
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from muniment import Agent
from muniment.anthropic import MemoryTool
from muniment.app.actions.review import dispositions, members, sample
from muniment.app.actions.review.reviewer import unlock
from muniment.app.actions.workspace import World
from muniment.app.cli.root import run
from muniment.app.keys.home import Home
from muniment.app.runtime.service_files import SWITCH
from muniment.langgraph import Store
from muniment.models.vocabulary import Level, PromotionState
from tests.support.repositories import Repository, saying
from tests.support.sessions import Session
from tests.support.team import Seat, Team, meet

FILES = {
    "AGENTS.md": (
        "# Shop\n## Tests\n- Run `make test` before you commit.\n- Follow [the style guide](docs/style.md) in tests.\n"
        "- Ask the owner before you change any of these:\n  - the schema\n  - the public routes\n"
        "## Never\n- Run `npm install` here\n"
    ),
    ".claude/CLAUDE.md": "## Rules\n- Follow [the style guide](../docs/style.md) in tests.\n",
    ".cursor/rules/db.mdc": "---\nglobs: db/**\n---\nEvery migration needs a down migration.\n",
    ".cursor/rules/release.mdc": "---\ndescription: Publishing a release\n---\nTag the release with its date.\n",
    "docs/style.md": "An invented style guide.\n",
}


class SampleTeam(Team):
    """The sample has founded a team already, and its clock is the real one."""

    def __init__(self, home, folder):
        self.folder, self.url = folder, str(home.path / "mirror")
        self.dana = self.on_the_real_clock(Seat(home, 0)).open()
        self.dana.reviewer, self.seats = unlock(self.dana.workspace, sample.PASSPHRASE), [self.dana]

    def seat(self, name):
        return self.on_the_real_clock(super().seat(name))

    @staticmethod
    def on_the_real_clock(seat):
        seat.world = World()
        return seat


def muniment(*arguments):
    with contextlib.redirect_stdout(io.StringIO()) as out:
        assert run([*map(str, arguments), "--json"]) == 0, out.getvalue()
    return json.loads(out.getvalue())


def use_every_feature(team, scratch, unlocking):
    """Return the ids of the packets that hooks were served."""
    dana, fay = team.dana, team.add("fay")
    (shop := Repository(scratch / "shop", FILES)).track(dana)
    muniment("guard", saying(dana, "npm install"), "block", "--command", "npm install", *unlocking)
    dana.confirm("I see a physiotherapist on Tuesdays.", boundary="private")
    dana.confirm("The shop moves to a new host.", scope="shop", valid_from="2099-01-01")
    with Agent("codex", scope="notes") as agent:
        MemoryTool(agent).call({"command": "create", "path": "/memories/notes.md", "file_text": "Tea at four.\n"})
        Store(agent).put(("users",), "ana", {"likes": "tea"})
    muniment("promote", *(each["id"] for each in muniment("inbox") if each["scope"] == "notes"), *unlocking)
    members.set_two_person_policy(dana.reviewer, Level.HIGH)
    twice = dana.confirm("Refunds above 500 euros need a manager.", scope="shop", stakes="high")
    dana.confirm("Refunds are paid within a day.", scope="shop", stakes="high")
    meet(dana, fay)
    dispositions.promote(fay.reviewer, [twice])
    meet(fay, dana)

    session = Session(dana, shop.root, "gemini")
    told = [session.start(), session.prompt("Start publishing a release today."), session.edit("db/0001.sql")]
    assert session.run("npm install").decision
    dispositions.retract(dana.reviewer, [saying(dana, "down migration")])
    told.append(session.prompt("Go on."))
    return [each.partition("End of packet ")[2][:18] for each in told]


def freeze(frozen, scratch):
    home = Home(scratch / "home")
    os.environ |= {"HOME": str(scratch), "MUNIMENT_HOME": str(home.path), SWITCH: "off"}
    frozen.mkdir()
    (frozen / "passphrase.txt").write_text(sample.PASSPHRASE + "\n")
    unlocking = ("--passphrase-file", frozen / "passphrase.txt")
    sample.build(home).workspace.close()
    with SampleTeam(home, scratch) as team:
        served = use_every_feature(team, scratch, unlocking)

    def issue(name, *flags):
        muniment(
            "packet",
            "--purpose",
            "Ship the refunds",
            "--recipient",
            "codex",
            *flags,
            "-o",
            frozen / f"packet-{name}.json",
        )

    doomed = muniment("propose", "The door code is 4711.", "--scope", "office")["id"]
    muniment("promote", doomed, *unlocking)
    issue("since-erased", "--scope", "office")
    muniment("erase", doomed, "--yes", *unlocking)
    issue("text", "--scope", "shop")
    issue("short", "--scope", "billing-api", "--budget", "500")
    issue("seed", "--scope", "shop", "--format", "seed", "--repository", scratch / "shop")
    muniment("sync")
    muniment("propose", "This has not been synced yet.")
    muniment("trust", "export", "-o", frozen / "root.json")
    muniment("backup", "-o", frozen / "backup")
    as_of = muniment("log")[-1]["at"]
    by_state = {state: muniment("list", "--state", state, "--as-of", as_of) for state in PromotionState}
    (frozen / "records.json").write_text(json.dumps({"as_of": as_of, "served": served, "by_state": by_state}))
    shutil.copytree(team.url, frozen / "mirror")
    (frozen / "workspace").mkdir()
    for part in (home.database, home.vault, home.key_file, home.marker):
        shutil.copy(part, frozen / "workspace")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        freeze(Path(sys.argv[1]).absolute(), Path(folder))

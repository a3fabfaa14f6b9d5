"""After any edits, with or without reviews between them, accepting the rest leaves in force just what the files say."""

import random

import pytest

from muniment.app.actions.review import dispositions
from muniment.app.actions.review.guarding import set_guard
from muniment.app.actions.tracking import patching
from muniment.models.memories.conditions import AppliesWhen
from muniment.models.vocabulary import Guard
from tests.support.repositories import Repository, proposals, saying

RULES = (
    "Install every frontend package through the workspace script {}.",
    "Run the slow database suite before merging a migration {}.",
    "Tag each public release with its calendar date {}.",
    "Keep generated client code outside of reviewed folders {}.",
)
GUARDED = "frontend package"
FILES, HEADINGS, ENDINGS = ("AGENTS.md", "CLAUDE.md"), ("Tools", "Habits"), ("today", "first", "twice", "quietly")


def written(places):
    """`places` gives each rule that is said its file, its heading and its last word."""
    files = dict.fromkeys(FILES, "")
    for rule, (file, heading, ending) in places.items():
        files[file] += f"# {heading}\n\n- {rule.format(ending)}\n\n"
    return files


def edited(history, dice):
    places, rule = dict(history[-1]), dice.choice(RULES)
    place = list(places.get(rule, history[0][rule]))
    match dice.randrange(6):
        case 0:
            return dice.choice(history)
        case 1 if GUARDED not in rule:
            return {each: places[each] for each in places if each != rule}
        case _:
            part = dice.randrange(3)
            place[part] = dice.choice((FILES, HEADINGS, ENDINGS)[part])
            return places | {rule: tuple(place)}


def accept(bench):
    """The newest goes first, and settles those that it replaces."""
    while waiting := proposals(bench):
        dispositions.promote(bench.reviewer, [waiting[0].id])
        bench.wait(1_000)


@pytest.mark.parametrize("seed", range(11))
def test_memory_ends_up_as_the_files_say_and_the_guard_is_kept(bench, tmp_path, seed):
    dice, history = random.Random(seed), [dict.fromkeys(RULES, (FILES[0], HEADINGS[0], ENDINGS[0]))]
    (shop := Repository(tmp_path / "shop", written(history[0]))).track(bench)
    set_guard(bench.reviewer, saying(bench, GUARDED), Guard.BLOCK, on=AppliesWhen(commands=("npm",)))
    for edits_left in reversed(range(12)):
        bench.wait(1_000)
        history.append(edited(history, dice))
        shop.commit(written(history[-1]))
        proposals(bench)
        if dice.random() < 0.4 or not edits_left:
            accept(bench)
            assert bench.in_force() == {f"{at[1]}: {rule.format(at[2])}" for rule, at in history[-1].items()}, history
            assert bench.show(saying(bench, GUARDED)).guard == "block", history
            assert patching.fixes(bench.workspace) == []

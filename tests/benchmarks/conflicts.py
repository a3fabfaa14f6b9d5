"""How well conflicts and duplicates are found, through a real workspace, with and without the models.

    MUNIMENT_MODELS=FOLDER python -m tests.benchmarks.conflicts [--tuning] [START OF A SET'S NAME]

No rule was tuned on the default sets; `--tuning` runs those that were used. Real revisions are split by repository.
Each revision and each piece of prose is proposed alone, against all that its project has in force. A conflict counts
as found only if the right memory is a `conflict` or `revises` neighbour, and a proposal counts as held back if a
bulk promotion would leave it because of any neighbour. For false alarms, half of the texts are in force and half are
proposed, and every flagged pair counts as false. Labels are a model's, apart from SemAntoNeg's (Vahtola et al., 2022).
"""

import json
import random
import sys
from collections import Counter
from pathlib import Path

from muniment.app.actions.analysis.analyse import analyse
from muniment.app.actions.inbox.queues import inbox, inbox_items
from muniment.app.actions.review import dispositions
from muniment.models.review.inbox import Likeness
from tests.bench import DATA
from tests.support.corpora import conversations, each_method, fill, observations

PAIRS = Path(__file__).with_name("pairs")
TUNED_ON = {"python-sdk", "ccusage", "fastmcp", "pi-mono"}


def written(name):
    return [tuple(line.split(" | ")) for line in (PAIRS / name).read_text("utf-8").splitlines() if line[0] != "#"]


def lines(name):
    return [json.loads(line) for line in (DATA / name).read_text("utf-8").splitlines()]


def negations():
    """Of SemAntoNeg's three rewordings of a sentence, the labelled one means the same and the others the opposite."""
    rows = random.Random(0).sample(lines("conflicts/SemAntoNeg_v1.0.json"), 50)
    return [
        ("duplicate" if place == row["label"] else "conflict", row["input"], sentence)
        for row in rows
        for place, sentence in enumerate(row["sentences"])
    ]


def revisions(*, tuning):
    """Yield each project's memories with its cases: a label, the memory that it concerns, and the proposal."""
    cases = lines("conflicts/revisions.jsonl")
    for name, memories in json.loads((DATA / "conflicts/revisions-memory.json").read_text("utf-8")).items():
        if (name in TUNED_ON) == tuning:
            ours = (each for each in cases if each["memory_set"] == name)
            yield memories, [(each["label"], each.get("old"), each["new"]) for each in ours]


def prose(name):
    labels = {"x": "conflict", "=": "duplicate", "+": "compatible"}
    for project in (PAIRS / name).read_text("utf-8").split("\n== ")[1:]:
        blocks = [block.splitlines() for block in project.split("\n\n")[1:]]
        yield [old for old, *_ in blocks], [(labels[line[0]], old, line[2:]) for old, *said in blocks for line in said]


def score_alone(bench, projects):
    found, totals = Counter(), Counter()
    for at, (memories, cases) in enumerate(projects):
        scope = f"p{at}"
        ids = fill(bench, [(text, scope) for text in memories], promote=True)
        for label, old, new in cases:
            totals[label] += 1
            if (proposal := bench.receipt(new, scope=scope)).state != "proposed":
                found[label] += label != "conflict"
                continue
            analyse(bench.workspace)
            (item,) = inbox_items(bench.workspace, [proposal.id])
            close = {each.id: each.relation for each in item.neighbours if each.relation is not Likeness.RELATED}
            relation = close.get(ids.get((old, scope)))
            right = {"conflict": relation and relation.competes, "duplicate": relation is Likeness.DUPLICATE}
            found[label] += bool(right.get(label, close))
            dispositions.merge(bench.reviewer, proposal.id, ids[memories[0], scope])  # It leaves no neighbour behind.
    verbs = {"conflict": "found", "duplicate": "found"}
    return "; ".join(f"{each} {verbs.get(each, 'held back')} {found[each]}/{totals[each]}" for each in sorted(totals))


def score_pairs(bench, pairs, *, apart=False):
    """The first of each pair is in force and the second is proposed, among all the others unless `apart`."""
    scoped = [(label, *((text, f"p{at}" * apart) for text in texts)) for at, (label, *texts) in enumerate(pairs)]
    proposed = {second for _, _, second in scoped}
    ids = fill(bench, sorted({first for _, first, _ in scoped} - proposed), promote=True) | fill(
        bench, sorted(proposed)
    )
    analyse(bench.workspace)
    shown = {item.id: {each.id: each.relation for each in item.neighbours} for item in inbox(bench.workspace)}
    found = Counter((label, shown[ids[second]].get(ids[first])) for label, first, second in scoped)
    totals = Counter(label for label, *_ in pairs)
    others = len(pairs) - totals["conflict"]
    wrong = found["compatible", Likeness.CONFLICT] + found["duplicate", Likeness.CONFLICT]
    return (
        f"conflicts flagged {found['conflict', Likeness.CONFLICT]}/{totals['conflict']}, "
        f"and as revisions {found['conflict', Likeness.REVISES]}, "
        f"shown {totals['conflict'] - found['conflict', None]}/{totals['conflict']}; "
        f"other pairs flagged {wrong}/{others}; "
        f"duplicates found {found['duplicate', Likeness.DUPLICATE]}/{totals['duplicate']}, "
        f"wrongly {found['conflict', Likeness.DUPLICATE] + found['compatible', Likeness.DUPLICATE]}"
    )


def false_alarms(bench, projects):
    """Every second text is in force, and the rest are proposed. Each pair that is flagged counts once."""
    scoped = [(text, f"p{at}") for at, texts in enumerate(projects) for text in texts]
    fill(bench, scoped[::2], promote=True)
    ids = fill(bench, scoped[1::2])
    analyse(bench.workspace)
    alarms = {
        frozenset((item.id, each.id))
        for item in inbox(bench.workspace)
        for each in item.neighbours
        if each.relation.competes
    }
    return f"false alarms {len(alarms)}/{len(ids)} = {len(alarms) / len(ids):.3f} a proposal"


def trials(*, tuning):
    talks = [list(observations(each)) for each in conversations()]
    peps = [each["content"] for each in lines("peps.jsonl") if each["promotion_state"] == "confirmed"]
    if tuning:
        operator = [(each["label"], each["a"], each["b"]) for each in lines("conflicts/operator-pairs.jsonl")]
        return {
            "real revisions": lambda bench: score_alone(bench, revisions(tuning=True)),
            "reworded prose": lambda bench: score_alone(bench, prose("prose_tuning.txt")),
            "tuning pairs": lambda bench: score_pairs(bench, written("tuning.txt")),
            "operator pairs": lambda bench: score_pairs(bench, operator),
            "LoCoMo, first conversation": lambda bench: false_alarms(bench, talks[:1]),
            "PEPs, earlier half": lambda bench: false_alarms(bench, [peps[: len(peps) // 2]]),
        }
    return {
        "real revisions": lambda bench: score_alone(bench, revisions(tuning=False)),
        "reworded prose": lambda bench: score_alone(bench, prose("prose_held_out.txt")),
        "held-out pairs": lambda bench: score_pairs(bench, written("held_out.txt")),
        "SemAntoNeg": lambda bench: score_pairs(bench, negations(), apart=True),
        "LoCoMo, other conversations": lambda bench: false_alarms(bench, talks[1:]),
        "PEPs, later half": lambda bench: false_alarms(bench, [peps[len(peps) // 2 :]]),
    }


if __name__ == "__main__":
    wanted = tuple(each for each in sys.argv[1:] if each != "--tuning") or ""
    for name, trial in trials(tuning="--tuning" in sys.argv).items():
        for method, bench in each_method() if name.startswith(wanted) else ():
            print(f"{name:28} {method:7} {trial(bench)}", flush=True)

"""How much of LoCoMo's evidence a 1,024-token packet carries, with observations as memories and questions as purposes.

MUNIMENT_MODELS=FOLDER python -m tests.benchmarks.recall
"""

from statistics import fmean

from muniment.app.actions.analysis.analyse import analyse
from muniment.app.actions.packets.issuing import preview
from muniment.models.packets.packet import PacketRequest
from tests.support.corpora import conversations, each_method, fill, observations

ADVERSARIAL = 5
"""These questions have no answer in the conversation."""


def recalls(bench, conversation, scope):
    """For each question: its category, the share of its evidence carried, the most possible, and the items."""
    turns = observations(conversation)
    fill(bench, [(text, scope) for text in turns], promote=True)
    analyse(bench.workspace)
    for question in conversation["qa"]:
        if evidence := {turn for each in question["evidence"] for turn in each.replace(";", " ").split()}:
            request = PacketRequest(purpose=question["question"], recipient="codex", scope=scope, budget=1024)
            items = preview(bench.workspace, request).items
            carried = evidence & {turn for item in items for turn in turns[item.content]}
            possible = evidence & set().union(*turns.values())
            yield question["category"], len(carried) / len(evidence), len(possible) / len(evidence), len(items)


def summary(name, results):
    _, recall, ceiling, items = map(fmean, zip(*results, strict=True))
    return f"  {name:24} {len(results)} questions: recall {recall:.3f} of {ceiling:.3f} possible, {items:.1f} items"


if __name__ == "__main__":
    for method, bench in each_method():
        tuned, *others = (list(recalls(bench, each, f"talk{at}")) for at, each in enumerate(conversations()))
        unseen = [result for each in others for result in each]
        print(method)
        print(summary("all", tuned + unseen))
        print(summary("answerable", [each for each in tuned + unseen if each[0] != ADVERSARIAL]))
        print(summary("first conversation", tuned))
        print(summary("other conversations", unseen), flush=True)

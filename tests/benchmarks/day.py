"""An invented day of 200 proposals, and how much of it reaches Needs you.

MUNIMENT_MODELS=FOLDER python -m tests.benchmarks.day
"""

from muniment.app.actions.analysis.analyse import analyse
from muniment.app.actions.inbox.queues import inbox
from muniment.models.vocabulary import Queue
from tests.support.corpora import each_method
from tests.support.day import live_a_day

if __name__ == "__main__":
    for method, bench in each_method():
        planted = live_a_day(bench)
        analyse(bench.workspace)
        items = inbox(bench.workspace)
        urgent = {item.id for item in items if item.queue is Queue.NEEDS_YOU}
        runs = {item.run for item in items if item.queue is Queue.ROUTINE}
        print(
            f"{method:7} Needs you: {len(urgent)} rows, with {len(urgent & planted.cautions)}/5 cautions and "
            f"{len(urgent & planted.conflicts)}/10 conflicts. Routine: {len(items) - len(urgent)} in {len(runs)} runs."
        )

"""The CPU time of the inbox, the analysis and search in a large workspace.

python -m tests.benchmarks.queues [IN_FORCE [PENDING]]
"""

import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from muniment.app.actions.analysis.analyse import analyse_words
from muniment.app.actions.inbox.queues import inbox_items, inbox_rows, waiting
from muniment.app.actions.library import records
from muniment.app.actions.library.search import search_ids
from muniment.app.keys.home import Home
from tests.bench import Bench
from tests.benchmarks.speed.workload import questions, sentences
from tests.support.corpora import fill


def report(name, work, inputs=(None,)):
    spent = []
    for each in inputs:
        start = time.process_time()
        work(each)
        spent.append(1000 * (time.process_time() - start))
    print(f"{name:36} median {median(spent):9.1f} ms, worst {max(spent):9.1f} ms", flush=True)


def measure(workspace, pending):
    report("Rows, before the analysis", lambda _: inbox_rows(workspace), range(3))
    report(f"Analysis of {len(pending):,} by words", lambda _: analyse_words(workspace))
    report("Analysis with nothing to do", lambda _: analyse_words(workspace), range(3))
    report("Loading every pending record", lambda _: records.records(workspace, pending), range(3))
    report("The hook's count", lambda _: waiting(workspace), range(5))
    report("Rows", lambda _: inbox_rows(workspace), range(5))
    report("One card", lambda each: inbox_items(workspace, [each]), pending[::50])
    report("Search", lambda text: search_ids(workspace, text), questions(50))


if __name__ == "__main__":
    in_force, proposed = (*map(int, sys.argv[1:]), *(100_000, 3_000)[len(sys.argv) - 1 :])
    with TemporaryDirectory() as folder, Bench(Home(Path(folder) / "home")) as bench:
        fill(bench, [(text, "") for text in sentences(in_force, seed=0)], promote=True)
        measure(bench.workspace, list(fill(bench, [(text, "") for text in sentences(proposed, seed=2)]).values()))

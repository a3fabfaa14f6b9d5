"""Patches every statement of six real repositories' instruction files, and counts what else each patch disturbs.

    python -m tests.benchmarks.patches

Each statement is, in turn, removed, changed by one word, and replaced by another sentence. A patch is clean if reading
the file again gives the new text, and every other statement unchanged. Each statement is also taken out and offered to
`files add`, to see whether it goes back under its own heading.

Of 1,720 statements, 1,719 were removed cleanly, all took a one-word change on one line, and 1,716 were rewritten
cleanly. Of the 1,603 that had a choice of headings, 907 went back under their own.
"""

import re
from collections import Counter

from muniment.app.actions.tracking.adding import Section, likeness
from muniment.app.actions.tracking.markdown_file import MarkdownFile
from muniment.app.actions.tracking.rewording import removal, replacement
from tests.bench import DATA


def outcomes(file, statement):
    others = Counter(each.text for each in file.statements if each is not statement)
    longest = max(re.findall(r"\w+", statement.text), key=len)
    one_word = statement.text[::-1].replace(longest[::-1], "edited"[::-1], 1)[::-1]
    for trial, text in (("removed", None), ("one word", one_word), ("rewritten", "Ask the release manager first.")):
        edit = replacement(file, statement, text) if text else removal(file, statement)
        after = MarkdownFile(file.edited([edit])[0])
        said = Counter(each.text for each in after.statements)
        yield trial, not others - said and (text is None or any(text in each for each in said))
        if trial == "one word":
            yield "one word, one line", sum(map(str.__ne__, file.lines, after.lines)) == 1


def finds_its_heading(file, statement):
    rest = [each for each in file.statements if each is not statement]
    sections = [
        Section(None, each, [one for one in rest if one.headings == each])
        for each in dict.fromkeys(each.headings for each in rest)
    ]
    if sections[1:] and statement.headings in (each.headings for each in sections):
        scores = likeness(statement.text, sections)
        yield "own heading", sections[scores.index(max(scores))].headings == statement.headings


def main():
    tried, clean = Counter(), Counter()
    for path in sorted(DATA.glob("tasks/*/files/**/*.txt")):
        file = MarkdownFile(path.read_bytes())
        for statement in file.statements:
            for trial, good in (*outcomes(file, statement), *finds_its_heading(file, statement)):
                tried[trial] += 1
                clean[trial] += good
                if not good and trial != "own heading":
                    print(trial, f"{path.relative_to(DATA)}:{statement.line}", flush=True)
    for trial, count in tried.items():
        print(f"{trial}: {clean[trial]:,} of {count:,}")


if __name__ == "__main__":
    main()

"""These functions sum up the report on a project's files in two sentences."""

from muniment.models.files.tracking import FilesReport
from muniment.ui.words import counted, tr


def cost_sentence(found: FilesReport) -> str:
    if not found.files:
        return tr("No instruction file was found in {folder}.").format(folder=found.folder)
    if not (costs := found.start_costs):
        return tr("These files hold about {tokens:,} tokens.").format(tokens=sum(file.tokens for file in found.files))
    client = max(costs, key=costs.__getitem__)
    sentence = tr("These files add about {tokens:,} tokens to every start of {client}.")
    movable = sum(move.tokens for move in found.movable)
    slimming = tr(" Slimming can move {tokens:,} to the moments that need them.").format(tokens=movable)
    return sentence.format(tokens=costs[client], client=client) + slimming * bool(movable)


def findings_sentence(found: FilesReport) -> str:
    counts = (
        ("{n} line is stale.", "{n} lines are stale.", len(found.stale)),
        ("{n} pair of lines may contradict.", "{n} pairs of lines may contradict.", len(found.contradictions)),
        ("{n} thing is said more than once.", "{n} things are said more than once.", len(found.repetitions)),
    )
    nothing = tr("Nothing was found that is stale, repeated or contradictory.") if found.files else ""
    return " ".join(counted(*each) for each in counts if each[2]) or nothing

"""The status line says in a few words what else a decision did, with the least expected first."""

from collections import defaultdict
from collections.abc import Sequence

from muniment.models.review.effects import Effect, EffectKind
from muniment.ui.words import quoted, tr

_BRIEFLY = {
    EffectKind.BOUNDARY_LOWERED: tr("The boundary fell from {before} to {after}"),
    EffectKind.MUST_KEEP_ENDED: tr("The must-keep {memory} left force"),
    EffectKind.GUARD_WEAKENED: tr("The guard fell from {before} to {after}"),
    EffectKind.MUST_KEEP_NARROWED: tr("A must-keep memory now applies only {after}"),
    EffectKind.MUST_KEEP_DROPPED: tr("It is no longer must-keep"),
    EffectKind.MUST_KEEP_REPLACED: tr("It replaced the must-keep {memory}"),
    EffectKind.LEFT_BEHIND: tr("This was not taken over: {before}"),
    EffectKind.REACH_TAKEN_OVER: tr("Like what it replaces, it applies {after}"),
    EffectKind.REACH_WIDENED: tr("It applies {after}, and no longer only {before}"),
    EffectKind.TAKEN_OVER: tr("The survivor took over {after}"),
    EffectKind.BOUNDARY_RAISED: tr("Every version is now {after}"),
    EffectKind.NO_ROOM: tr("Must-keep has no room for {memory}"),
    EffectKind.READ_AS: "{after}",
}
_ENDINGS = (EffectKind.MUST_KEEP_ENDED, EffectKind.MUST_KEEP_REPLACED)


def briefly(effects: Sequence[Effect]) -> list[str]:
    """Return a sentence for each kind of effect. The first of a kind stands for the rest, which are counted."""
    by_kind: dict[EffectKind, list[Effect]] = defaultdict(list)
    for effect in effects:
        by_kind[effect.kind].append(effect)
    sentences = []
    for kind in filter(by_kind.get, _BRIEFLY):
        first, *rest = by_kind[kind]
        memory = quoted(first.content) if first.content else tr("memory")
        words = _BRIEFLY[kind].format(memory=memory, before=first.before, after=first.after).rstrip(".")
        sentences.append(words + (tr(", and likewise for {n:,} more.").format(n=len(rest)) if rest else "."))
    return sentences


def need_a_list(effects: Sequence[Effect]) -> bool:
    """Every must-keep memory that left force is named, and a line has room for only one."""
    return sum(each.kind in _ENDINGS for each in effects) > 1

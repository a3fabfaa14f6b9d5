"""These rules guess the part that each word plays in its sentence, from small words and endings."""

from collections.abc import Iterator, Sequence

from muniment.app.comparison import lexicon
from muniment.app.comparison.words import Role, Term

_LONGEST_SUBJECT = 10


def find_verb(pieces: Sequence[Term]) -> int:
    """Find where the subject ends. The surest signs are tried first."""
    words = [each.text.lower() if each.label in ("word", "denial") else "" for each in pieces]
    if not words or _lacks_subject(pieces, words):
        return 0
    reach = range(1, min(len(words), _LONGEST_SUBJECT))
    possible = [at for at in reach if words[at] and words[at - 1] not in lexicon.DETERMINERS]
    auxiliary = next((at for at in possible if words[at] in lexicon.AUXILIARIES), None)
    if auxiliary is not None and lexicon.CLAUSES.isdisjoint(words[:auxiliary]):
        return auxiliary
    known = [at for at in possible if pieces[at].key in lexicon.VERBS or words[at] in lexicon.IRREGULAR_PAST]
    if words[0].endswith("ed") and pieces[0].key not in lexicon.NEGATED_BY_PREFIX and not known:
        return 0
    past = [at for at in possible if words[at].endswith("ed")]
    plural = [at for at in possible if words[at].endswith("s")]
    agreeing = [at for at in known if at in plural or words[at - 1].endswith("s")]
    joins = [at for at in possible if words[at] in (":", "=")]
    return min(agreeing + past or known or joins or plural or [min(2, len(pieces))])


def leaves_room(predicate: Sequence[Term]) -> bool:
    main = next((each for each in predicate if not each.is_small), None)
    if main is None or predicate[0].text in ("has", "have", "can"):
        return True
    return main.key in lexicon.ADDING or main.text.endswith("ing")


def is_past(predicate: Sequence[Term]) -> bool:
    main = next((each.text.lower() for each in predicate if not each.is_small), "")
    past = main in lexicon.IRREGULAR_PAST or (main.endswith("ed") and not main.endswith("eed"))
    return past and lexicon.PRESENT.isdisjoint(each.text for each in predicate[:3])


def with_roles(pieces: Sequence[Term], verb: int) -> Iterator[Term]:
    """Give each term its role. A small word or light verb is kept only as the `after` of the next term."""
    holder = _names_a_holder(pieces, verb)
    role, after, has_verb, has_value = Role.SUBJECT, "", False, False
    for at, piece in enumerate(pieces):
        word = piece.text.lower()
        if at == verb:
            role, after = Role.VALUE, ""
        is_verb = at >= verb and piece.label == "word" and not (has_verb or has_value or after in lexicon.PREPOSITIONS)
        if piece.is_small or word in lexicon.CHANGES or (is_verb and piece.key in lexicon.LIGHT_VERBS):
            has_verb = has_verb or not piece.is_small
            if at >= verb and (word in lexicon.CONDITIONS or (has_value and word == "in")):
                role = Role.CONDITION
            if piece.key and word not in lexicon.DETERMINERS and word not in lexicon.FILLERS:
                after = word if word in lexicon.SMALL else piece.key
        elif holder and at < verb:
            yield piece._replace(label="name", after="is")
        elif is_verb and (piece.key in lexicon.VERBS or word.endswith(("ed", "ing")) or at == verb):
            after, has_verb = piece.key, True
            yield piece._replace(role=Role.VERB)
        else:
            has_value = has_value or at >= verb
            before = pieces[at - 1] if at else None
            yield _placed(piece, before, Role.SUBJECT if holder and role is Role.VALUE else role)._replace(after=after)


def _lacks_subject(pieces: Sequence[Term], words: Sequence[str]) -> bool:
    """Recognise an order, such as "Build the image", but not "Builds are slow" or "Build 12 failed"."""
    numbered = len(pieces) > 1 and pieces[1].label == "number"
    bare_verb = pieces[0].key in lexicon.VERBS and not words[0].endswith(("s", "ing"))
    return words[0] in lexicon.OPENERS or (bare_verb and not numbered and lexicon.AUXILIARIES.isdisjoint(words))


def _names_a_holder(pieces: Sequence[Term], verb: int) -> bool:
    """Both "Priya owns billing" and "Priya is the lead" answer a question about what comes last."""
    if not 0 < verb < min(3, len(pieces)) or pieces[0].text.lower() in lexicon.DETERMINERS:
        return False
    joined_by = " ".join(each.text for each in pieces[verb : verb + 2])
    return not pieces[verb - 1].is_amount and (pieces[verb].key in lexicon.OWNING or joined_by in ("is the", "is our"))


def _placed(piece: Term, before: Term | None, role: Role) -> Term:
    in_tests = before is not None and (before.text, piece.key) == ("in", "test")
    if piece.text.startswith("#") or piece.key in lexicon.SETTINGS or in_tests:
        return piece._replace(role=Role.SUBJECT if role is Role.SUBJECT else Role.CONDITION)
    if before and piece.dimension == "number":
        if before.dimension in lexicon.FAMILIES.values() or (before.label == "name" and role is Role.VALUE):
            return piece._replace(label="version", role=Role.CONDITION if role is Role.CONDITION else Role.VALUE)
        if before.key in lexicon.LABELS and not before.text.endswith(("s", "ed")) and piece.text.isdecimal():
            return piece._replace(role=Role.SUBJECT)
    # In "kept for 30 days", the amount is what is being said.
    measured = piece.is_amount and role is Role.CONDITION and before is not None and before.text in lexicon.CONDITIONS
    return piece._replace(role=Role.VALUE if measured else role)

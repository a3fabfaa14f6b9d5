import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from muniment.app.comparison.notes import Note
from muniment.app.comparison.verdict import Advice, compare
from muniment.models.review.groups import Group
from muniment.models.review.inbox import Likeness
from muniment.models.review.vectors import Inference


def verdict(one, other, advice=None):
    one, other = (each if isinstance(each, Note) else Note(each) for each in (one, other))
    return compare(one, [other], advice)[0]


def relations(one, other, advice=None):
    """From both sides, since neither may have an advantage."""
    return {found and found.relation for found in (verdict(one, other, advice), verdict(other, one, advice))}


def saying(contradiction=0.0, entailment=0.0):
    return Advice([800], lambda premise, hypothesis: Inference(contradiction, entailment))


@pytest.mark.parametrize(
    ("one", "other", "reason"),
    [
        ("Migrations may run on the replica", "Migrations may not run on the replica", "Only one of them says “not”"),
        ("The hook is idempotent.", "The hook isn’t idempotent.", "“not”"),
        ("Backups are encrypted", "Backups are unencrypted", "“unencrypted”"),
        ("The flag is enabled.", "The flag is off.", "Only one of them"),
        ("周五可以部署到生产环境", "周五不可以部署到生产环境", "“不”"),
        ("The pool has 4 threads.", "The pool has sixteen threads.", "numbers differ: “4” and “sixteen”"),
        ("Logs are retained for 30 days.", "We keep logs for one year.", "amounts differ: “30 days” and “one year”"),
        ("Failed payments are retried 3 times.", "Failed payments are retried 5 times.", "“3 times” and “5 times”"),
        ("Set the offset to 5.", "Set the offset to -5.", "numbers differ: “5” and “-5”"),
        ("The limit is 10 MB.", "The limit is 10 GB.", "amounts differ"),
        ("The freeze starts on 2026-03-03.", "The freeze starts on 10 March.", "dates differ"),
        ("Standup is at 9:30.", "Standup is at 9:30pm.", "times differ"),
        ("We target Python 3.1.", "We target Python 3.10.", "versions differ: “3.1” and “3.10”"),
        ("Priya owns the payments service.", "The payments service is owned by Marcus.", "“Priya” and “Marcus”"),
        ("Indent with tabs", "Indent with spaces", "“tabs” and “spaces”"),
        ("Builds run on runner A", "Builds moved to runner B", "“A” and “B”"),
        ("The linter is Tidy.", "We replaced Tidy with Neat.", "relies on “Tidy”"),
        ("Migrate before deploying.", "Migrate after deploying.", "“before” and the other “after”"),
        ("The API is old. Its timeout is 5 s.", "The API is old. Its timeout is 9 s.", "amounts differ"),
    ],
)
def test_a_rule_finds_the_conflict_and_gives_its_reason(one, other, reason):
    assert relations(one, other) == {Likeness.CONFLICT}
    assert reason in verdict(one, other).finding.sentence()


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("The timeout is 120 seconds.", "The timeout is 2 minutes."),
        ("The budget is $5,000.", "The budget is $5k."),
        ("The freeze starts on 2026-03-03.", "The freeze starts on March 3rd, 2026."),
        ("Standup is at 14:00.", "Standup is at 2pm."),
        ("Don't force-push to main.", "Never force push to main!"),
        ("Type hints are optional.", "Type hints are not required."),
        ("Priya owns billing.", "Billing is owned by Priya."),
    ],
)
def test_two_spellings_of_one_statement_are_duplicates(one, other):
    assert relations(one, other) == {Likeness.DUPLICATE}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("API owns billing", "API exposes /health"),
        ("Date parsing is in lib/dates.py", "Money parsing is in lib/money.py"),
        ("Debug logs are kept for 30 days.", "Audit logs are kept for 7 years."),
        ("The flag is enabled in staging.", "The flag is disabled in production."),
        ("Build 412 failed on lint.", "Build 413 failed on lint."),
        ("Is the queue durable?", "The queue is not durable."),
    ],
)
def test_statements_that_only_look_alike_are_merely_related(one, other):
    assert relations(one, other) == {Likeness.RELATED}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Never deploy on Fridays.", "Never deploy on Sundays."),
        ("The app supports French.", "The app supports Spanish."),
        ("Billing calls shipping.", "Shipping calls billing."),
        ("Nightly build ✅", "Nightly build ❌"),
        ("The limit is 5 and the burst is 3.", "The limit is 3 and the burst is 5."),
    ],
)
def test_near_copies_that_may_both_be_true_are_left_to_a_person(one, other):
    assert relations(one, other) == {Likeness.REVISES}


def test_a_difference_at_the_end_of_a_long_text_is_not_a_duplicate():
    long = "The service " + "really " * 300
    assert Likeness.DUPLICATE not in relations(long + "listens on port 80", long + "listens on port 81")


def test_the_model_adds_conflicts_and_duplicates_that_are_reworded():
    pair = "The library is released under a copyleft licence.", "Our library is proprietary."
    assert relations(*pair) == {Likeness.RELATED}
    assert relations(*pair, saying(contradiction=0.6)) == {Likeness.REVISES}
    assert relations(*pair, saying(contradiction=0.99)) == {Likeness.CONFLICT}
    assert relations(*pair, saying(entailment=0.99)) == {Likeness.DUPLICATE}


def test_the_model_cannot_make_a_conflict_of_different_subjects():
    pair = "The office is in Lisbon.", "The warehouse is in Porto."
    assert relations(*pair, saying(contradiction=1.0)) == {Likeness.REVISES}


@pytest.mark.parametrize("other", ["The timeout is 2 minutes.", "The timeout is not 30 seconds."])
def test_the_model_cannot_make_a_duplicate_of_a_changed_number_or_a_negation(other):
    assert relations("The timeout is 30 seconds.", other, saying(entailment=1.0)) == {Likeness.CONFLICT}


PARTS = (
    "is the not 3 v1.2 $5k May 13/13 25:99pm owns from to moved , . ? : İ ſ K ٣ ² 不 #1 a year instead of in 2024 ✅"
)
texts = st.lists(st.sampled_from(PARTS.split()) | st.text(max_size=3), max_size=8).map(" ".join)


@settings(max_examples=150)
@given(texts, texts)
def test_any_text_can_be_compared_and_none_conflicts_with_itself(one, other):
    assert relations(one, other, saying()) <= {None, *Likeness}
    assert Likeness.CONFLICT not in relations(one, one)


def test_the_wording_of_a_template_makes_no_conflict_of_two_decision_records():
    one, other = 'Chosen option: "Option 2: Finch.js".', 'Chosen option: "SKU number", because'
    assert relations(one, other) == {None}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Deploys: Releases go out from main", "Deploys: Releases go out from main — Never on Fridays"),
        ("Git: Run tests before committing", "Git: Review diffs before committing"),
        ("Step 1: Read the plan", "Step 2: Read the plan"),
    ],
)
def test_lines_of_one_imported_file_are_only_related(one, other):
    lines = (Note(text, f"CLAUDE.md:{line}", imported=True) for line, text in enumerate((one, other)))
    assert relations(*lines) == {Likeness.RELATED}


def test_an_agent_cannot_hide_a_conflict_by_naming_the_same_file():
    known = Note("Indent with tabs", "CLAUDE.md:2", imported=True)
    assert relations(known, Note("Indent with spaces", "CLAUDE.md:3")) == {Likeness.CONFLICT}


@pytest.mark.parametrize(
    ("new", "old", "reason"),
    [
        ("Check types with `tsc --noEmit`", "Check types with `flow check`", ("tsc --noEmit", "flow check")),
        ("Docs: see the handbook in the wiki", "Docs: read the guide in the wiki folder", ()),
        ("We no longer squash, as bisecting got hard.", "Squash before merging.", ("no longer",)),
        ("I was wrong: the importer streams its input.", "The importer loads files whole.", ("I was wrong",)),
    ],
)
def test_a_proposal_about_the_same_thing_may_replace_the_memory(new, old, reason):
    found = verdict(new, old)
    assert found.relation.competes
    assert found.relation is Likeness.CONFLICT or found.finding.quotes == reason


def test_only_the_nearest_line_of_a_list_may_be_replaced():
    known = [Note(f"`task {name}` - {does}") for name, does in (("lint", "Lint all code"), ("fmt", "Format all code"))]
    found = compare(Note("`just lint` - Lint all code"), known)
    assert [each.relation.competes for each in found] == [True, False]


def test_less_likeness_is_enough_beside_a_must_keep_caution():
    idea, rule = "Putting carts in Redis would speed up the checkout page.", "Never make Redis a source of truth."
    assert verdict(idea, Note(rule, group=Group.CAUTION)).relation is Likeness.REVISES
    assert verdict(idea, rule) is None


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Delete it with `git branch -d`.", "Delete it with `git branch -D`."),
        ("Delete it with git branch -d", "Delete it with git branch -D"),
        ("Push with --force", "Push with force"),
        ("The uplink carries 10 Mb.", "The uplink carries 10 MB."),
        ("Pin `httpx>=1`.", "Pin `httpx<=1`."),
        ("Settings are in app/config.py", "Settings are kept in app/config.pyi"),
        ("The labels are `bug`, `docs` and `ci`.", "The labels are `bug` and `docs`."),
        ("Run flake before you push.", "Run prek before you push."),
        ("Reviews go to Priya.", "Send any review to Marcus, please."),
        ("Die Protokolle werden drei Tage aufbewahrt.", "Wir bewahren die Protokolle fünf Tage auf."),
        ("Los registros se guardan tres semanas.", "Guardamos los registros cinco semanas."),
        ("日志保留三天", "日志保留五天"),
        ("تحفظ السجلات ٣ أيام", "تحفظ السجلات ٥ أيام"),
    ],
)
def test_nothing_is_a_duplicate_where_a_literal_a_name_or_a_numeral_differs(one, other):
    assert Likeness.DUPLICATE not in relations(one, other) | relations(one, other, saying(entailment=1.0))


@pytest.mark.parametrize("heading", ["Never", "Rules › 🚫 NEVER DO", "Don'ts", "What not to do", "Things to avoid"])
def test_a_line_under_a_heading_that_forbids_is_read_as_a_prohibition(heading):
    line = Note(f"{heading}: Commit generated files", source="AGENTS.md:9", imported=True)
    assert relations(line, "Commit generated files.") == {Likeness.CONFLICT}
    assert relations(line, "Never commit generated files.") == {Likeness.DUPLICATE}


@pytest.mark.parametrize("line", ["Never: Do not commit generated files", "Do's and don'ts: Commit lock files"])
def test_a_heading_does_not_reverse_a_line_that_speaks_for_itself(line):
    note = Note(line, source="AGENTS.md:9", imported=True)
    assert relations(note, line.partition(": ")[2]) == {Likeness.DUPLICATE}

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from muniment.app.comparison.headings import Note, comparable
from muniment.app.comparison.statements import read
from muniment.app.comparison.verdict import Advice, compare
from muniment.models.review.inbox import Likeness
from muniment.models.review.vectors import Inference


def verdict(one, other, advice=None):
    return compare(read(one), read(other), advice)


def relations(one, other, advice=None):
    """From both sides, since neither may have an advantage."""
    return {found and found.relation for found in (verdict(one, other, advice), verdict(other, one, advice))}


def saying(contradiction=0.0, entailment=0.0, **rest):
    return Advice(800, lambda premise, hypothesis: Inference(contradiction, entailment), **rest)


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
        ("Never deploy on Fridays.", "Never deploy on Sundays."),
        ("The app supports French.", "The app supports Spanish."),
        ("Is the queue durable?", "The queue is not durable."),
        ("Billing calls shipping.", "Shipping calls billing."),
        ("Nightly build ✅", "Nightly build ❌"),
        ("The limit is 5 and the burst is 3.", "The limit is 3 and the burst is 5."),
    ],
)
def test_statements_that_only_look_alike_are_merely_related(one, other):
    assert relations(one, other) == {Likeness.RELATED}


def test_a_difference_at_the_end_of_a_long_text_is_not_a_duplicate():
    long = "The service " + "really " * 300
    assert Likeness.DUPLICATE not in relations(long + "listens on port 80", long + "listens on port 81")


def test_the_model_adds_conflicts_and_duplicates_that_are_reworded():
    pair = "The library is released under the GPL.", "The library is proprietary."
    assert relations(*pair) == relations(*pair, saying(contradiction=0.6)) == {Likeness.RELATED}
    assert relations(*pair, saying(contradiction=0.99)) == {Likeness.CONFLICT}
    assert relations(*pair, saying(entailment=0.99)) == {Likeness.DUPLICATE}


def test_the_model_is_not_believed_about_different_subjects():
    pair = "The office is in Lisbon.", "The warehouse is in Porto."
    assert relations(*pair, saying(contradiction=1.0)) == {Likeness.RELATED}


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


def test_a_nested_bullet_does_not_conflict_with_the_parent_that_it_qualifies():
    parent = Note("Deploys: Releases go out from main", "fact", "CLAUDE.md:2")
    nested = Note(f"{parent.content} — Never on Fridays", "caution", "CLAUDE.md:3")
    assert relations(parent.content, nested.content) == {Likeness.CONFLICT}
    assert relations(*comparable(parent, nested)) == relations(*comparable(nested, parent)) == {None}

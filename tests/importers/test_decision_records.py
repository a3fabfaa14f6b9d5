import pytest

from tests.support.importing import read, write


@pytest.mark.parametrize(
    ("status", "state", "successors"),
    [
        ("## Status\n\nApproved", "confirmed", ()),
        ("## STATUS\n\nAccepted\n\nAmended by [3. X](0003-x.md)", "confirmed", ()),
        ("## Status\n\nAccepted\n\nSuperceded by [2. Queues](0002-queues.md)", "superseded", ("0002-queues",)),
        ("## Status\n\nPartly superseded by [2](0002-queues.md)", "proposed", ()),
        ("## Status\n\nPending", "proposed", ()),
        ("* **Status:** Deprecated", "superseded", ()),
        ("- Status: rejected <!-- optional -->", "rejected", ()),
        ("> **Status:** Rejected", "rejected", ()),
        ("Owner: Kim | Status: Rejected | Tags: jobs", "rejected", ()),
        ("**Owner:** Kim **Status:** ❌ Rejected", "rejected", ()),
        ("## Status: Rejected", "rejected", ()),
        ("## Status\n\n- [ ] Accepted\n- [x] Rejected\n- [ ] Superseded", "rejected", ()),
        ("## Status\n\n- [ ] Proposed\n- [X] Accepted\n- [ ] Rejected", "confirmed", ()),
        ("## Status\n\n- [ ] Accepted\n- [ ] Rejected", "proposed", ()),
        ("![Status](https://img.shields.io/badge/status-rejected-red)", "rejected", ()),
        ("## Status\n\n[![x](https://img.shields.io/badge/ADR-Rejected-red.svg)](a.md)", "rejected", ()),
        ("| Owner | Status |\n|---|---|\n| Kim | Rejected |", "rejected", ()),
        ("| Status | Rejected |\n|---|---|\n| Owner | Kim |", "rejected", ()),
        ("## Estado\nRechazado", "rejected", ()),
        ("## Status\n\n~~Accepted~~ Rejected", "rejected", ()),
        ("Status: Proposed → Accepted", "confirmed", ()),
        ("Status: Proposed (active discussion)", "proposed", ()),
        ("Status: Not accepted", "proposed", ()),
        ("Status: Hylätty", "proposed", ()),
        ("## Status\n\n<!-- to do -->", "proposed", ()),
        ("## Status\n\nAccepted\n\nThe older wording is\nsuperseded for this layer.", "confirmed", ()),
        ("## Status\n\nAccepted. The old plan was\nreplaced by [2](0002-queues.md).", "confirmed", ()),
        ("## Status\n\nAccepted\n\nRejected options are listed below.", "confirmed", ()),
        ("```\nStatus: Rejected\n```\n\nStatus: Accepted", "confirmed", ()),
        ("## Status\n\nAccepted\n\nThis decision is deprecated.", "superseded", ()),
        ("Status — Rejected", "rejected", ()),
        ("<b>Decision status:</b> Rejected", "rejected", ()),
        ("**State**\nRejected", "rejected", ()),
        ("## Tila\nHylätty", "proposed", ()),
        ("Status: Accepted (replaced cron with timers)", "confirmed", ()),
        ("Status: Accepted, deprecated in 2024", "superseded", ()),
        ("Status: superseded by ADR-2", "superseded", ("0002-queues",)),
    ],
)
def test_a_decision_record_keeps_its_status_and_links(tmp_path, status, state, successors):
    write(tmp_path / "0002-queues.md", "")
    record = f"# 1. Use cron\n\nDate: 3 May 2026\n\n{status}\n\n"
    record += "## Context\n\nJobs pile up.\n\n## Decision\n\nWe will\nuse cron.\n"
    (entry,) = read(tmp_path / "0001-cron.md", record).entries
    claim = entry.claim
    assert (claim.content, claim.object_id, claim.valid_from) == (
        "Use cron: We will use cron.",
        "0001-cron",
        1777766400000,
    )
    assert (claim.claimed.promotion_state, entry.successors) == (state, successors)
    assert "Jobs pile up." in claim.evidence


def test_a_new_madr_record_is_read_from_its_front_matter(tmp_path):
    record = (
        '---\nstatus: "superseded by ADR-0123"\ndate: 2026-05-03\n---\n# Pick a queue\n\n## Decision Outcome\n\n'
        'Chosen option: "NATS".\n\n### Consequences\n\n* Good, because it is small.\n'
    )
    (entry,) = read(tmp_path / "0007-queue.md", record).entries
    assert (entry.claim.content, entry.successors) == ('Pick a queue: Chosen option: "NATS".', ("ADR-0123",))


@pytest.mark.parametrize("outcome", ["## Chosen approach\n\nUse cron.\n\n## ", "## Decision\n\nUse cron.\n\n### "])
def test_a_draft_is_one_proposed_decision_without_its_alternatives(tmp_path, outcome):
    record = f"# Jobs\n\n| Field | Value |\n|---|---|\n| Status | Draft |\n\n{outcome}Alternatives\n\n- Use Kafka.\n"
    reading = read(tmp_path / "SHOP-ADR-0001-x.md", record)
    (entry,) = reading.entries
    assert (entry.claim.content, entry.claim.claimed.promotion_state) == ("Jobs: Use cron.", "proposed")
    assert "“Draft”" in reading.notes[0].why

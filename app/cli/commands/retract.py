from muniment.app.actions.packets.exposure import Exposure, exposure
from muniment.app.actions.review.dispositions import retract
from muniment.app.actions.review.transaction import Outcome
from muniment.app.cli.options import Ids, Json, PassphraseFile, Reason
from muniment.app.cli.output import print_table, say
from muniment.app.cli.reviewing import report, unlocked
from muniment.models.instants import local

_PACKETS_SHOWN = 20


class _Retraction(Exposure, Outcome):
    """This adds to the outcome the packets and agents that were already served the memory."""


def command(ids: Ids, reason: Reason = "", passphrase_file: PassphraseFile = None, as_json: Json = False) -> None:
    """Withdraw memories that were never true, and list the packets and agents that were served them."""
    with unlocked(passphrase_file) as reviewer:
        outcome = retract(reviewer, ids, reason=reason)
        told = exposure(reviewer.workspace, outcome.changed + outcome.unchanged)
    try:
        report(_Retraction(**dict(outcome), **dict(told)), "Retracted", as_json)
    finally:
        if not as_json:
            _print_exposure(told)


def _print_exposure(told: Exposure) -> None:
    if told.agents:
        say(f"Already served to {', '.join(told.agents)}.")
    rows = ((each.packet_id, local(each.issued_at), each.recipient) for each in told.packets[:_PACKETS_SHOWN])
    print_table(("Packet", "Issued", "Served to"), rows, "No packet carried it.")
    if len(told.packets) > _PACKETS_SHOWN:
        say(f"And {len(told.packets) - _PACKETS_SHOWN:,} earlier packets; --json lists them all.")

import hashlib
import json
import runpy
from pathlib import Path

import pyrage
import pytest
import rfc8785
from jsonschema import Draft202012Validator, ValidationError

from muniment.app.ledger.encoding import from_base64
from tests.bench import DATA, needs_data

ROOT = Path(__file__).parents[2]
PACKET = ("packet", "--purpose", "fix the retries", "--recipient", "codex")


def confirm(cli, text, *options):
    memory_id = cli.json("propose", text, *options)["id"]
    cli("promote", memory_id, *cli.unlock)
    return memory_id


def validate(name, value):
    schema = json.loads((ROOT / "docs" / "schemas" / f"{name}.schema.json").read_text())
    Draft202012Validator.check_schema(schema)
    Draft202012Validator(schema, format_checker=Draft202012Validator.FORMAT_CHECKER).validate(value)


def test_a_loop_closes_from_the_command_line_and_all_of_it_fits_the_published_schemas(cli, tmp_path):
    used = confirm(cli, "Retry three times.", "--kind", "decision")
    packet = cli.json(*PACKET, "--format", "Seed", "--repository", tmp_path, "-o", tmp_path / "packet.json")
    claim = {"content": "Retry twice.", "kind": "decision", "supersedes": used, "valid_from": "2020-01-02"}
    returned = {"packet_id": packet["id"], "agent": "codex", "used": [used], "claims": [claim], "trace": "Measured."}
    (tmp_path / "return.json").write_text(json.dumps(returned))
    (receipt,) = cli.json("return", tmp_path / "return.json")
    assert receipt["id"] in cli("loops", "--open").out
    cli("promote", receipt["id"], *cli.unlock)
    assert "Retry twice." in cli(*PACKET).out
    assert {each["packet_id"] for each in cli.json("loops") if each["closed"]} == {packet["id"]}

    validate("return", returned)
    validate("packet", packet)
    validate("packet", json.loads(from_base64(json.loads((tmp_path / "packet.json").read_text())["payload"])))
    validate("record", cli.json("show", receipt["id"]))
    for name, wrong in [("return", {**returned, "claims": [{}]}), ("packet", {}), ("record", {**claim, "kind": "x"})]:
        with pytest.raises(ValidationError):
            validate(name, wrong)


def test_anyone_can_get_a_packets_id_by_hashing_its_manifest(cli):
    confirm(cli, "Đà Nẵng → ✅")
    packet = cli.json("packet", "--purpose", "Đà Nẵng", "--recipient", "codex")
    assert packet["id"] == "p-" + hashlib.sha256(rfc8785.dumps(packet["manifest"])).hexdigest()[:16]


@needs_data
def test_the_papers_example_object_fits_the_record_schema():
    validate("record", json.loads((DATA / "example-object.json").read_text()))


def test_the_published_schemas_are_what_packaging_write_schemas_makes_of_the_models():
    published = {
        each.name: each.read_text(encoding="utf-8") for each in (ROOT / "docs" / "schemas").glob("*.schema.json")
    }
    assert runpy.run_path(str(ROOT / "packaging" / "write_schemas.py"))["schemas"]().items() <= published.items()


def test_workers_get_one_snapshot_a_shared_prefix_and_only_their_own_scope(cli, tmp_path):
    ids = [
        cli.json("propose", text, "--kind", "caution", "--scope", scope, "--stakes", stakes)["id"]
        for text, scope, stakes in [
            ("Never deploy on Fridays.", "", "medium"),
            ("Never log a card.", "shop", "medium"),
            ("Never retry a decline.", "shop/api", "high"),
            ("Never inline a script.", "shop/web", "high"),
        ]
    ]
    cli("promote", *ids, *cli.unlock)
    (tmp_path / "crew.json").write_text('[{"recipient": "docs/en", "purpose": "Write the guide"}]')
    workers = [
        "--worker",
        "api:shop/api=Set x=1",
        "--worker",
        "web:shop/web=Fix it",
        "--workers",
        tmp_path / "crew.json",
    ]
    result = cli.json("fan-out", "--scope", "shop", *workers, "-o", tmp_path / "out")
    assert result["prefix"].endswith("Never log a card.\n")
    assert all(each["text"].startswith(result["prefix"]) for each in result["packets"])
    assert (
        len({json.dumps([each["manifest"][key] for key in ("snapshot", "as_of")]) for each in result["packets"]}) == 1
    )
    assert [[item["id"] for item in each["items"]][2:] for each in result["packets"]] == [[], [ids[2]], [ids[3]]]
    cli("trust", "export", "-o", tmp_path / "root.json")
    cli("verify", tmp_path / "out" / "docs%2Fen.json", "--trust", tmp_path / "root.json", "--recipient", "docs/en")


def test_a_fan_out_that_fails_for_one_worker_serves_none(cli):
    confirm(cli, "A long rule. " * 100, "--kind", "caution", "--scope", "big")
    assert "smallest budget" in cli("fan-out", "--worker", "a=x", "--worker", "b:big=y", "--budget", 200, status=1).err
    assert "same name" in cli("fan-out", "--worker", "a=x", "--worker", "A=y", status=1).err
    cli("fan-out", "--worker", "no purpose", status=2)
    assert cli.json("loops") == []


def test_a_packet_whose_file_cannot_be_written_is_not_recorded_as_served(cli, tmp_path):
    for path in (tmp_path / "no such folder" / "packet.json", tmp_path):
        assert "cannot be written" in cli(*PACKET, "-o", path, status=1).err
    assert cli.json("loops") == []


def test_an_encrypted_envelope_opens_only_with_the_recipients_key(cli, tmp_path):
    identity, file = pyrage.x25519.Identity.generate(), tmp_path / "packet.age"
    cli(*PACKET, "--encrypt-to", "not a key", "-o", file, status=1)
    cli(*PACKET, "--encrypt-to", identity.to_public(), status=2)
    assert cli.json("loops") == []
    cli(*PACKET, "--encrypt-to", identity.to_public(), "-o", file)
    assert b"payloadType" not in file.read_bytes()
    assert b"payloadType" in pyrage.decrypt(file.read_bytes(), [identity])


def test_dropped_returns_are_taken_on_request_and_a_refusal_gives_its_reason(cli, tmp_path):
    assert "No return waits" in cli("return", "--dropped").out
    packet = cli.json(*PACKET, "--forbid", "instruction")
    for name, kind in (("good", "fact"), ("bad", "instruction")):
        returned = {"packet_id": packet["id"], "claims": [{"content": name, "kind": kind}]}
        (tmp_path / "home" / "returns" / f"{name}.json").write_text(json.dumps(returned))
    assert "bad.json: The return holds something that its contract forbids" in cli("return", "--dropped", status=1).err
    assert [each["content"] for each in cli.json("list", "--state", "proposed")] == ["good"]

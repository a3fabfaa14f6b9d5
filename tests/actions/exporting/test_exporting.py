import io
import json
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from prov.model import ProvDerivation, ProvDocument, ProvEntity

from muniment.app.actions.exporting import records
from muniment.app.actions.exporting.block import block_request, keep_in_file
from muniment.app.actions.inbox.queues import inbox
from muniment.app.actions.review import dispositions, writing
from muniment.app.keys.home import Home
from muniment.models.errors import BadInput, Refused
from muniment.models.files.exports import ExportRequest
from muniment.models.instants import DAY, end_of
from tests.bench import Bench
from tests.support.importing import adopt, claims, propose, write


def exported(bench, **request):
    file = io.BytesIO()
    records.export(bench.workspace, ExportRequest.parse(request), file)
    return file.getvalue().decode()


@pytest.fixture
def lived_in(bench):
    """Every standing that travels, with days between the decisions."""
    port = bench.confirm("Port 80", kind="decision", scope="shop", tags=["net"])
    for content in ("Port 443", "Port 80"):
        bench.wait(DAY)
        (port,) = writing.edit(bench.reviewer, [port], {"content": content}).changed
    bench.confirm("Health checks use that port", depends_on=port, must_keep=True, short_form="Checks", scope="shop")
    bench.confirm(
        "Port 80 is closed", contradicts=port, reopen_conditions="After the audit", kind="caution", scope="shop"
    )
    bench.confirm("Prices rise", valid_from="2090-01-01", valid_to="2091-01-01")
    bench.confirm("Try NATS", branch="spike", branch_status="experimental")
    fax, wrong = bench.confirm("Faxes are read"), bench.confirm("Backups are encrypted")
    bench.wait(DAY)
    dispositions.retire(bench.reviewer, [fax])
    dispositions.retract(bench.reviewer, [wrong])
    dispositions.reject(bench.reviewer, [bench.propose("Move to GraphQL")], ruled_out=True)
    dispositions.reject(bench.reviewer, [bench.propose("Use MongoDB")])
    dispositions.merge(bench.reviewer, bench.propose("The port is eighty"), port)
    bench.propose("Port 8080", supersedes=port)
    bench.propose("Kim likes tea", derived=True)
    return bench


def comparable(text):
    """Without ids, which are each workspace's own, nor who decided and when."""
    lines = [json.loads(line) for line in text.splitlines()]
    names = {line["id"]: (line["object_id"], line["version"]) for line in lines}
    kept = ("content", "kind", "standing", "in_force", "must_keep", "scope", "branch_status", "tags", "short_form")
    return {
        names[line["id"]]: (
            [line[name] for name in (*kept, "reopen_conditions", "review_by", "epistemic_status", "valid_time")],
            sorted((edge["type"], names[edge["to"]], edge["promotion_state"]) for edge in line["edges"]),
        )
        for line in lines
    }


def test_a_fresh_workspace_adopts_an_export_to_the_same_memory(lived_in, tmp_path):
    text = exported(lived_in)
    with Bench(Home(tmp_path / "fresh"), seed=1, start=lived_in.now + 9 * DAY) as fresh:
        assert not adopt(fresh, tmp_path / "memory.jsonl", text).skipped
        assert comparable(exported(fresh)) == comparable(text)
        assert propose(fresh, tmp_path / "memory.jsonl").batch is None
        for days in range(4):
            then = lived_in.now - days * DAY
            assert fresh.in_force(valid_at=then) == lived_in.in_force(valid_at=then)
    assert adopt(lived_in, tmp_path / "memory.jsonl").batch is None


@pytest.mark.parametrize("format", ["jsonl", "markdown", "prov"])
def test_nothing_beyond_the_boundary_leaves_not_even_its_id(bench, format):
    secret = bench.confirm("The merger is in May", boundary="confidential")
    bench.confirm("Freeze hiring", depends_on=secret)
    text = exported(bench, format=format)
    assert "Freeze hiring" in text
    assert "merger" not in text
    assert secret[2:] not in text
    assert "merger" in exported(bench, format=format, boundary="confidential")


@pytest.mark.parametrize("format", ["jsonl", "prov"])
def test_narrowing_a_boundary_withholds_the_earlier_version_too(bench, format):
    first = bench.confirm("The merger is in May")
    bench.confirm("Freeze hiring", depends_on=first)
    writing.edit(bench.reviewer, [first], {"boundary": "confidential"})
    text = exported(bench, format=format)
    assert ("Freeze hiring" in text, "merger" in text, first in text) == (True, False, False)


def test_a_credential_that_was_stored_is_masked_on_the_way_out(bench, monkeypatch):
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr("muniment.app.governance.gate.screen", lambda text: (text, set()))
        bench.confirm("It is at postgres://kim:invented-pw1@db/shop", evidence="postgres://kim:invented-pw1@db/shop")
    assert "invented-pw1" in bench.in_force().pop()
    assert "invented-pw1" not in exported(bench)


def test_the_prov_library_reads_the_provenance(lived_in):
    document = ProvDocument.deserialize(content=exported(lived_in, format="prov"), format="json")
    values = {each.identifier: each.value.copy().pop() for each in document.get_records(ProvEntity)}
    assert len(values) == len(exported(lived_in).splitlines())
    revisions = {tuple(values[end] for end in each.args[:2]) for each in document.get_records(ProvDerivation)}
    assert revisions == {("Port 443", "Port 80"), ("Port 80", "Port 443")}


def test_text_stays_text_in_markdown_and_reads_back_unchanged(bench, tmp_path):
    for text in ("<img src=x> ![a](b) \\<b> `<kept>`", "One\n\n## Two\n- three\n```\n# <code>\n```", "`` `<i>` <u> ``"):
        bench.confirm(text, scope="shop", source="<a>")
    text = exported(bench, format="markdown")
    html = MarkdownIt().render(text)
    assert not any(tag in html for tag in ("<img", "<b>", "<a>", "<i>", "<u>", "<h2>Two"))
    assert propose(bench, tmp_path / "memory.md", text).already_known == 3


def test_an_edited_export_is_not_overwritten_and_its_edit_is_proposed(bench, tmp_path):
    old = bench.confirm("Port 80", kind="decision", stakes="high", boundary="public", use_guidance="For checks")
    path, request = tmp_path / "memory.md", ExportRequest(format="markdown")
    for _ in range(2):
        records.export_to(bench.workspace, request, path)
    write(path, path.read_text().replace("Port 80", "Port 443"))
    with pytest.raises(Refused, match="edited"):
        records.export_to(bench.workspace, request, path)
    propose(bench, path)
    (new,) = inbox(bench.workspace)
    assert (new.content, new.supersedes, new.kind, new.stakes) == ("Port 443", (old,), "decision", "high")
    assert (new.boundary, new.use_guidance) == ("public", "For checks")


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text,
        lambda text: text.replace("\n", "  \r\n"),
        lambda text: f"---\ntitle: Ours\n---\n\n{text}",
    ],
    ids=["as it was", "trailing spaces", "front matter"],
)
def test_an_edit_of_an_export_loses_none_of_the_memorys_terms(bench, tmp_path, saved):
    bench.confirm("Port 80", boundary="confidential", valid_to="2090-01-20", confidence="low", tags=["net", "ops"])
    text = exported(bench, format="markdown", boundary="private").replace("Port 80", "Port 443")
    (claim,) = claims(tmp_path / "memory.md", saved(text))
    assert (claim.content, claim.boundary, claim.confidence) == ("Port 443", "confidential", "low")
    assert (claim.valid_to, claim.tags) == (end_of("2090-01-20"), ("net", "ops"))


def test_a_paragraph_added_to_an_export_is_not_dropped_silently(bench, tmp_path):
    bench.confirm("Port 80")
    report = propose(bench, tmp_path / "memory.md", exported(bench, format="markdown") + "\nPorts are closed.\n")
    assert [note.where for note in report.notes] == ["memory.md:10"]


def test_an_export_does_not_replace_a_persons_instruction_file(bench, tmp_path):
    path = write(tmp_path / "CLAUDE.md", "- Use uv\n")
    with pytest.raises(Refused, match="--into"):
        records.export_to(bench.workspace, ExportRequest(format="markdown"), path)
    assert path.read_text() == "- Use uv\n"


def keep(bench, path):
    return keep_in_file(bench.workspace, path, block_request(path))


def test_every_byte_outside_the_block_is_left_alone(bench, tmp_path):
    bench.confirm("Never deploy on Fridays\n<!-- muniment:end -->", kind="caution")
    mine = b"\xef\xbb\xbf" + b"".join(b"- rule %d caf\xe9 \r\n" % n for n in range(300)) + b"no newline"
    path = write(tmp_path / "shop/CLAUDE.md", mine)
    path.chmod(0o640)
    mode = path.stat().st_mode
    assert Path(keep(bench, path).backup).read_bytes() == mine
    write(path, path.read_bytes() + b"after\n")
    bench.confirm("Use uv", kind="decision")
    assert keep(bench, path).proposed == 0
    before, rest = path.read_bytes().split(b"<!-- muniment:begin")
    block, after = rest.split(b"<!-- muniment:end -->")
    assert (before, after) == (mine + b"\r\n\r\n", b"\r\nafter\n")
    assert b"Use uv" in block
    assert block.count(b"\n") == block.count(b"\r\n")
    assert (path.stat().st_mode, [each.name for each in path.parent.iterdir()]) == (mode, ["CLAUDE.md"])


def test_a_hand_edit_of_the_block_becomes_proposals(bench, tmp_path):
    port = bench.confirm("Port 80", kind="decision", use_guidance="For checks")
    fax = bench.confirm("Read the fax", kind="instruction")
    path = tmp_path / "AGENTS.md"
    keep(bench, path)
    assert propose(bench, path).added == 0
    lines = [line for line in path.read_text().replace("Port 80", "Port 443").split("\n") if fax not in line]
    write(path, "\n".join([*lines[:2], "- Never skip the tests", *lines[2:]]))
    assert keep(bench, path).proposed == 3
    proposed = {each.supersedes: each for each in inbox(bench.workspace)}
    assert (proposed[port,].content, proposed[port,].use_guidance) == ("Port 443", "For checks")
    assert (proposed[()].content, (fax,) in proposed) == ("Never skip the tests", True)
    assert "Port 443" not in path.read_text()


@pytest.mark.parametrize(
    "block", ["<!-- muniment:begin -->\nmine\n", "<!-- muniment:begin x p-0 -->\nmine\n<!-- muniment:end -->"]
)
def test_a_block_that_cannot_be_accounted_for_is_not_replaced(bench, tmp_path, block):
    with pytest.raises((BadInput, Refused)):
        keep(bench, write(tmp_path / "AGENTS.md", block))
    assert (tmp_path / "AGENTS.md").read_text() == block

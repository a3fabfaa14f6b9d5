import pytest
import zstandard

from muniment.app.importers import sources
from tests.support.importing import claims, contents, read

CLEAN = 'content,kind,valid_from\n"Café opens at 8, not 9; mostly",fact,2026-05-03\n"Two\nlines",Decision,\n'


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode(),
        f"```csv\n{CLEAN}```\n".encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        'Text\tKind\tValid From\nCafé opens at 8, not 9; mostly\tFACT\t3 May 2026\n"Two\nlines"\tdecision\n'.encode(
            "utf-16"
        ),
        'sep=;\nNotes;;\n;;\n Kind ; Memory ;Date\nfact;"Café opens at 8, not 9; mostly";03.05.2026\n;;\n'
        'decision;"Two\nlines";\n'.encode(),
    ],
)
def test_a_table_reads_the_same_however_a_spreadsheet_saved_it(tmp_path, saved):
    found = [(each.content, each.kind, each.valid_from) for each in claims(tmp_path / "t.csv", saved)]
    assert found == [("Café opens at 8, not 9; mostly", "fact", 1777766400000), ("Two\nlines", "decision", None)]


def test_a_code_page_is_not_guessed_but_can_be_named(tmp_path):
    assert "--encoding" in read(tmp_path / "t.csv", CLEAN.encode("cp1252")).skipped[0].why
    assert contents(tmp_path / "t.csv", encoding="cp1252")[0].startswith("Café")


def test_a_stray_separator_or_quotation_mark_is_named_and_never_misread(tmp_path):
    reading = read(tmp_path / "t.csv", 'content,kind\nUse uv, not pip,decision\nFine,fact\n"Open,fact\nLost,fact\n')
    assert [each.claim.content for each in reading.entries] == ["Fine"]
    assert [each.where for each in reading.skipped] == ["t.csv:2", "t.csv:4"]


def test_a_lone_column_keeps_its_commas(tmp_path):
    assert contents(tmp_path / "t.csv", "Text\nUse uv, not pip\nAt most 1,000 rows\n") == [
        "Use uv, not pip",
        "At most 1,000 rows",
    ]


def test_any_column_can_be_named_and_the_others_are_accounted_for(tmp_path):
    reading = read(tmp_path / "t.csv", "Regel,Wer,Status,Type\nNever push to main,Kim,Accepted,git\n", column="regel")
    (claim,) = (each.claim for each in reading.entries)
    assert (claim.kind, claim.stakes, claim.tags, claim.claimed.promotion_state) == (
        "caution",
        "high",
        ("git",),
        "confirmed",
    )
    assert "Wer" in reading.notes[0].why


def test_a_packed_table_is_read_no_further_than_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "MAX_FILE_BYTES", 200_000)
    packed = zstandard.compress(b"content\n" + (b" " * 999 + b"\n") * 2_000)
    (skipped,) = read(tmp_path / "t.csv.zst", packed).skipped
    assert (skipped.where, "Unpacked" in skipped.why) == ("t.csv.zst", True)

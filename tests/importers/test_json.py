import json
import zipfile

import pytest
import zstandard

from muniment.app.importers import json_stream, native, sources
from muniment.models.errors import BadInput
from tests.support.importing import claims, contents, read, write

RECORDS = [{"content": "Đà Nẵng → ✅"}, {"content": "Second\u2028line"}]
TEXTS = ["Đà Nẵng → ✅", "Second⟦U+2028⟧line"]
LINES = "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in RECORDS)


@pytest.mark.parametrize(
    "saved",
    [
        LINES.encode(),
        f"```json\n// Ours\n{json.dumps(RECORDS, indent=2)}\n```\n".encode(),
        LINES.strip().encode("utf-8-sig"),
        LINES.replace("\n", "\r\n\r\n").encode("utf-16"),
        LINES.replace("\n", ",\r").encode(),
        LINES.replace("content", "Content").encode(),
        json.dumps(RECORDS).encode(),
        json.dumps(RECORDS, indent=2).encode("utf-16"),
        json.dumps({"records": RECORDS, "count": 2}, indent=2).encode(),
        json.dumps({"count": 2, "records": RECORDS}).encode(),
        "\n".join(json.dumps(each, indent=2) for each in RECORDS).encode(),
    ],
)
def test_records_read_the_same_however_they_were_saved(tmp_path, saved):
    assert contents(tmp_path / "records.json", saved) == TEXTS


def test_a_bad_line_is_named_and_spoils_no_other(tmp_path):
    lines = b'{"content":"a"}\n{"content":"b"}{"content":"c"}\n[1]\n{"content":"caf\xe9"}\n{"kind":"fact"}\n'
    lines += b'{"content":"d","kind":"gotcha"}\n{"content":"e"}\n{"content":"cut'
    reading = read(tmp_path / "r.jsonl", lines)
    assert [each.claim.content for each in reading.entries] == ["a", "b", "c", "e"]
    why = {each.where: each.why for each in reading.skipped}
    assert list(why) == ["r.jsonl:3 (record 1)", "r.jsonl:4", "r.jsonl:5", "r.jsonl:6", "r.jsonl:8"]
    assert "UTF-8" in why["r.jsonl:4"]
    assert "caution" in why["r.jsonl:6"]
    assert (tmp_path / "r.jsonl").read_bytes() == lines


@pytest.mark.parametrize("first", ["My notes", '{"content": "cut', "{"])
def test_a_bad_first_line_spoils_no_other(tmp_path, first):
    reading = read(tmp_path / "r.jsonl", f"{first}\n\n{LINES}")
    assert (len(reading.entries), [each.where for each in reading.skipped]) == (2, ["r.jsonl:1"])


def test_an_array_is_read_across_any_window_and_as_far_as_it_goes(tmp_path, monkeypatch):
    monkeypatch.setattr(json_stream, "_READ", 7)
    records = [{"content": f"Note {n} " + "é\\" * n, "must_keep": True, "short_form": None} for n in range(40)]
    text = json.dumps(records, indent=1)
    assert contents(tmp_path / "a.json", text) == [each["content"].strip() for each in records]
    cut = read(tmp_path / "a.json", text[:-30])
    assert (len(cut.entries), [each.where for each in cut.skipped]) == (39, ["a.json:197 (record 40)"])


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"valid_from": "01/02/2024"}, "more than one day"),
        ({"valid_from": "3 May 2026 10:00 CST"}, "time zone"),
        ({"valid_from": 2024}, "not a date"),
        ({"valid_time": "2024-01-01"}, "valid_time"),
        ({"valid_time": {"from": "2024-02-01", "to": "2024-01-01"}}, "before"),
        ({"edges": ["a"]}, "edges"),
        ({"content": "x" * 4001}, "4,000"),
        ({"content": {"a": 1}}, "content"),
    ],
)
def test_a_doubtful_value_is_refused_with_its_cause(tmp_path, fields, cause):
    (skipped,) = read(tmp_path / "r.jsonl", [{"content": "x", **fields}]).skipped
    assert cause in skipped.why


@pytest.mark.parametrize("written", ["2026-05-03", "3 May 2026", "03.05.2026", "2026/5/3", 1777766400, 1777766400000])
def test_a_date_may_be_spelled_in_any_unambiguous_way(tmp_path, written):
    assert claims(tmp_path / "r.jsonl", [{"content": "x", "validFrom": written}])[0].valid_from == 1777766400000


def test_input_past_a_limit_is_refused_by_name(tmp_path, monkeypatch):
    assert "nested" in read(tmp_path / "deep.json", '{"content":' + "[" * 100_000).skipped[0].why
    assert "nested" in read(tmp_path / "deep.md", "> " * 500 + "x").skipped[0].why
    assert "first 1,000" in read(tmp_path / "junk.jsonl", "junk\n" * 5_000).skipped[-1].why
    monkeypatch.setattr(native, "MAX_RECORDS", 3)
    many = read(tmp_path / "many.jsonl", RECORDS * 2)
    assert (len(many.entries), "3 records" in many.skipped[0].why) == (0, True)
    monkeypatch.setattr(json_stream, "MAX_VALUE_CHARACTERS", 100)
    long = read(tmp_path / "long.jsonl", [{"content": "a"}, {"content": "b" * 200}, {"content": "c"}])
    assert (len(long.entries), "limit" in long.skipped[0].why) == (2, True)
    monkeypatch.setattr(sources, "MAX_FILE_BYTES", 1_000)
    assert "limit" in read(tmp_path / "big.jsonl", " " * 1_001).skipped[0].why
    assert "Unpacked" in read(tmp_path / "big.jsonl.zst", zstandard.compress(b" " * 1_001)).skipped[0].why
    with zipfile.ZipFile(tmp_path / "big.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("conversations.json", " " * 1_001)
    with pytest.raises(BadInput, match="Unpacked"):
        read(tmp_path / "big.zip")


@pytest.mark.parametrize(
    ("name", "content", "why"),
    [
        ("empty.md", "\n", "empty"),
        ("none.json", "[]", "no records"),
        ("title.md", "# Notes\n", "no records"),
        ("photo.png", b"\x89PNG\r\n\x1a\n\0\0", "not recognised"),
        ("binary.md", b"\x89PNG\r\n\x1a\n\0\0", "not a text file"),
        ("cut.jsonl.zst", b"not zstd", "damaged"),
        ("table.csv", "a,b\nfact,2\n", "--column"),
    ],
)
def test_a_file_that_yields_nothing_says_why(tmp_path, name, content, why):
    reading = read(tmp_path / name, content)
    assert not reading.entries
    assert why in (*reading.skipped, *reading.notes)[0].why


def test_a_readme_or_a_strange_file_among_records_is_no_fault(tmp_path):
    for name, content in {"a.jsonl": RECORDS, "README.md": "Our records.", "package.json": '{"name": "x"}'}.items():
        write(tmp_path / "records" / name, content)
    reading = read(tmp_path / "records")
    assert (len(reading.entries), reading.skipped) == (2, [])
    assert {each.where for each in reading.notes} == {"README.md", "package.json"}


def test_an_archive_gives_what_its_folder_would(tmp_path):
    with zipfile.ZipFile(tmp_path / "shop.zip", "w") as archive:
        for name in ("shop/a.md", "shop/.cursor/b.md", "shop/node_modules/c/c.md", "shop/.venv/d.md"):
            archive.writestr(name, f"From {name}")
        archive.extractall(tmp_path)
    assert sorted(contents(tmp_path / "shop.zip")) == sorted(contents(tmp_path / "shop"))
    assert len(contents(tmp_path / "shop.zip")) == 2

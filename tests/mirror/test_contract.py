"""What every kind of mirror promises, against a folder, a bare git repository, a git host and an S3 server."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import pytest

from muniment.app.actions.review import dispositions, erase
from muniment.app.mirror.storage import connect
from tests.support.team import Team, meet


@pytest.fixture
def client(url, tmp_path):
    """Each call is another machine."""
    numbers = itertools.count()
    connect(url, tmp_path / "first").create()
    return lambda: connect(url, tmp_path / f"cache {next(numbers)}")


def test_a_new_mirror_is_empty(client):
    storage = client()
    assert storage.index("w/index") == {}
    assert storage.get(["w/index/a"]) == {}


def test_any_bytes_come_back_exactly_and_missing_names_are_left_out(client):
    files = {"w/1/a": bytes(range(256)) * 5000, "w/1/b": b"\r\n\n", "w/1/c": b""}
    client().put(files)
    assert client().get(["w/1/none", *files, "w/2/none"]) == files


def test_the_index_names_only_files_directly_in_the_folder(client):
    client().put({"w/index/a": b"1", "w/index/deeper/b": b"2", "w/indexed/c": b"3", "v/index/d": b"4"})
    assert client().index("w/index").keys() == {"w/index/a"}


def test_a_tag_changes_exactly_when_its_file_does(client):
    writer, reader = client(), client()
    writer.put({"w/index/a": b"one", "w/index/b": b"one"})
    before = reader.index("w/index")
    writer.put({"w/index/a": b"two"})
    after = reader.index("w/index")
    assert {name for name in after if after[name] != before[name]} == {"w/index/a"}
    assert reader.get(["w/index/a"]) == {"w/index/a": b"two"}


def test_writers_who_race_lose_nothing(client):
    def write(writer):
        storage = client()
        for number in range(3):
            storage.put({f"w/index/{writer}{number}": writer.encode()})

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(write, "abc"))
    assert len(client().index("w/index")) == 9


def test_creating_again_keeps_what_is_there(client):
    client().put({"w/index/a": b"kept"})
    client().create()
    assert client().get(["w/index/a"]) == {"w/index/a": b"kept"}


def test_a_team_shares_decides_and_erases_through_it(url, bench, tmp_path):
    with Team(bench, tmp_path, url) as team:
        dana, eli = team.dana, team.add("eli")
        kept, erased = dana.propose("Deploys go out on Tuesdays"), dana.propose("The door code is 4711")
        meet(dana, eli)
        dispositions.promote(eli.reviewer, [kept, erased])
        erase.erase(eli.reviewer, erased)
        meet(eli, dana)
        assert dana.in_force() == {"Deploys go out on Tuesdays"}
        assert b"4711" not in dana.bodies()
        assert dana.sync(recheck=None).received == 0

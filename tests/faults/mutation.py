"""Seeded changes to bytes and to JSON."""

import copy
import json

JUNK = (
    *(None, True, 0, -1, 2**31, 2**63, -(2**70), 1.5, 1e308, float("nan"), 253402300800000),
    *(
        "",
        " ",
        "\0",
        "\ud800",
        "\u202e",
        "é" * 300,
        "x" * 5000,
        "../..",
        "%s{0}",
        "' OR 1",
        "[",
        '{"a":',
        "#1",
        "#0",
        "²",
    ),
    *("0001-01-01", "9999-12-31T23:59:59-23:59", "2026-02-30", "1e999", "m-", "p-", "roster", "9" * 5000),
    *([], [[]], [None], [1, "a"], {}, {"": {}}, [{"type": None}], {"from": [], "to": {}}),
)
_SPLINTERS = (
    *(b"\0", b"\xff", b"\xef\xbb\xbf", b"\xff\xfe", b"\r", b"\n", b"\t", b'"', b"\\", b"\\ud800", b",", b";", b":"),
    *(
        b"{",
        b"}",
        b"[",
        b"]",
        b"[[",
        b"---\n",
        b"```",
        b"# ",
        b"> ",
        b"- ",
        b"|",
        b"*a",
        b"&a ",
        b"!!set ",
        b"<!--",
        b"@",
    ),
)


def of_bytes(data, random):
    data = bytearray(data)
    for _ in range(random.choice((1, 1, 2, 5))):
        at = random.randrange(len(data) + 1)
        end = at + random.choice((1, 1, 4, 40))
        data[at:end] = random.choice(
            (
                b"",
                random.randbytes(1),
                random.choice(_SPLINTERS),
                random.choice(_SPLINTERS) * random.choice((2, 60, 2000)),
                data[at:end] * random.choice((2, 100)),
            )
        )
    return bytes(data[: random.randrange(len(data) + 1)] if random.random() < 0.1 else data)


def of_json(value, random):
    """Junk takes the place of a value, or a value goes. None moves, so memory text stays in the fields for it."""
    holder = [copy.deepcopy(value)]
    for _ in range(random.choice((1, 1, 2, 3))):
        parent, key = random.choice(list(_places(holder)))
        if parent is not holder and random.random() < 0.2:
            del parent[key]
        else:
            parent[key] = copy.deepcopy(random.choice(JUNK))
    return holder[0]


def of_either(value, random):
    return of_bytes(as_bytes(value), random) if random.random() < 0.3 else as_bytes(of_json(value, random))


def as_bytes(value):
    return json.dumps(value).encode()


def _places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _places(value[key])

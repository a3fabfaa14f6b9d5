"""The parsers under fuzzing, each reached as a door reaches it. `case` returns whatever complaints it did not raise."""

import contextlib
import io
import json
import sys
import zipfile

import zstandard

from muniment.app.actions.intake.returns import submit_return
from muniment.app.actions.packets.verify import replay, trust_root, verify
from muniment.app.actions.review.reviewer import unlock
from muniment.app.actions.team.mirroring.arrivals import TooEarly, checked, take
from muniment.app.agents.resident.hook_client import run_hook
from muniment.app.ledger import age, events
from muniment.app.ledger.encoding import digest, from_base64, to_base64
from muniment.app.mirror import files
from muniment.app.packets.chat import read_return
from muniment.app.packets.envelope import pre_authentication_encoding
from muniment.app.store.safety import archive
from muniment.models.ledger.events import Exhibit
from muniment.models.mirror import Segment
from muniment.models.packets.packet import PAYLOAD_TYPE
from tests.faults import mutation, samples
from tests.faults.processes import PASSPHRASE


class Target:
    def __init__(self, muniment, workspace, folder, random):
        self.muniment, self.workspace, self.folder, self.random = muniment, workspace, folder, random
        self.given = b""
        """The latest input, for the report of a failure."""


class Importers(Target):
    def case(self):
        random = self.random
        name = random.choice([*samples.JSON_FILES, *samples.TEXT_FILES])
        self.given = data = self._mutated(name)
        packing = random.random()
        if packing < 0.05:
            with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as zipped:
                zipped.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
            name, data = "export.zip", mutation.of_bytes(packed.getvalue(), random)
        elif packing < 0.08:
            name, data = name + ".zst", mutation.of_bytes(zstandard.compress(data), random)
        (self.folder / name).write_bytes(data)
        adopting = ("--adopt", *self.muniment.unlock) if random.random() < 0.5 else ()
        status, out, err = self.muniment.captured("import", self.folder / name, *adopting)
        return status and f"{err} {out and json.loads(out)['skipped']}"

    def _mutated(self, name):
        if name in samples.TEXT_FILES:
            return mutation.of_bytes(samples.TEXT_FILES[name].encode(), self.random)
        value = samples.JSON_FILES[name]
        if name.endswith(".json"):
            return mutation.of_either(value, self.random)
        chosen = self.random.choice(value)
        lines = (mutation.of_either(each, self.random) if each is chosen else mutation.as_bytes(each) for each in value)
        return b"\n".join(lines)


class Returns(Target):
    def case(self):
        packet = json.loads(from_base64(json.loads((self.folder / "packet").read_bytes())["payload"]))
        self.given = mutation.of_either(samples.a_return(packet["id"], packet["items"][0]["id"]), self.random)
        submit_return(self.workspace, read_return(self.given))


class Envelopes(Target):
    """Half are signed again by a real device, so that the checks behind the signature are reached."""

    def case(self):
        envelope = json.loads((self.folder / "packet").read_bytes())
        sound = from_base64(envelope["payload"])
        if resigned := self.random.random() < 0.5:
            payload = mutation.of_either(json.loads(sound), self.random)
            signature = self.workspace.device.sign(pre_authentication_encoding(PAYLOAD_TYPE, payload))
            envelope |= {"payload": to_base64(payload), "signatures": [{"sig": to_base64(signature)}]}
        self.given = mutation.as_bytes(envelope) if resigned else mutation.of_either(envelope, self.random)
        verdict = verify(self.given, trust_root(self.workspace), None, self.workspace).verdict
        if verdict.authentic and not resigned:
            assert from_base64(json.loads(self.given)["payload"]) == sound
        causes = replay(self.workspace, self.given).causes
        return not verdict.authentic and " ".join((*verdict.notes, *causes))


class Segments(Target):
    """Damaged files, malformed contents under the right key, and malformed events under a member's real signature."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.secret = age.new_secret()
        self.signers = {each.key: each for each in (self.workspace.device, unlock(self.workspace, PASSPHRASE).signer)}
        with self.workspace.reading() as view:
            self.events = list(view.ledger.events(receipts=True))

    def case(self):
        depth = self.random.random()
        segment = Segment(name="segment", events=(self._signed_nonsense(),))
        text = mutation.of_either(segment.as_json(), self.random) if depth < 0.2 else segment.model_dump_json().encode()
        sealed = age.encrypt(zstandard.compress(text), [age.recipient_of(self.secret)])
        sealed = mutation.of_bytes(sealed, self.random) if 0.2 <= depth < 0.3 else sealed
        file = f"muniment/1 {len(sealed)} {digest(b'segment', sealed)}\n".encode() + sealed
        file = mutation.of_bytes(file, self.random) if 0.3 <= depth < 0.4 else file
        self.given = text
        try:
            arrived = checked(files.unpack(Segment, "segment", file, [age.identity_of(self.secret)]), self.workspace.id)
            with self.workspace.writing() as change:
                take(change, "segment", arrived)
        except (TooEarly, age.NotForUs):
            return "It waits."
        return None

    def _signed_nonsense(self):
        random = self.random
        event = random.choice(self.events)
        header = json.loads(event.signed) | {
            "chain": f"{event.lane}-{random.randbytes(6).hex()}",
            "seq": 1,
            "prev": None,
        }
        body, part = event.body, random.choice(("body", "facts", "facts", "subjects", "header"))
        if event.type.startswith("memory.proposed"):
            header["subjects"][0] = f"m-{random.randbytes(5).hex()}"
        if part == "body" and body:
            body = body._replace(data=mutation.as_bytes(mutation.of_json(json.loads(body.data), random)))
            header["body"] = digest(*body)
        elif part in header:
            header[part] = mutation.of_json(header[part], random)
        else:
            header = mutation.of_json(header, random)
        signed = mutation.as_bytes(header)
        signature = self.signers[event.header.actor].sign(events._DOMAIN + signed)
        shown = Exhibit(header=signed.decode(), signature=to_base64(signature))
        return shown.but(salt=to_base64(body.salt), body=body.data.decode()) if body else shown


class Hook(Target):
    def case(self):
        self.given = mutation.of_either(self.random.choice(samples.HOOK_PAYLOADS), self.random)
        sys.stdin = io.StringIO(self.given.decode(errors="replace"))
        with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.redirect_stderr(io.StringIO()) as err:
            run_hook([])
        assert isinstance(json.loads(out.getvalue()), dict)
        return err.getvalue()


class Backups(Target):
    """Most of a backup is under a checksum, so the changes go to its two ends, where the zip's own structure is."""

    def case(self):
        data, path = (self.folder / "backup").read_bytes(), self.folder / "mutated"
        head, middle, tail = data[:200], data[200:-200], data[-200:]
        ends = [head, tail]
        which = self.random.randrange(2)
        changed = bytearray(ends[which])
        changed[self.random.randrange(200)] = self.random.randrange(256)
        ends[which] = changed if self.random.random() < 0.7 else mutation.of_bytes(ends[which], self.random)
        path.write_bytes(ends[0] + middle + ends[1])
        archive.label_of(path)
        archive.unpack(path, self.folder / "unpacked")

"""A bucket is reached with what ~/.aws/config says. Every server here is a stand-in on loopback."""

import hashlib
import ipaddress
import json
import os
import ssl
import sys
import threading
import time
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from muniment.app.mirror import objects
from muniment.app.mirror.objects import Bucket
from muniment.models.errors import Unavailable

LOOPBACK = "127.0.0.1"
KEYS = "aws_access_key_id = invented\naws_secret_access_key = also-invented\n"


class StandIn(BaseHTTPRequestHandler):
    """It takes its time over a transfer, and never falls silent for long while it answers."""

    def do_GET(self):
        if self.path.startswith("/federation/credentials"):
            role = {"accessKeyId": "from-sso", "secretAccessKey": "s", "sessionToken": "t", "expiration": 4 * 10**12}
            self.answer(len(reply := json.dumps({"roleCredentials": role}).encode()))
            self.wfile.write(reply)
            return
        self.server.authorisations.append(self.headers["Authorization"])
        self.answer(6)
        for _ in range(6):
            self.wfile.write(b"x")
            time.sleep(self.server.pause)

    def do_PUT(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        time.sleep(6 * self.server.pause)
        self.answer(0)

    def answer(self, length):
        self.send_response(200)
        for header in (("Content-Length", length), ("ETag", '"1"'), ("Last-Modified", self.date_time_string())):
            self.send_header(*header)
        self.end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def serving(pem=None, pause=0):
    with ThreadingHTTPServer((LOOPBACK, 0), StandIn) as server:
        if pem:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(pem)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        server.authorisations, server.pause = [], pause
        server.endpoint = f"{'https' if pem else 'http'}://{LOOPBACK}:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.fixture(autouse=True)
def config(monkeypatch):
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    for name, value in {"AWS_EC2_METADATA_DISABLED": "true", "NO_PROXY": LOOPBACK, "no_proxy": LOOPBACK}.items():
        monkeypatch.setenv(name, value)
    (Path.home() / ".aws").mkdir()
    return Path.home() / ".aws" / "config"


def test_a_profile_gives_the_endpoint_the_region_and_a_helper_that_runs_once(config, tmp_path, monkeypatch):
    keys = json.dumps({"Version": 1, "AccessKeyId": "from-helper", "SecretAccessKey": "invented"})
    helper = tmp_path / "helper.py"
    helper.write_text(f"open({str(tmp_path / 'runs')!r}, 'a').write('.')\nprint({keys!r})")
    monkeypatch.setenv("AWS_PROFILE", "work")
    with serving() as server:
        settings = (
            f"region = eu-north-1\nendpoint_url = {server.endpoint}\ncredential_process = {sys.executable} {helper}"
        )
        config.write_text(f"[profile work]\n{settings}\n")
        assert [Bucket("s3://mirrors").get(["a"]) for _ in range(2)] == [{"a": b"xxxxxx"}] * 2
    assert "Credential=from-helper/" in server.authorisations[0]
    assert "/eu-north-1/s3/" in server.authorisations[0]
    assert (tmp_path / "runs").read_text() == "."


def test_an_sso_login_is_used_and_its_absence_is_named(config, monkeypatch):
    logins = config.with_name("logins")
    monkeypatch.setattr("botocore.credentials.SSOProvider._SSO_TOKEN_CACHE_DIR", str(logins))
    with serving() as server:
        bucket = f"s3://mirrors?endpoint={server.endpoint}"
        with pytest.raises(Unavailable, match="no S3 credentials"):
            Bucket(bucket).get(["a"])
        monkeypatch.setenv("AWS_ENDPOINT_URL", server.endpoint)  # The login service is the stand-in too.
        sso = f"sso_start_url = {server.endpoint}\nsso_region = eu-north-1\nsso_account_id = 1\nsso_role_name = reader"
        config.write_text(f"[default]\nendpoint_url = {server.endpoint}\n{sso}\n")
        with pytest.raises(Unavailable, match=r"SSO Token.*aws sso login"):
            Bucket(bucket).get(["a"])
        logins.mkdir(exist_ok=True)
        login = {"accessToken": "invented", "expiresAt": "2100-01-01T00:00:00Z"}
        (logins / f"{hashlib.sha1(server.endpoint.encode()).hexdigest()}.json").write_text(json.dumps(login))
        assert Bucket(bucket).get(["a"]) == {"a": b"xxxxxx"}
    assert [each.split("=")[1].split("/")[0] for each in server.authorisations] == ["from-sso"]


def test_an_unknown_certificate_is_named_and_a_bundle_makes_it_known(config, tmp_path, monkeypatch):
    key, name, now = (
        ec.generate_private_key(ec.SECP256R1()),
        x509.Name.from_rfc4514_string("CN=test"),
        datetime.now(UTC),
    )
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(days=1), now + timedelta(days=1))
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address(LOOPBACK))]), critical=False)
        .sign(key, hashes.SHA256())
        .public_bytes(serialization.Encoding.PEM)
    )
    secret = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    (tmp_path / "server.pem").write_bytes(secret + certificate)
    (tmp_path / "bundle.pem").write_bytes(certificate)
    config.write_text(f"[default]\n{KEYS}")
    with serving(tmp_path / "server.pem") as server:
        with pytest.raises(Unavailable, match=r"TLS certificate.*AWS_CA_BUNDLE"):
            Bucket(f"s3://mirrors?endpoint={server.endpoint}").get(["a"])
        monkeypatch.setenv("AWS_CA_BUNDLE", str(tmp_path / "bundle.pem"))
        assert Bucket(f"s3://mirrors?endpoint={server.endpoint}").get(["a"]) == {"a": b"xxxxxx"}


def test_a_transfer_may_take_longer_than_the_longest_silence(config, monkeypatch):
    config.write_text(f"[default]\n{KEYS}")
    monkeypatch.setattr(objects, "_SILENCE", timedelta(seconds=1.5))
    with serving(pause=0.4) as server:
        bucket = Bucket(f"s3://mirrors?endpoint={server.endpoint}")
        bucket.put({"a": bytes(200_000)})
        assert bucket.get(["a"]) == {"a": b"xxxxxx"}
    assert len(server.authorisations) == 1

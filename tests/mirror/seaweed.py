"""A real S3 server on loopback: SeaweedFS from conda-forge."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest import mock

from filelock import FileLock

from muniment.app.mirror.objects import Bucket
from muniment.models.errors import Unavailable

INSTALLED = Path(sys.prefix) / "seaweedfs"  # Beside the packages, so it outlives each test's HOME.
LOOPBACK = "127.0.0.1"
CREDENTIALS = {"AWS_ACCESS_KEY_ID": "invented", "AWS_SECRET_ACCESS_KEY": "also-invented"}


class NotInstallable(Exception):
    pass


def weed_program():
    program = INSTALLED / "bin" / "weed"
    with FileLock(f"{INSTALLED}.lock"):
        if not program.exists():
            if not shutil.which("micromamba"):
                raise NotInstallable("SeaweedFS cannot be installed: micromamba is not on PATH")
            command = ["micromamba", "create", "-y", "-q", "-p", INSTALLED, "-c", "conda-forge", "seaweedfs"]
            done = subprocess.run(command, capture_output=True, text=True)
            if not program.exists():
                raise NotInstallable(f"SeaweedFS cannot be installed from conda-forge: {done.stderr[-300:]}")
    return program


def aimed_at(endpoint):
    """An environment in which the S3 client has our credentials and our endpoint, and so looks for no others."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("AWS_")}
    ours = {**CREDENTIALS, "AWS_ENDPOINT_URL": endpoint, "NO_PROXY": LOOPBACK, "no_proxy": LOOPBACK}
    return mock.patch.dict(os.environ, kept | ours, clear=True)


@contextmanager
def serving(folder):
    """Yields the endpoint of a server that has the bucket `mirrors`."""
    key, secret = CREDENTIALS.values()
    user = {"name": "tests", "credentials": [{"accessKey": key, "secretKey": secret}], "actions": ["Admin"]}
    (folder / "s3.json").write_text(json.dumps({"identities": [user]}))
    names = [f"{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")]
    with ExitStack() as held:
        ports = {name: held.enter_context(socket.create_server((LOOPBACK, 0))).getsockname()[1] for name in names}
    flags = {
        **ports,
        **dict.fromkeys(("ip", "ip.bind", "s3.ip.bind"), LOOPBACK),
        "dir": folder,
        "master.telemetry": "false",
        "master.peers": "none",
        "master.volumeSizeLimitMB": 64,
        "volume.max": 20,
        "volume.minFreeSpace": "10MiB",
        "s3": "true",
        "s3.config": folder / "s3.json",
        "s3.port.iceberg": 0,
    }
    command = [weed_program(), "server", *(f"-{name}={value}" for name, value in flags.items())]
    endpoint = f"http://{LOOPBACK}:{ports['s3.port']}"
    with (folder / "log").open("w") as log:
        server = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log, env={"HOME": str(folder)})
    try:
        deadline = time.monotonic() + 120
        while not _writable(endpoint):
            assert server.poll() is None, (folder / "log").read_text()[-2000:]
            assert time.monotonic() < deadline, (folder / "log").read_text()[-2000:]
            time.sleep(0.2)
        yield endpoint
    finally:
        server.kill()
        server.wait()


def _writable(endpoint):
    """SeaweedFS makes a bucket when an administrator first writes to it."""
    try:
        with aimed_at(endpoint):
            Bucket("s3://mirrors").put({"ready": b"yes"})
    except Unavailable:
        return False
    return True

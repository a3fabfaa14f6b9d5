import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from muniment.app.language.endpoint import Endpoint
from muniment.models.errors import BadInput, Unavailable
from tests.support.importing import read


class Mock(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers["Authorization"], request))
        status, body = self.server.refuses(request) or (self.server.status, self.server.body)
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Retry-After-Ms", "1")
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Mock) as server:
        server.requests, server.status, server.url = [], 200, f"http://127.0.0.1:{server.server_port}"
        server.refuses = lambda request: None
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def answering(text):
    return json.dumps({"choices": [{"message": {"content": text}}]}).encode()


@pytest.mark.parametrize("path", ["", "/v1", "/v1/", "/v1/chat/completions"])
def test_a_completion_is_asked_for_at_the_usual_path(server, path, monkeypatch):
    monkeypatch.setenv("MUNIMENT_ENDPOINT_KEY", "invented")
    server.body = answering("Đà Nẵng")
    assert Endpoint(server.url + path, "small").complete("Be brief.", "Where?") == "Đà Nẵng"
    ((asked, authorization, request),) = server.requests
    assert (asked, authorization, request["model"]) == ("/v1/chat/completions", "Bearer invented", "small")


@pytest.mark.parametrize(
    ("status", "body", "why"),
    [(401, b"", "key"), (400, b"", "context"), (307, b"", "307"), (200, b"<p>", "completion")],
)
def test_a_failure_is_explained_and_no_redirect_is_followed(server, status, body, why):
    server.status, server.body = status, body
    with pytest.raises(Unavailable, match=why):
        Endpoint(server.url).complete("", "")
    assert len(server.requests) == 1


def test_a_server_that_is_too_slow_is_not_called_unreachable():
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(Unavailable, match="gave no answer"):
        Endpoint(f"http://127.0.0.1:{silent.getsockname()[1]}", timeout=0.05).complete("", "")


def test_an_address_must_be_a_web_address():
    with pytest.raises(BadInput):
        Endpoint("my model")


def test_a_model_sees_no_credential_and_cannot_invent_a_candidate(server, tmp_path):
    offered = [
        {"content": "Deploys wait for Monday.", "kind": "decision", "quote": "hold deploys until  Monday"},
        {"content": "Deploy on Fridays.", "kind": "decision", "quote": "deploy on Fridays"},
    ]
    server.body = answering(f"```json\n{json.dumps({'candidates': offered})}\n```")
    said = "Honestly, hold deploys until Monday. It is at postgres://kim:invented-pw1@db/shop"
    transcript = [{"type": "user", "sessionId": "s", "message": {"content": said}}]
    reading = read(tmp_path / "s.jsonl", transcript, endpoint=server.url)
    (entry,) = reading.entries
    assert (entry.claim.content, entry.claim.evidence, entry.derived) == (
        "Deploys wait for Monday.",
        "hold deploys until Monday",
        True,
    )
    assert "discarded" in reading.notes[0].why
    assert "invented-pw1" not in json.dumps(server.requests)


def test_a_setting_that_the_server_refuses_is_left_out_from_then_on(server):
    def refuses(request):
        named = next((each for each in ("response_format", "temperature", "max_tokens") if each in request), None)
        return named and (400, json.dumps({"error": {"message": f"Unsupported: '{named}'"}}).encode())

    server.refuses, server.body = refuses, answering("Yes")
    endpoint = Endpoint(server.url)
    assert [endpoint.complete("", "", as_json=True, max_tokens=9) for _ in range(2)] == ["Yes", "Yes"]
    assert len(server.requests) == 5


def test_a_busy_server_is_asked_again_with_its_query_and_without_another_services_key(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "invented")
    server.refuses, server.body = lambda _: len(server.requests) == 1 and (429, b"{}"), answering("Yes")
    assert Endpoint(f"{server.url}/deployments/a/chat/completions?api-version=1").complete("", "") == "Yes"
    assert [each[:2] for each in server.requests] == [("/deployments/a/chat/completions?api-version=1", None)] * 2

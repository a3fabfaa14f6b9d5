"""A stand-in for a model behind the APIs of Anthropic, OpenAI and Google. It makes some tool calls in turn."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class VendorModel(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.calls = []
        """It makes these next. Each is a tool's name and its arguments."""
        self.requests = []
        """These are the requests of the conversation itself, as text."""

    def next_call(self, request):
        """A request that offers no tools is the client's own errand, such as naming the session."""
        if not request.get("tools"):
            return None
        self.requests.append(json.dumps(request, ensure_ascii=False))
        return (f"call_{len(self.requests)}", *self.calls.pop(0)) if self.calls else None


def _anthropic(call):
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
    if call:
        block = {"type": "tool_use", "id": call[0], "name": call[1], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call[2])}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{call and call[0]}", "role": "assistant", "model": "stand-in", "content": [], "usage": usage}
    return [
        {"type": "message_start", "message": {"type": "message", **message}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage},
        {"type": "message_stop"},
    ]


def _openai(call):
    item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]}
    if call:
        item = {"type": "function_call", "call_id": call[0], "name": call[1], "arguments": json.dumps(call[2])}
    return [
        {"type": "response.created", "response": {"id": "response"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "response"}},
    ]


def _google(call):
    part = {"functionCall": {"name": call[1], "args": call[2]}} if call else {"text": "Done."}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        route = self.path.partition("?")[0]
        vendor = _anthropic if route.endswith("/messages") else _openai if route.endswith("/responses") else _google
        streamed = vendor is not _google or "stream" in route
        events = vendor(self.server.next_call(request) if streamed else None)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if streamed else "application/json")
        self.end_headers()
        for event in events:
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write((f"{name}data: {json.dumps(event)}\n\n" if streamed else json.dumps(event)).encode())

    def log_message(self, *_):
        pass


@contextmanager
def vendor_model():
    with VendorModel() as model:
        threading.Thread(target=model.serve_forever, daemon=True).start()
        try:
            yield model
        finally:
            model.shutdown()

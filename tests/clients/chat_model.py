"""A stand-in for a model behind the OpenAI chat-completions API. It calls some tools in turn, and then stops."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class ChatModel(ThreadingHTTPServer):
    def __init__(self, calls):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests = []
        self._calls = calls

    def next_message(self, request):
        """Clients put their own prefix before a server's tool, so a tool is known by the end of its name."""
        self.requests.append(request)
        offered = [tool["function"]["name"] for tool in request.get("tools", ())]
        done = sum(message["role"] == "tool" for message in request["messages"])
        for ending, arguments in self._calls[done : done + 1]:
            for name in (name for name in offered if name.endswith(ending)):
                call = {"name": name, "arguments": json.dumps(arguments)}
                return {"tool_calls": [{"index": 0, "id": f"call_{done}", "type": "function", "function": call}]}
        return {"content": "Done."}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        message = {"role": "assistant", **self.server.next_message(request)}
        ending = {"finish_reason": "tool_calls" if "tool_calls" in message else "stop"}
        usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}

        def reply(**choice):
            return json.dumps(
                {"id": "1", "created": 1, "model": "stand-in", "usage": usage, "choices": [{"index": 0, **choice}]}
            )

        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if request.get("stream") else "application/json")
        self.end_headers()
        if request.get("stream"):
            events = reply(delta=message), reply(delta={}, **ending), "[DONE]"
            self.wfile.write("".join(f"data: {event}\n\n" for event in events).encode())
        else:
            self.wfile.write(reply(message=message, **ending).encode())

    def log_message(self, *_):
        pass


@contextmanager
def chat_model(*calls):
    """Serve on loopback. Each call is the end of a tool's name, and its arguments."""
    with ChatModel(calls) as model:
        threading.Thread(target=model.serve_forever, daemon=True).start()
        try:
            yield model
        finally:
            model.shutdown()

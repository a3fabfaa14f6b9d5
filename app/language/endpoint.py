"""A language model behind an OpenAI-compatible endpoint that the user names, such as llama.cpp's or Ollama's."""

import http.client
import os
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

import orjson

from muniment.models.errors import BadInput, Unavailable

KEY_VARIABLE = "MUNIMENT_ENDPOINT_KEY"

_LONGEST_REPLY = 4_000_000
_REMEDIES = {
    **dict.fromkeys((400, 413), "Check the model's name, and that its context is long enough for the text."),
    **dict.fromkeys((401, 403), f"Put its key in {KEY_VARIABLE}."),
}
"""By status. The server's own words are never shown, since they may quote the text."""


@dataclass(frozen=True)
class Endpoint:
    """Text goes to this address alone: no proxy is used and no redirect is followed."""

    url: str
    """Such as `http://localhost:11434/v1`."""
    model: str = ""
    key: str | None = field(default_factory=lambda: os.environ.get(KEY_VARIABLE), repr=False)
    timeout: float = 300

    def __post_init__(self) -> None:
        try:
            parts = urlsplit(self.url)
            usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and not parts.username
        except ValueError:
            usable = False
        if not usable:
            raise BadInput("That is not an endpoint's address.", "Write it like http://localhost:11434/v1.")

    def complete(self, system: str, user: str, *, as_json: bool = False, max_tokens: int | None = None) -> str:
        """The model's answer, as repeatable as the server can make it."""
        messages = [{"role": "system", "content": system}, {"role": "user", "content": user}]
        request: dict[str, Any] = {"model": self.model or "default", "messages": messages, "temperature": 0, "seed": 0}
        request |= {"response_format": {"type": "json_object"}} if as_json else {}
        request |= {"max_tokens": max_tokens} if max_tokens else {}
        try:
            return str(orjson.loads(self._post(request))["choices"][0]["message"]["content"] or "")
        except (orjson.JSONDecodeError, LookupError, TypeError):
            raise Unavailable(f"{self.url} did not answer with a chat completion.", "Check the address.") from None

    def _post(self, request: dict[str, Any]) -> bytes:
        parts = urlsplit(self.url)
        path = (parts.path.rstrip("/").removesuffix("/chat/completions") or "/v1") + "/chat/completions"
        headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {self.key}"} if self.key else {})
        connect = http.client.HTTPSConnection if parts.scheme == "https" else http.client.HTTPConnection
        try:
            with closing(connect(parts.netloc, timeout=self.timeout)) as connection:
                connection.request("POST", path, orjson.dumps(request), headers)
                response = connection.getresponse()
                status, body = response.status, response.read(_LONGEST_REPLY)
        except TimeoutError:
            raise Unavailable(
                f"{self.url} gave no answer in {self.timeout:g} seconds.", "Check the server, or use a faster model."
            ) from None
        except (OSError, ValueError, http.client.HTTPException) as error:
            why = getattr(error, "strerror", None) or type(error).__name__
            raise Unavailable(
                f"{self.url} could not be reached: {why}.", "Start the server, or check the address."
            ) from None
        if status != http.client.OK:
            remedy = _REMEDIES.get(status, "Check the address and the model's name.")
            raise Unavailable(f"{self.url} answered with status {status}.", remedy)
        return body

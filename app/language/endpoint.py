"""This module asks a model at an OpenAI-compatible endpoint that the user names, such as llama.cpp's or Ollama's."""

import os
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl, urlsplit

from muniment.models.errors import BadInput, Unavailable

if TYPE_CHECKING:
    import openai

KEY_VARIABLE = "MUNIMENT_ENDPOINT_KEY"

_RETRIES = 2
_REMEDIES = {
    **dict.fromkeys((400, 413, 422), "Check the model's name, and that its context is long enough for the text."),
    **dict.fromkeys((401, 403), f"Put its key in {KEY_VARIABLE}."),
    429: "It is limiting requests. Check your quota, or try again later.",
    **dict.fromkeys((500, 502, 503, 504), "The server has a fault or is busy. Try again later."),
}
"""These go by status. The server's own words are never shown, since they may quote the text."""


@dataclass(frozen=True)
class Endpoint:
    """Text goes to this address alone: no proxy is used and no redirect is followed."""

    url: str
    """An example is `http://localhost:11434/v1`."""
    model: str = ""
    key: str | None = field(default_factory=lambda: os.environ.get(KEY_VARIABLE), repr=False)
    timeout: float = 300
    _refused: set[str] = field(default_factory=set, init=False, repr=False, compare=False)
    """This server has turned down these optional settings, so they are not sent again."""

    def __post_init__(self) -> None:
        try:
            parts = urlsplit(self.url)
            usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and not parts.username
        except ValueError:
            usable = False
        if not usable:
            raise BadInput("That is not an endpoint's address.", "Write it like http://localhost:11434/v1.")

    def complete(self, system: str, user: str, *, as_json: bool = False, max_tokens: int | None = None) -> str:
        """Return the model's answer, as repeatable as the server can make it."""
        import openai  # It takes about a second to load, so only those who name an endpoint wait for it.

        wanted: dict[str, Any] = {"temperature": 0, "seed": 0}
        wanted |= {"response_format": {"type": "json_object"}} if as_json else {}
        wanted |= {"max_tokens": max_tokens} if max_tokens else {}
        try:
            return self._ask(system, user, wanted)
        except openai.APITimeoutError:
            cause, remedy = f"gave no answer in {self.timeout:g} seconds", "Check the server, or use a faster model."
        except openai.APIConnectionError as error:
            cause, remedy = f"could not be reached: {error.__cause__}", "Start the server, or check the address."
        except openai.APIStatusError as error:
            cause = f"answered with status {error.status_code}"
            remedy = _REMEDIES.get(error.status_code, "Check the address and the model's name.")
        except (AttributeError, LookupError, TypeError, ValueError):
            cause, remedy = "did not answer with a chat completion", "Check the address."
        raise Unavailable(f"{self.url.partition('?')[0]} {cause}.", remedy)

    def _ask(self, system: str, user: str, wanted: dict[str, Any]) -> str:
        """Servers differ in which settings they take. One that a refusal names is left out, and we ask again.

        A model that refuses `max_tokens` reasons before it answers, and so small a limit would leave it no answer.
        """
        import openai

        settings = {name: value for name, value in wanted.items() if name not in self._refused}
        try:
            completion = self._client.chat.completions.create(
                model=self.model or "default",
                messages=[{"role": "system", "content": system}, {"role": "user", "content": user}],
                extra_headers={} if self.key else {"Authorization": openai.omit},
                **settings,
            )
        except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
            complaint = str(error.body).replace("json_object", "response_format")
            if not (named := {name for name in settings if name in complaint}):
                raise
            self._refused.update(named)
            return self._ask(system, user, wanted)
        return str(completion.choices[0].message.content or "")

    @cached_property
    def _client(self) -> "openai.OpenAI":
        """The library's own variables are for OpenAI's servers, so their key and account ids are never sent."""
        import openai

        parts = urlsplit(self.url)
        path = parts.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
        return openai.OpenAI(
            base_url=f"{parts.scheme}://{parts.netloc}{path}",
            api_key=self.key or "none",
            default_query=dict(parse_qsl(parts.query, keep_blank_values=True)),
            default_headers=dict.fromkeys(("OpenAI-Organization", "OpenAI-Project"), openai.omit),  # type: ignore[arg-type]
            timeout=self.timeout,
            max_retries=_RETRIES,
            http_client=openai.DefaultHttpxClient(trust_env=False, follow_redirects=False),
        )

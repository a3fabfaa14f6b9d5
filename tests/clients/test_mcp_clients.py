"""Real clients without hooks, each connected by `muniment connect` and run against a stand-in model.

A client that is not on PATH is skipped. `npm install opencode-ai @github/copilot cline` provides all three.
"""

import json
import os
import shutil
import subprocess

import pytest

from tests.clients.chat_model import chat_model

PROMPT = "Add a refund endpoint."


def opencode(url):
    provider = {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": url}, "models": {"model": {}}}
    settings = {"provider": {"stand-in": provider}, "enabled_providers": ["stand-in"], "share": "disabled"}
    switches = ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")
    environment = {f"OPENCODE_DISABLE_{switch}": "1" for switch in switches} | {"npm_config_offline": "true"}
    return [["run", "--model", "stand-in/model", PROMPT]], environment | {
        "OPENCODE_CONFIG_CONTENT": json.dumps(settings)
    }


def copilot(url):
    environment = {"COPILOT_PROVIDER_BASE_URL": url, "COPILOT_MODEL": "stand-in", "COPILOT_OFFLINE": "true"}
    return [["--no-auto-update", "--allow-tool", "muniment", "--prompt", PROMPT]], environment


def cline(url):
    sign_in = ["auth", "--provider", "openai-compatible", "--apikey", "none", "--modelid", "stand-in", "--baseurl", url]
    environment = {"CLINE_NO_AUTO_UPDATE": "1", "CLINE_TELEMETRY_DISABLED": "1", "CLINE_SESSION_BACKEND_MODE": "local"}
    return [sign_in, ["--act", "--auto-approve", "true", PROMPT]], environment


@pytest.mark.parametrize("client", [opencode, copilot, cline])
def test_a_connected_client_gets_its_project_s_packet_and_its_proposal_reaches_the_inbox(cli, tmp_path, client):
    name = client.__name__
    if not (program := shutil.which(name)):
        pytest.skip(f"{name} is not on PATH")
    subprocess.run(["git", "init", "--quiet", repository := tmp_path / "shop"], check=True)
    cli("promote", cli.json("propose", "Refunds need a reason code.", "--scope", "shop")["id"], *cli.unlock)
    cli("connect", name, "--no-check")
    calls = ("get_packet", {"purpose": PROMPT}), ("propose", {"content": "Refunds are capped at 500 euros."})
    with chat_model(*calls) as model:
        commands, environment = client(model.url)
        environment |= {name: os.environ[name] for name in ("HOME", "PATH", "MUNIMENT_SERVICE")} | {"DO_NOT_TRACK": "1"}
        for arguments in commands:
            subprocess.run([program, *arguments], cwd=repository, env=environment, input=b"", timeout=200, check=True)
    cli("service", "stop")
    assert "Refunds need a reason code." in json.dumps(model.requests)
    waiting = [(each["content"], each["scope"], each["provenance"]["author"]) for each in cli.json("inbox")]
    assert waiting == [("Refunds are capped at 500 euros.", "shop", f"agent:{name}")]

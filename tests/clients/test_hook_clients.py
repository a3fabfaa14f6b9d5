"""Real clients with hooks, each connected by `muniment connect` and run against a stand-in model on loopback.

They run only where MUNIMENT_CLIENTS names a folder that holds the programs `claude`, `codex` and `gemini`. The npm
packages `@anthropic-ai/claude-code`, `@openai/codex` and `@google/gemini-cli` provide them.
"""

import json
import os
import subprocess
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.clients.vendor_models import vendor_model
from tests.support.importing import write

PROGRAMS = os.environ.get("MUNIMENT_CLIENTS")
pytestmark = [pytest.mark.skipif(not PROGRAMS, reason="MUNIMENT_CLIENTS is not set"), pytest.mark.timeout(600)]


class Setup(NamedTuple):
    first: list[str]
    again: list[str]
    """This goes on with the same session."""
    environment: dict[str, str]
    read: tuple[str, dict]
    shell: tuple[str, str]
    """It names the shell tool, and the argument that holds its command."""


def claude(url, file):
    first = ["--allowedTools=Bash,Read", "-p"]
    environment = {
        "ANTHROPIC_BASE_URL": url,
        "ANTHROPIC_API_KEY": "none",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }
    return Setup(first, ["--continue", *first], environment, ("Read", {"file_path": str(file)}), ("Bash", "command"))


def codex(url, file):
    settings = f"""
        model = "stand-in"
        model_provider = "stand-in"
        sandbox_mode = "danger-full-access"
        check_for_update_on_startup = false
        analytics.enabled = false
        features = {{ plugins = false, apps = false }}
        model_providers.stand-in = {{ name = "stand-in", base_url = "{url}/v1", wire_api = "responses" }}
    """
    write(Path.home() / ".codex/config.toml", settings)
    trusting = "--dangerously-bypass-hook-trust"  # A person trusts the hooks under /hooks instead.
    read = "exec_command", {"cmd": "cat db/0001.sql"}
    return Setup(["exec", trusting], ["exec", "resume", "--last", trusting], {}, read, ("exec_command", "cmd"))


def gemini(url, file):
    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}, "folderTrust": {"enabled": False}},
        "privacy": {"usageStatisticsEnabled": False},
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        "tools": {"useRipgrep": False},
    }
    write(Path.home() / ".gemini/settings.json", json.dumps(settings))
    first = ["--model", "gemini-2.5-flash", "--yolo", "-p"]
    environment = {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": "none"}
    read = "read_file", {"file_path": str(file)}
    return Setup(first, ["--resume", "latest", *first], environment, read, ("run_shell_command", "command"))


@pytest.mark.parametrize("client", [claude, codex, gemini])
def test_a_rule_comes_with_its_file_a_correction_at_the_next_prompt_and_a_guard_holds(cli, tmp_path, client):
    subprocess.run(["git", "init", "--quiet", shop := tmp_path / "shop"], check=True)
    for name in ("npm", "yarn", "pnpm"):
        write(shop / "bin" / name, f"#!/bin/sh\ntouch {shop}/ran-{name}\n").chmod(0o755)

    def decide(text, *flags, guard=None):
        cli("promote", memory := cli.json("propose", text, "--scope", "shop", *flags)["id"], *cli.unlock)
        if guard:
            cli("guard", memory, guard, *cli.unlock)

    decide("Refunds need a reason code.")
    decide("Write a down migration.", "--path", "db/**")
    decide("Never run npm here.", "--command", "npm", guard="block")
    decide("Ask before you run yarn.", "--command", "yarn", guard="ask")
    with vendor_model() as model:
        setup = client(model.url, write(shop / "db/0001.sql", "select 1;\n"))
        cli("connect", client.__name__, "--no-check")
        environment = setup.environment | {name: os.environ[name] for name in ("HOME", "PATH", "MUNIMENT_SERVICE")}

        def turn(arguments, prompt):
            command = [Path(PROGRAMS, client.__name__), *arguments, prompt]
            subprocess.run(command, cwd=shop, env=environment, input=b"", timeout=280, check=True)

        tool, argument = setup.shell
        lines = ("cd . && A=1 bin/npm install", "bin/yarn install", "bin/pnpm install")
        model.calls = [setup.read, *((tool, {argument: line}) for line in lines)]
        turn(setup.first, "Look at the first migration.")
        at_start, after_reading, after_npm, *_ = model.requests
        decide("Amounts are in cents.")
        turn(setup.again, "Go on.")
    cli("service", "stop")

    assert ("reason code" in at_start, "down migration" in at_start) == (True, False)
    assert "Write a down migration." in after_reading
    assert "Never run npm here." in after_npm
    assert sorted(each.name for each in shop.glob("ran-*")) == ["ran-pnpm"]
    assert "Amounts are in cents." in model.requests[-1]
    assert model.requests[-1].count("reason code") == 1

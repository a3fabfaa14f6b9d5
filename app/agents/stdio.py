"""This module serves one agent over standard input and output, in this process and without the resident service."""

import logging
import os
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import anyio

from muniment.app.agents.session import SessionOptions, serve_lines, server_for

if TYPE_CHECKING:
    from muniment.app.runtime.lazy_workspace import LazyWorkspace


def serve_stdio(options: SessionOptions) -> None:
    folder = options.starting_folder(Path(), os.environ)
    with ExitStack() as cleanup:
        anyio.run(serve_lines, server_for(options, folder, partial(_workspace_with_jobs, cleanup)))


def _workspace_with_jobs(cleanup: ExitStack) -> "LazyWorkspace":
    from muniment.app.keys.home import Home
    from muniment.app.runtime.jobs import ESSENTIAL_JOBS
    from muniment.app.runtime.lazy_workspace import LazyWorkspace
    from muniment.app.runtime.scheduler import running

    lazy_workspace = LazyWorkspace(Home.default())
    cleanup.enter_context(running(ESSENTIAL_JOBS, lazy_workspace.workspace, logging.getLogger("muniment").warning))
    return lazy_workspace

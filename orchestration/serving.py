"""Runs Dagster's web server and daemon on a study, and reloads them when its shape changes."""

import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from uuid import uuid4

from filelock import FileLock, Timeout

from wordtide.core.errors import UserError
from wordtide.core.study import SETTINGS_FILE, Study
from wordtide.orchestration.definitions import study_definitions
from wordtide.orchestration.instance import instance_home, open_instance, server_home, tidy_runs
from wordtide.orchestration.partitions import source_spans, whole_span
from wordtide.orchestration.triggers import SERVER_START_VARIABLE
from wordtide.orchestration.workspace import STUDY_VARIABLE, read_files_once
from wordtide.resources.input_files import stat_of
from wordtide.resources.warehouse import Warehouse
from wordtide.settings import load_study

HOST = "127.0.0.1"
LOG_FILE = "server.log"
_LOCATION = "wordtide"
_WORKSPACE = {
    "load_from": [
        {"python_module": {"module_name": "wordtide.orchestration.workspace", "location_name": _LOCATION}}
    ]
}
_RELOAD = f'mutation {{ reloadRepositoryLocation(repositoryLocationName: "{_LOCATION}") {{ __typename }} }}'


def serve(study: Study, port: int, tell: Callable[[str], None], beside: AbstractContextManager[None]) -> None:
    """Serve until interrupted. `beside` is entered once it is sure that no other server has the study."""
    warehouse = Warehouse(study.folder)
    with ExitStack() as running:
        # Held meanwhile, Dagster's port is not the one that `beside` takes.
        with _listening(port):
            running.enter_context(_only_server(warehouse))
            running.enter_context(beside)
        instance = running.enter_context(open_instance(study))
        read_files_once(study)
        shape = _definition_inputs(study)
        with warehouse.writing():
            tidy_runs(instance, commands_only=False)
        with server_home(study) as home, _dagster(study.folder, home, port) as process:
            while not _server_answers(port, "{ version }"):
                _require_alive(process, study)
                time.sleep(0.5)
            tell(f"Serving {study.title} at http://{HOST}:{port}. Press Ctrl+C to stop.")
            watched, seen = (study.folder / SETTINGS_FILE, warehouse.catalog_path), None
            while True:
                _require_alive(process, study)
                with warehouse.if_idle() as idle:
                    if idle:
                        tidy_runs(instance, commands_only=True)
                try:
                    stats = [stat_of(path) for path in watched if path.exists()]
                    if stats != seen:
                        seen, edited = stats, load_study(study.folder)
                        if edited.settings.dagster != study.settings.dagster:
                            tell("The server keeps its history where it did until it is started again.")
                        now = _definition_inputs(edited)
                        if now != shape and _server_answers(port, _RELOAD):
                            shape = now
                        elif now != shape:
                            seen = None
                except UserError as error:
                    tell(f"{error} The server goes on with the settings that it had.")
                except FileNotFoundError:
                    pass  # An editor is replacing study.toml.
                time.sleep(2)


def _definition_inputs(study: Study) -> object:
    """What the Definitions are built from. The assets read all other settings when they run."""
    study_definitions(study)  # Dagster alone can tell whether the cron expression is one.
    return (
        list(study.settings.sources),
        study.settings.timezone,
        study.settings.schedule.cron,
        whole_span(source_spans(study)),
    )


def _listening(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        raise UserError(
            f"Port {port} cannot be used ({os.strerror(error.errno or 0)}). Choose another with --port."
        ) from None


@contextmanager
def _only_server(warehouse: Warehouse) -> Iterator[None]:
    warehouse.claim()
    try:
        held = FileLock(warehouse.folder / "server.lock").acquire(timeout=0)
    except Timeout:
        raise UserError("This study is being served already. Use that server, or stop it first.") from None
    with held:
        yield


@contextmanager
def _dagster(folder: Path, home: Path, port: int) -> Iterator[subprocess.Popen[bytes]]:
    (home / "workspace.yaml").write_text(json.dumps(_WORKSPACE), encoding="utf-8")
    environment = os.environ | {
        "DAGSTER_HOME": str(home),
        STUDY_VARIABLE: str(folder),
        SERVER_START_VARIABLE: uuid4().hex,
    }
    # `dg dev` does the same for projects in Dagster's own layout, and needs another package.
    command = [
        sys.executable,
        "-m",
        "dagster",
        "dev",
        "--host",
        HOST,
        "--port",
        str(port),
        "--log-level",
        "warning",
    ]
    with (home / LOG_FILE).open("ab") as log:
        log.truncate(0)
        process = subprocess.Popen(
            command, cwd=home, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log
        )
    try:
        yield process
    finally:
        # Ctrl+C reaches it too, and a second signal would cut its shutdown short.
        with suppress(subprocess.TimeoutExpired):
            process.wait(1)
        process.terminate()
        process.wait()


def _require_alive(process: subprocess.Popen[bytes], study: Study) -> None:
    if process.poll() is not None:
        raise UserError(f"Dagster's server has stopped. Its reason is in {instance_home(study) / LOG_FILE}.")


def _server_answers(port: int, query: str) -> bool:
    """Send the web server a GraphQL query, past any proxy, and say whether it answered."""
    connection = HTTPConnection(HOST, port, timeout=120)
    try:
        connection.request(
            "POST", "/graphql", json.dumps({"query": query}), {"Content-Type": "application/json"}
        )
        return connection.getresponse().status == 200
    except (OSError, HTTPException):
        return False
    finally:
        connection.close()

"""Starts `wordtide serve` on a free loopback port, and talks to it."""

import os
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import requests

from helpers.studies import WORDTIDE


class Server:
    def __init__(self, folder):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.address = f"http://127.0.0.1:{self.port}"
        command = [*WORDTIDE, "serve", folder, "--port", str(self.port), "--explorer-port", "0"]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, start_new_session=True)
        self._session = requests.Session()
        self._session.trust_env = False

    def wait_until_up(self):
        self.explorer_link = next(line for line in self.process.stdout if "explorer" in line).split()[-1]
        assert any(line.startswith("Serving") for line in self.process.stdout)

    def ask(self, query, **variables):
        reply = self._session.post(
            f"{self.address}/graphql", json={"query": query, "variables": variables}, timeout=90
        ).json()
        assert "errors" not in reply, reply
        return reply["data"]

    def runs(self):
        found = self.ask("{ runsOrError { ... on Runs { results { status tags { key value } } } } }")
        return [
            {"status": run["status"]} | {tag["key"]: tag["value"] for tag in run["tags"]}
            for run in found["runsOrError"]["results"]
        ]

    def asset(self, name, fields):
        query = "query($path: [String!]!) { assetNodeOrError(assetKey: {path: $path}) { ... on AssetNode { FIELDS } } }"
        return self.ask(query.replace("FIELDS", fields), path=[name])["assetNodeOrError"]

    def processes(self):
        """The ids of the server and of all that it started, which share its session."""
        found = []
        for stat in Path("/proc").glob("[0-9]*/stat"):
            with suppress(OSError):
                state, _, _, session = stat.read_text().rpartition(")")[2].split()[:4]
                found += [int(stat.parent.name)] * (int(session) == self.process.pid and state != "Z")
        return found

    def kill(self):
        while processes := self.processes():
            for pid in processes:
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
        self.process.communicate()


@contextmanager
def serving(folder):
    server = Server(folder)
    try:
        server.wait_until_up()
        yield server
    finally:
        server.kill()


def eventually(condition, seconds=240):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never came to pass"
        time.sleep(1)
    return result

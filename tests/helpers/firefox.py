"""Drives the system's Firefox by WebDriver BiDi. Playwright needs a build of its own, which no registry has."""

import json
import re
import shutil
import subprocess
import time
from contextlib import contextmanager
from itertools import count

import pytest
from websockets.sync.client import connect

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
needs_firefox = pytest.mark.skipif(not FIREFOX, reason="needs firefox on PATH")
ENTER = "\ue007"


class Tab:
    def __init__(self, socket):
        self._socket, self._ids, self.faults = socket, count(), []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.context = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        self._socket.send(json.dumps({"id": (sent := next(self._ids)), "method": method, "params": params}))
        while (reply := json.loads(self._socket.recv(120))).get("id") != sent:
            if reply["params"]["level"] == "error":
                self.faults.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    def go(self, address):
        self.send("browsingContext.navigate", context=self.context, url=address, wait="complete")

    def back(self):
        self.send("browsingContext.traverseHistory", context=self.context, delta=-1)

    def until(self, expression):
        """The expression's result, once it is true."""
        deadline = time.monotonic() + 60
        while True:
            reply = self.send(
                "script.evaluate",
                expression=f"({expression}) || null",
                target={"context": self.context},
                awaitPromise=False,
            )
            if reply["type"] == "success" and reply["result"]["type"] != "null":
                return reply["result"]
            assert time.monotonic() < deadline, (expression, self.faults)
            time.sleep(0.1)

    def text(self, selector):
        return self.until(f"document.querySelector({json.dumps(selector)})?.textContent")["value"]

    def click(self, selector):
        found = (
            f"[...document.querySelectorAll({json.dumps(selector)})].find((node) => node.checkVisibility())"
        )
        node = self.until(f"({found}?.scrollIntoView({{block: 'center', behavior: 'instant'}}), {found})")
        origin = {"type": "element", "element": {"sharedId": node["sharedId"]}}
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._act("pointer", [{"type": "pointerMove", "x": 0, "y": 0, "origin": origin}, *presses])

    def type(self, text):
        self._act("key", [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")])

    def _act(self, device, actions):
        self.send(
            "input.performActions",
            context=self.context,
            actions=[{"type": device, "id": device, "actions": actions}],
        )


@contextmanager
def firefox(profile):
    """Fails if a page logs an error or throws."""
    profile.mkdir()
    command = [FIREFOX, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with (profile / "log").open("w") as log, subprocess.Popen(command, stdout=log, stderr=log) as process:
        try:
            deadline = time.monotonic() + 120
            while not (address := re.search(r"ws://127\.0\.0\.1:\d+(?=\s)", (profile / "log").read_text())):
                assert process.poll() is None, (profile / "log").read_text()
                assert time.monotonic() < deadline
                time.sleep(0.2)
            with connect(f"{address[0]}/session", proxy=None, max_size=None) as socket:
                yield (tab := Tab(socket))
                assert tab.faults == []
        finally:
            process.terminate()

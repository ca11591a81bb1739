"""Serves a study's explorer on a free loopback port, and asks it as its page does."""

import time
from contextlib import contextmanager
from pathlib import Path

import requests

from wordtide.core.errors import UserError
from wordtide.explorer.server import serving_explorer


class Explorer:
    def __init__(self, link):
        self.link = link
        self.address, self.token = link.split("/?token=")
        self.results = None
        """Set it to ask as a page does that shows those results."""
        self.session = requests.Session()
        self.session.trust_env = False

    def post(self, path, params=None):
        """JSON, or the reply itself where that is a file."""
        headers = {"Authorization": f"Bearer {self.token}", "Wordtide-Results": self.results}
        reply = self.session.post(f"{self.address}/{path}", json=params or {}, headers=headers, timeout=120)
        if reply.status_code in (400, 409):
            raise UserError(reply.json()["error"])
        assert reply.status_code == 200, reply.text
        return reply if "Content-Disposition" in reply.headers else reply.json()

    def page(self):
        return self.session.get(self.link, timeout=120).text

    def ask(self, name, /, **params):
        return self.post(f"ask/{name}", params)

    def save(self, name, /, **params):
        """Returns what the page is told, once the refresh has succeeded."""
        saved = self.post(f"save/{name}", params)
        assert (failure := self.wait()["refresh"]["failure"]) is None, failure
        return saved

    def wait(self, until=lambda status: not status["refresh"]["running"]):
        deadline = time.monotonic() + 300
        while not until(status := self.post("status")):
            assert time.monotonic() < deadline, status
            time.sleep(0.1)
        return status


@contextmanager
def exploring(folder, port=0):
    with serving_explorer(Path(folder).resolve(), port, ahead=False) as link:
        explorer = Explorer(link)
        with explorer.session:
            yield explorer

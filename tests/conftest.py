"""The fixtures that several folders share, and the order in which the files start."""

import json
import os
import shutil
import socket
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import pytest
from filelock import FileLock
from helpers.studies import command

from wordtide.resources import http

# So that no worker is left alone with a long file at the end.
LONGEST_FIRST = [
    "test_report_in_a_browser.py",
    "test_serve.py",
    "test_every_table.py",
    "test_refresh.py",
    "test_real_exports.py",
    "test_crashes.py",
    "test_memory.py",
    "test_step_code.py",
    "test_forget_and_freeze.py",
    "test_meaning_in_a_study.py",
    "test_sharing.py",
    "test_domains.py",
    "test_tutorial.py",
    "test_real_corpora.py",
    "test_nothing_lost.py",
    "test_study.py",
    "test_cluster.py",
    "test_axes_in_a_study.py",
    "test_dagster.py",
    "test_sensitivity.py",
    "test_explorer_saving.py",
    "test_saved_figures.py",
    "test_workbench_in_a_browser.py",
    "test_timeline_in_a_browser.py",
    "test_in_firefox.py",
]


def pytest_collection_modifyitems(items):
    """The other files follow by their number of tests."""
    places = {name: place for place, name in enumerate(LONGEST_FIRST)}
    tests = Counter(item.path for item in items)
    items.sort(key=lambda item: (places.get(item.path.name, len(places)), -tests[item.path]))


@pytest.fixture
def study(made, tmp_path):
    """A copy to change of `made`, which the test's file defines. Its path would break a careless glob."""
    return shutil.copytree(made, tmp_path / "a [copy]" / "study")


class Demo(NamedTuple):
    folder: Path
    stdout: str
    stderr: str


@pytest.fixture(scope="session")
def finished_demo(tmp_path_factory):
    """What `wordtide demo` made and printed. It runs once for all workers, so a test must not change it."""
    own = tmp_path_factory.getbasetemp()
    shared = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own
    folder, printed = shared / "finished-demo", shared / "finished-demo.json"
    with FileLock(shared / "finished-demo.lock"):
        if not printed.exists():
            ran = command("demo", folder)
            printed.write_text(json.dumps([ran.stdout, ran.stderr]))
    return Demo(folder, *json.loads(printed.read_text()))


@pytest.fixture
def serve(monkeypatch):
    """Starts fake services. No other address can be reached, and retries do not pause."""
    ports, look_up = set(), socket.getaddrinfo

    def own_servers_only(host, port, *args, **kwargs):
        assert host == "127.0.0.1"
        assert port in ports
        return look_up(host, port, *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", own_servers_only)
    monkeypatch.setattr(http, "BACKOFF_SECONDS", 0)
    with ExitStack() as running:

        def start(kind, posts=(), page_size=3):
            service = running.enter_context(kind(posts, page_size))
            ports.add(service.port)
            for name, value in service.environment.items():
                monkeypatch.setenv(name, value)
            return service

        yield start

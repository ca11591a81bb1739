"""No other web page, and nobody without the printed link, reads the posts or changes the study."""

import json
import socket
from http.client import HTTPConnection

import pytest
from helpers.exploring import exploring
from helpers.studies import command, write_study

from wordtide.explorer.guard import MOST_BODY_BYTES
from wordtide.explorer.pages import gate_page

KEEPING = json.dumps({"noun": "measure", "name": "mine", "selection": {"query": "flood"}})


@pytest.fixture(scope="module")
def explorer(finished_demo):
    written = (finished_demo.folder / "study.toml").read_bytes()
    with exploring(finished_demo.folder) as explorer:
        yield explorer
    assert (finished_demo.folder / "study.toml").read_bytes() == written


def port_of(explorer):
    return int(explorer.address.rpartition(":")[2])


def reply_to(explorer, method, path, body=None, **headers):
    """A request with the token, unless `headers` say otherwise."""
    headers = {"Authorization": f"Bearer {explorer.token}"} | {
        k.replace("_", "-"): v for k, v in headers.items()
    }
    connection = HTTPConnection("127.0.0.1", port_of(explorer), timeout=30)
    try:
        connection.request(method, path, body, {name: value for name, value in headers.items() if value})
        reply = connection.getresponse()
        return reply.status, reply.read().decode(), reply.headers
    finally:
        connection.close()


def test_its_own_page_is_answered_under_either_name(explorer):
    for host in (f"127.0.0.1:{port_of(explorer)}", f"localhost:{port_of(explorer)}"):
        status, body, _ = reply_to(explorer, "POST", "/status", Host=host, Origin=f"http://{host}")
        assert (status, json.loads(body)["behind"]) == (200, None)


@pytest.mark.parametrize(
    "path", ["/status", "/refresh", "/ask/keeping", "/save/keep", "/coding/samples", "/undo/1"]
)
def test_nothing_is_done_without_the_token_or_for_another_origin(explorer, path):
    port, token = port_of(explorer), explorer.token
    for headers, refused in [
        ({"Authorization": None}, 401),
        ({"Authorization": "Bearer "}, 401),
        ({"Authorization": f"Bearer {token[:-1]}"}, 401),
        ({"Authorization": f"Bearer {token}é"}, 401),
        ({"Origin": "https://example.org"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": f"http://127.0.0.1:{port + 1}"}, 403),
        ({"Host": f"rebound.example.org:{port}", "Origin": f"http://rebound.example.org:{port}"}, 403),
    ]:
        assert reply_to(explorer, "POST", f"{path}?token={token}", KEEPING, **headers)[0] == refused
    assert reply_to(explorer, "GET", path)[0] == 405


@pytest.mark.parametrize("path", ["/", "/?token=", "/?token=wrong", "/?token=%ff%00"])
def test_a_visit_without_the_token_gets_a_page_that_knows_nothing(explorer, path):
    status, body, _ = reply_to(explorer, "GET", path)
    assert (status, body) == (200, gate_page().markup)
    assert explorer.token not in body


def test_the_page_is_not_given_under_another_host_name(explorer):
    assert reply_to(explorer, "GET", f"/?token={explorer.token}", Host="rebound.example.org")[0] == 403


def test_no_reply_may_be_framed_sniffed_stored_or_read_across_origins(explorer):
    preflight = {"Origin": "https://example.org", "Access_Control_Request_Method": "POST"}
    for method, path, headers in [
        ("GET", "/", {}),
        ("POST", "/status", {}),
        ("OPTIONS", "/status", preflight),
    ]:
        got = reply_to(explorer, method, path, **headers)[2]
        assert "frame-ancestors 'none'" in got.get_all("Content-Security-Policy")
        assert (got["X-Content-Type-Options"], got["Cache-Control"]) == ("nosniff", "no-store")
        assert got["Referrer-Policy"] == "no-referrer"
        assert not [name for name in got if name.lower().startswith(("access-control", "set-cookie"))]


def test_a_body_is_bounded_before_it_is_read(explorer):
    assert reply_to(explorer, "POST", "/ask/keeping", Content_Length=str(MOST_BODY_BYTES + 1))[0] == 413
    assert reply_to(explorer, "POST", "/ask/keeping", Transfer_Encoding="chunked")[0] == 411


@pytest.mark.parametrize(
    ("path", "body", "told"),
    [
        ("/ask/keep", KEEPING, "has no ask/keep"),
        ("/save/keep", "{", "Invalid JSON"),
        ("/save/keep", "[" * 5000, "Invalid JSON"),
        ("/save/keep", KEEPING.replace("mine", "a b"), "no spaces"),
        ("/save/keep", KEEPING.replace("flood", "(flood"), "brackets"),
        ("/save/keep", KEEPING.replace("measure", "source"), "noun"),
        ("/coding/samples", '{"measure": "../.."}', "no measure"),
    ],
)
def test_bad_input_gets_one_message(explorer, path, body, told):
    status, reply, _ = reply_to(explorer, "POST", path, body)
    assert status == 400
    assert told in json.loads(reply)["error"]


def test_with_the_token_a_part_of_a_burst_is_counted_as_the_command_counts_it(explorer, finished_demo):
    burst = command("sql", finished_demo.folder, "SELECT min(slice) FROM burst_slices").stdout.split()[-1]
    found = explorer.ask("keeping", noun="slice", selection={"slice": burst, "query": "new*"})
    listed = command("posts", finished_demo.folder, "--slice", burst, "--query", "new*", "--count").stdout
    assert (found["is_exact"], found["posts"]) == (True, int(listed))


def test_a_busy_port_and_a_study_without_results_are_refused(finished_demo, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        refused = command("explore", finished_demo.folder, "--port", busy.getsockname()[1], code=2)
    assert "Choose another with --port" in refused.stderr
    assert "has no results yet" in command("explore", write_study(tmp_path, ["a post"]), code=2).stderr

"""The MCP project's conformance suite, against /mcp."""

import http.client
import json
import re
import subprocess
from contextlib import closing
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import pytest

from harness import SHOP_POLICY
from mcp_clients import CLIENTS, NODE, PATIENCE
from scripted_model import LoopbackServer
from serving import Server

SUITE = [NODE, CLIENTS / "node_modules/.bin/conformance"]

# The suite's other scenarios call its own sample tools, prompts and resources by name, or test what
# is optional and not declared here: logging, completion, subscriptions and tasks.
LISTS = ["tools-list", "prompts-list", "resources-list"]
HANDSHAKE = ["server-initialize", "server-session-lifecycle", "ping"]
HTTP = ["server-sse-multiple-streams", "dns-rebinding-protection"]
STATELESS = ["server-stateless", "caching", "http-header-validation", "sep-2164-resource-not-found"]
APPLICABLE = {
    "2025-06-18": HANDSHAKE + LISTS,
    "2025-11-25": HANDSHAKE + LISTS + HTTP,
    "2026-07-28": STATELESS + LISTS + HTTP,
}

# Checks that fail as "not testable", each for want of the suite's sample tool that is named.
EXCUSED = {
    "sep-2575-server-rejects-undeclared-capability": "test_missing_capability",
    "sep-2575-missing-capability-http-400": "test_missing_capability",
    "sep-2575-http-server-no-independent-requests-on-stream": "test_streaming_elicitation",
    "sep-2575-server-no-log-without-loglevel": "test_logging_tool",
}


def is_unmet(check):
    tool = EXCUSED.get(check["id"])
    is_excused = tool and re.match(f"Not testable: .*{tool}", check.get("errorMessage", ""))
    return check["status"] in ("FAILURE", "WARNING") and not is_excused


class SigningIn(BaseHTTPRequestHandler):
    """The suite cannot sign in. This adds the Authorization header, and passes on all else: Host and
    Origin as they are, and a stream as it comes."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def relay(self):
        target = self.server.target
        with closing(http.client.HTTPConnection("127.0.0.1", target.port)) as upstream:
            upstream.putrequest(self.command, self.path, skip_host=True, skip_accept_encoding=True)
            for name, value in [*self.headers.items(), ("Authorization", f"Bearer {target.token}")]:
                upstream.putheader(name, value)
            upstream.endheaders(self.rfile.read(int(self.headers.get("Content-Length", 0))))
            self.pass_back(upstream.getresponse())

    def pass_back(self, response):
        self.send_response_only(response.status, response.reason)
        for name, value in response.getheaders():
            self.send_header(name, value)
        self.end_headers()
        while piece := response.read1():
            self.wfile.write(b"%x\r\n%s\r\n" % (len(piece), piece) if response.chunked else piece)
        if response.chunked:
            self.wfile.write(b"0\r\n\r\n")

    do_GET = do_POST = do_DELETE = relay


@pytest.fixture
def url(isolated, sqlite):
    with (
        Server("--db", sqlite.shop, *SHOP_POLICY) as server,
        LoopbackServer(SigningIn) as proxy,
    ):
        proxy.target = server
        yield f"{proxy.url}/mcp"


@pytest.mark.parametrize(
    ("revision", "scenario"),
    [(revision, scenario) for revision in APPLICABLE for scenario in APPLICABLE[revision]],
)
def test_scenario(url, revision, scenario):
    options = ["--url", url, "--spec-version", revision, "--scenario", scenario, "-o", "results"]
    run = subprocess.run([*SUITE, "server", *options], capture_output=True, timeout=PATIENCE)
    reports = list(Path("results").glob("*/checks.json"))
    assert reports, run
    checks = json.loads(reports[0].read_text())
    assert not list(filter(is_unmet, checks))
    assert any(check["status"] == "SUCCESS" for check in checks)

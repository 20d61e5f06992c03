"""Starts `querent serve` and `querent mcp`, and speaks to them with nothing in between."""

import http.client
import itertools
import json
import os
import queue
import re
import subprocess
import tempfile
import threading
from contextlib import closing
from dataclasses import dataclass

from harness import PROGRAM, document, querent

PASSWORD = "correct horse battery"
ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT COUNT(*) FROM n"
STATELESS = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
}


def add_user(name, *options):
    """Makes the account in the present project or home, and returns an API token for it."""
    added = querent("user", "add", name, *options, stdin=PASSWORD + "\n")
    assert added.status == 0, added.err
    return document("user", "token", name)["token"]


@dataclass
class Response:
    status: int
    headers: object
    text: str

    @property
    def json(self):
        return json.loads(self.text)

    @property
    def events(self):
        return events_in(self.text)


def events_in(text):
    found = re.findall(r"^event: (\w+)\ndata: (.*)\n\n", text, re.MULTILINE)
    return [(name, json.loads(data)) for name, data in found]


class Process:
    """Keeps standard error in a file, and insists on a clean exit."""

    def __init__(self, *arguments, env=None):
        self.errors = tempfile.NamedTemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            [PROGRAM, *map(str, arguments)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.errors,
            env=os.environ | (env or {}),
        )

    @property
    def err(self):
        with open(self.errors.name) as errors:
            return errors.read()

    def __enter__(self):
        return self

    def stop(self):
        self.process.terminate()

    def __exit__(self, *_):
        self.stop()
        try:
            assert self.process.wait(30) == 0, self.err[-6000:]
            assert "CRITICAL" not in self.err
        finally:
            self.process.kill()
            self.process.stdin.close()
            self.process.stdout.close()
            self.errors.close()


class Server(Process):
    """Has no model unless one is named. With `admin`, first makes a user "admin", whose API token
    is `token` and is sent by default; pass token=None to a request to send none."""

    def __init__(self, *arguments, admin=True, env=None):
        self.token = add_user("admin", "--admin") if admin else None
        super().__init__(
            "serve", "--port", 0, *arguments, env={"QUERENT_MODEL": "none"} | (env or {})
        )
        self.banner = ""
        while not (found := re.search(r"Serving on (http://\S+:(\d+))", self.banner)):
            line = self.process.stdout.readline().decode()
            assert line, self.err
            self.banner += line
        self.url, self.port = found[1], int(found[2])

    @property
    def log(self):
        return [json.loads(line) for line in self.err.splitlines()]

    def send(self, method, path, body=None, token="", headers=None):
        """Returns the connection, with the response unread. A path without a slash in front is
        under /api/v1."""
        token = self.token if token == "" else token
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        connection.request(
            method,
            path if path.startswith("/") else f"/api/v1/{path}",
            body if body is None or isinstance(body, bytes) else json.dumps(body).encode(),
            {"Content-Type": "application/json"}
            | ({"Authorization": f"Bearer {token}"} if token else {})
            | (headers or {}),
        )
        return connection

    def request(self, method, path, body=None, **options):
        return response_of(self.send(method, path, body, **options))

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def post(self, path, body=None, **options):
        return self.request("POST", path, body, **options)

    def tool(self, name, token="", **arguments):
        """The result of a call over /mcp."""
        body = message("tools/call", {"name": name, "arguments": arguments}, 1)
        return self.post("/mcp", body, token=token).json["result"]


def response_of(connection):
    with closing(connection):
        response = connection.getresponse()
        return Response(response.status, response.headers, response.read().decode())


def message(method, params=None, id=None):
    members = {"jsonrpc": "2.0", "id": id, "method": method, "params": params}
    return {key: value for key, value in members.items() if value is not None}


class Mcp(Process):
    def __init__(self, *arguments, env=None):
        super().__init__("mcp", *arguments, env=env)
        self.ids = itertools.count(1)
        self.lines = queue.Queue()
        self.reader = threading.Thread(target=self.read_lines, daemon=True)
        self.reader.start()

    def read_lines(self):
        for line in self.process.stdout:
            self.lines.put(line)

    def stop(self):
        self.process.stdin.close()
        self.reader.join(30)

    def write(self, content):
        line = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.process.stdin.write(line + b"\n")
        self.process.stdin.flush()

    def read(self):
        self.last_line = self.lines.get(timeout=60)
        return json.loads(self.last_line)

    def send(self, method, params=None):
        self.write(message(method, params, id := next(self.ids)))
        return id

    def request(self, method, params=None):
        id = self.send(method, params)
        response = self.read()
        assert response["id"] == id
        return response

    def tool(self, name, **arguments):
        return self.request("tools/call", {"name": name, "arguments": arguments})["result"]

    def answer(self, name, **arguments):
        return self.tool(name, **arguments)["structuredContent"]

"""What the tests of state and of corrections share."""

import json
import os
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from harness import BUILD, document
from postgres import postgres_rows

COUNT = "SELECT COUNT(*) AS n FROM products"


def correct(question, sql, *options):
    stored = document("correct", *options, question, sql)
    assert stored["status"] == "ok", stored["error"]
    return stored


def ask(question, *options):
    return document("ask", "--model", "none", *options, question)


def is_approved(question, *options):
    answer = ask(question, *options)
    assert answer["status"] in ("answered", "refused"), answer["error"]
    return (answer["route"], answer["status"]) == ("approved", "answered")


def listed(*options):
    return document("correct", "list", *options)["items"]


class State:
    """A project in the working folder, with its state at `url` or else in its own file."""

    def __init__(self, url=None):
        self.url = url
        self.file = Path(".querent/state.db")
        Path("querent.yaml").write_text(f"state: {json.dumps(url)}\n" if url else "version: 1\n")

    def rows(self, sql):
        if self.url:
            return postgres_rows(f"{self.url}?options=-csearch_path%3Dquerent_state", sql)
        with closing(sqlite3.connect(self.file, isolation_level=None)) as connection:
            return connection.execute(sql).fetchall()

    def exists(self):
        if self.url:
            return self.rows("SELECT to_regnamespace('querent_state') IS NOT NULL") == [(True,)]
        return self.file.parent.exists()


class Server:
    """One process that takes many calls, from any caller."""

    def __init__(self, **environment):
        program = BUILD / "call_operations"
        self.process = subprocess.Popen(
            [program],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | {"QUERENT_MODEL": "none"} | environment,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.communicate(timeout=60)
        assert self.process.returncode == 0

    def together(self, operation, argument_sets, caller="ann", owner=True):
        call = {"operation": operation, "caller": caller, "owner": owner}
        calls = [call | {"arguments": arguments} for arguments in argument_sets]
        print(json.dumps(calls), file=self.process.stdin, flush=True)
        return [json.loads(self.process.stdout.readline()) for _ in calls]

    def call(self, operation, caller="ann", owner=True, **arguments):
        return self.together(operation, [arguments], caller, owner)[0]

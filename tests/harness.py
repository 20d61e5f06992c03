"""Runs the built program, and reads the data that tests and benchmarks share."""

import fcntl
import json
import os
import pty
import sqlite3
import struct
import subprocess
import termios
import time
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
BUILD = ROOT / os.environ.get("QUERENT_BUILD", "build")
PROGRAM = BUILD / "querent"
SHOP = ROOT / "tests/shop"
SHOP_POLICY = ["--semantic", SHOP / "model.yaml", "--exclude", "salaries", "--now", "2026-12-15"]
PUBLIC_DATA = (
    Path(os.environ["QUERENT_TEST_DATA"]).resolve() if os.environ.get("QUERENT_TEST_DATA") else None
)
EXIT_STATUSES = {0, 1, 2, 3, 5}


@dataclass
class Run:
    status: int
    out: str
    err: str


def querent(*arguments, stdin=None, env=None, timeout=120):
    done = subprocess.run(
        [PROGRAM, *arguments],
        input=stdin.encode() if isinstance(stdin, str) else stdin or b"",
        env=os.environ | (env or {}),
        capture_output=True,
        timeout=timeout,
    )
    run = Run(done.returncode, done.stdout.decode(), done.stderr.decode())
    assert run.status in EXIT_STATUSES, run.err
    assert "CRITICAL" not in run.err, run.err
    return run


def on_terminal(*arguments, columns=80, env=None, key=None):
    reader, writer = pty.openpty()
    fcntl.ioctl(writer, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": ""} | (env or {})
    output = b""
    with subprocess.Popen(
        [PROGRAM, *arguments],
        stdin=writer if key else subprocess.DEVNULL,
        stdout=writer,
        stderr=writer,
        env=environment,
    ):
        os.close(writer)
        with suppress(OSError):
            while chunk := os.read(reader, 4096):
                output += chunk
                if key and output.endswith(b"to leave. "):
                    time.sleep(0.3)  # keys pressed before the question is ready are discarded
                    os.write(reader, key.encode())
    os.close(reader)
    return output.decode().replace("\r\n", "\n")


def refuse_constant(name):
    raise ValueError(f"{name} is not JSON")


def document(*arguments, **options):
    """The command's JSON output, with its exit status under "exit"."""
    run = querent(*arguments, "--format", "json", **options)
    return json.loads(run.out, parse_constant=refuse_constant) | {"exit": run.status}


def run_sql(database, sql, *arguments, **options):
    return document("sql", "--db", database, *arguments, "-", stdin=sql, **options)


def rows_of(database, sql, *arguments, **options):
    answer = run_sql(database, sql, *arguments, **options)
    assert answer["status"] == "answered", answer["error"]
    return answer["rows"]


def refusal_of(database, sql, *arguments):
    """The code with which the query is refused, or None if it runs."""
    answer = run_sql(database, sql, *arguments)
    assert answer["status"] in ("answered", "refused"), answer["error"]
    return answer["error"] and answer["error"]["code"]


def wait_until(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def read_lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def shop_cases(name):
    return [
        pytest.param(engine, case, id=f"{case['id']}:{engine}")
        for case in read_lines(SHOP / name)
        for engine in ("sqlite", "postgres", "duckdb")
        if engine in case["engines"]
    ]


def make_sqlite(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript("PRAGMA synchronous = OFF;" + script)
    return str(path)


def sqlite_rows(path, sql):
    with closing(sqlite3.connect(f"file:{path}?mode=ro&immutable=1", uri=True)) as connection:
        connection.text_factory = lambda raw: raw.decode(errors="replace")
        return connection.execute(sql).fetchall()

"""Time `querent mcp` beside DBHub and Google's MCP Toolbox, over stdio, turn about. Linux only.

The peers are installed once from npm into the user's cache folder; nothing else is contacted.
DBHub needs Node 22.5: set NODE to one, if the one on PATH is older.
"""

import itertools
import json
import os
import random
import re
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from common import BUILD, fetch

PACKAGES = {"@bytebase/dbhub": "2.1.0", "@toolbox-sdk/server": "1.12.0"}
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "querent-bench")
NODE = shutil.which(os.environ.get("NODE", "node"))

TRACKS = 3503
TABLE = """
CREATE TABLE Track (
  TrackId INTEGER PRIMARY KEY, Name NVARCHAR(200) NOT NULL, AlbumId INTEGER,
  MediaTypeId INTEGER NOT NULL, GenreId INTEGER, Composer NVARCHAR(220),
  Milliseconds INTEGER NOT NULL, Bytes INTEGER, UnitPrice NUMERIC(10,2) NOT NULL
)"""
SYLLABLES = ["ba", "con", "de", "fi", "gor", "hal", "in", "ka", "lu", "mer", "no", "ri", "st", "vé"]

STARTS = 21
CALLS = {1: 3000, 1000: 200, TRACKS: 100}  # by the number of rows; a tenth more go first, untimed
CALLS_IN_A_TURN = 10


@dataclass
class Server:
    name: str
    command: list
    tool: str
    rows_in: Callable[[list], list]  # given the JSON of each text in a result
    env: dict


class Session:
    """A started server. A request is timed from its first byte to its response's last."""

    def __init__(self, server: Server, folder: Path) -> None:
        self.server = server
        self.ids = itertools.count(1)
        start = time.perf_counter()
        self.process = subprocess.Popen(
            server.command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            cwd=folder,
            env={"HOME": str(folder)} | server.env,
        )
        client = {"name": "bench", "version": "1"}
        self.request("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        self.process.stdin.write(b'{"jsonrpc":"2.0","method":"notifications/initialized"}\n')
        tools = self.request("tools/list")[0]["tools"]
        self.start_seconds = time.perf_counter() - start
        assert server.tool in [tool["name"] for tool in tools], tools

    def request(self, method: str, **params: object) -> tuple[dict, float]:
        message = {"jsonrpc": "2.0", "id": next(self.ids), "method": method, "params": params}
        line = json.dumps(message).encode() + b"\n"
        pieces = [b""]
        start = time.perf_counter()
        self.process.stdin.write(line)
        while not pieces[-1].endswith(b"\n"):
            pieces.append(self.process.stdout.read(1 << 16))
            assert pieces[-1], f"{self.server.name} stopped: {self.server.command}"
        seconds = time.perf_counter() - start
        return json.loads(b"".join(pieces))["result"], seconds

    def query(self, sql: str) -> tuple[list[tuple], float]:
        result, seconds = self.request("tools/call", name=self.server.tool, arguments={"sql": sql})
        assert not result.get("isError"), result
        texts = [json.loads(part["text"]) for part in result["content"]]
        return [(*row[:-1], float(row[-1])) for row in self.server.rows_in(texts)], seconds

    def peak_mib(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024

    def close(self) -> None:
        with self.process:
            self.process.terminate()


def check_machine() -> None:
    asked = NODE and subprocess.check_output([NODE, "--version"], text=True)
    version = [int(part) for part in re.findall(r"\d+", asked or "")]
    if sys.platform != "linux" or os.uname().machine != "x86_64" or version < [22, 5]:
        print("Skipped: the peers need Linux on x86-64, and Node 22.5 or later on PATH or in NODE.")
        sys.exit(0)


def install_peers() -> Path:
    modules = CACHE / "node_modules"
    manifests = {modules / name / "package.json": version for name, version in PACKAGES.items()}
    if not all(
        m.exists() and json.loads(m.read_text())["version"] == manifests[m] for m in manifests
    ):
        quietly = ["--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier"]
        pinned = [f"{name}@{version}" for name, version in PACKAGES.items()]
        command = ["npm", "install", "--prefix", CACHE, "--save-exact", *quietly, *pinned]
        subprocess.run(command, check=True, stdout=sys.stderr)
    return modules


def servers_of(database: Path, modules: Path) -> list[Server]:
    toolbox = modules / "@toolbox-sdk/server-linux-x64/bin/toolbox"
    toolbox.chmod(0o755)  # as its launcher does
    return [
        Server(
            "Querent",
            [BUILD / "querent", "mcp", "--db", database, "--max-rows", "5000"],
            "run_sql",
            lambda texts: texts[0]["rows"],
            {},
        ),
        Server(
            "DBHub",
            [NODE, modules / "@bytebase/dbhub/dist/index.js", "--dsn", f"sqlite://{database}"],
            "execute_sql",
            lambda texts: [[*row.values()] for row in texts[0]["data"]["statements"][0]["rows"]],
            {},
        ),
        # It exports telemetry only when an option asks it to.
        Server(
            "Toolbox",
            [toolbox, "--prebuilt", "sqlite", "--stdio", "--disable-version-check"],
            "execute_sql",
            lambda texts: [[*row.values()] for row in texts],
            {"SQLITE_DATABASE": str(database)},
        ),
    ]


def create(path: Path) -> None:
    chance = random.Random(1)

    def words(most: int) -> str:
        sizes = (chance.randint(1, 4) for _ in range(chance.randint(1, most)))
        return " ".join("".join(chance.choices(SYLLABLES, k=size)).title() for size in sizes)

    def track(number: int) -> tuple:
        keys = 1 + number // 10, chance.randint(1, 5), chance.randint(1, 25)
        composer = words(7) if chance.random() < 0.72 else None
        length = int(chance.lognormvariate(12.5, 0.5))
        price = 1.99 if chance.random() < 0.06 else 0.99
        return number, words(4), *keys, composer, length, length * chance.randint(30, 35), price

    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(TABLE)
        tracks = map(track, range(1, TRACKS + 1))
        connection.executemany("INSERT INTO Track VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", tracks)


def query_for(rows: int, serial: int) -> str:
    """No two are the same, so that no cache of statements or results can help."""
    if rows == 1:
        return f"SELECT * FROM Track WHERE TrackId = {1 + serial}"
    first = 1 + serial if rows < TRACKS else -serial
    last = serial + rows
    return f"SELECT * FROM Track WHERE TrackId BETWEEN {first} AND {last}"


def medians(samples: dict[str, list[float]]) -> dict[str, float]:
    return {name: statistics.median(values) for name, values in samples.items()}


def time_starts(servers: list[Server], folder: Path) -> tuple[dict, dict]:
    milliseconds, memory = defaultdict(list), defaultdict(list)
    for server in servers * STARTS:
        with closing(Session(server, folder)) as session:
            milliseconds[server.name].append(session.start_seconds * 1000)
            memory[server.name].append(session.peak_mib())
    return medians(milliseconds), medians(memory)


def time_queries(sessions: list[Session], database: Path, rows: int) -> dict[str, float]:
    milliseconds = defaultdict(list)
    for turn in range(0, CALLS[rows] * 11 // 10, CALLS_IN_A_TURN):
        queries = [query_for(rows, turn + i) for i in range(CALLS_IN_A_TURN)]
        expected = [fetch(database, sql) for sql in queries]
        for session in sessions:
            for sql, wanted in zip(queries, expected, strict=True):
                found, seconds = session.query(sql)
                assert found == wanted, f"{session.server.name} gave other rows for {sql}"
                assert len(found) == rows
                milliseconds[session.server.name].append(seconds * 1000)
    return medians({name: taken[-CALLS[rows] :] for name, taken in milliseconds.items()})


def report(work: str, figures: dict[str, float], unit: str, peer: str, target: int) -> None:
    cells = " | ".join(f"{figure:.3g} {unit}" for figure in figures.values())
    ratio = figures[peer] / figures["Querent"]
    verdict = "met" if ratio >= target else "missed"
    print(f"| {work} | {cells} | {ratio:.1f}× {peer} | {target}×: {verdict} |", flush=True)


def main() -> None:
    check_machine()
    with tempfile.TemporaryDirectory() as name, ExitStack() as stack:
        folder = Path(name)
        database = folder / "tracks.db"
        create(database)
        servers = servers_of(database, install_peers())
        print("| Work |", " | ".join(server.name for server in servers), "| Ratio | Target |")
        print("|---" * (len(servers) + 3) + "|")
        milliseconds, memory = time_starts(servers, folder)
        report("Start to `tools/list`", milliseconds, "ms", "Toolbox", 4)
        report("Peak memory by then", memory, "MiB", "Toolbox", 5)
        sessions = [stack.enter_context(closing(Session(server, folder))) for server in servers]
        for rows, peer, target in (1000, "DBHub", 2), (TRACKS, "DBHub", 2), (1, "Toolbox", 1):
            work = f"Query of {rows:,} row{'s' * (rows > 1)}"
            report(work, time_queries(sessions, database, rows), "ms", peer, target)


if __name__ == "__main__":
    main()

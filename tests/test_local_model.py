"""The local runtime with a real llama-server and a real, tiny model. It is too small to write SQL,
so these tests are about the plumbing: starting, sharing, stopping and downloading."""

import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import pytest

from harness import ROOT, document, querent, wait_until
from scripted_model import LoopbackServer

TINY = "HuggingFaceTB/SmolLM2-135M-Instruct"
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def converted(repository, name):
    path = ROOT / "build/models" / name
    if not path.exists():
        subprocess.run(
            [sys.executable, ROOT / "tests/tools/convert_model.py", repository, path], check=True
        )
    return path


@pytest.fixture(scope="session")
def tiny_model():
    return converted(TINY, "tiny.gguf")


@pytest.fixture(scope="session")
def encoder():
    return converted(ENCODER, "minilm.gguf")


def servers_in(folder):
    listing = subprocess.run(
        ["ps", "-A", "-ww", "-o", "pid=,args="], capture_output=True, text=True
    ).stdout
    return [line.split()[0] for line in listing.splitlines() if f"--host {folder}" in line]


@pytest.fixture
def runtime(monkeypatch):
    """Where the sockets go. Removing it makes any keeper stop its server."""
    folder = Path(tempfile.mkdtemp(dir="/tmp"))
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(folder))
    yield folder
    shutil.rmtree(folder)
    wait_until(lambda: not servers_in(folder))


@pytest.fixture
def ask(sqlite, tmp_path):
    database = sqlite.create("CREATE TABLE pets (name TEXT)")
    (tmp_path / "querent.yaml").write_text("llm: {provider: local, max_tokens: 12}")

    def run(name, **env):
        return document(
            "ask",
            "--db",
            database,
            "--model",
            name,
            "--single-path",
            "How many pets?",
            env=env,
            timeout=600,
        )

    return run


def test_one_server_is_shared_kept_warm_and_stopped_when_idle(runtime, ask, tiny_model):
    with ThreadPoolExecutor() as pool:
        answers = list(
            pool.map(lambda _: ask(f"local:{tiny_model}", QUERENT_MODEL_IDLE="3"), range(3))
        )
    assert all(answer["receipt"]["tokens"]["output"] > 0 for answer in answers), answers
    (server,) = servers_in(runtime)
    (socket,) = runtime.glob("*/*.sock")
    assert socket.parent.stat().st_mode & 0o777 == 0o700

    assert ask(str(tiny_model))["receipt"]["tokens"]["cached"] > 100
    assert servers_in(runtime) == [server]
    wait_until(lambda: not servers_in(runtime))
    assert ask(str(tiny_model))["receipt"]["tokens"]["output"] > 0


def test_file_that_is_no_model(runtime, ask, tmp_path):
    (tmp_path / "broken.gguf").write_text("GGUF, but not really")
    error = ask("local:broken.gguf")["error"]
    assert (error["code"], "could not start" in error["message"]) == ("model_unavailable", True)


def test_missing_server_is_named_before_any_download(runtime, ask, hub):
    answer = ask("local", QUERENT_LLAMA_SERVER="/nonexistent/llama-server")
    assert (answer["exit"], "make llama" in answer["error"]["hint"], hub.ranges) == (3, True, [])


class Hub(BaseHTTPRequestHandler):
    """Serves one file, and hangs up after each `piece` bytes."""

    def do_GET(self):
        hub = self.server
        start = int(self.headers.get("Range", "bytes=0-").removeprefix("bytes=").rstrip("-"))
        hub.ranges.append(start)
        self.send_response(hub.status or (206 if start else 200))
        self.send_header("Content-Length", len(hub.file) - start)
        self.end_headers()
        self.wfile.write(hub.file[start : start + hub.piece])

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch):
    with LoopbackServer(Hub) as server:
        server.file, server.piece, server.status, server.ranges = (
            b"GGUF" + bytes(range(256)) * 4000,
            200_000,
            None,
            [],
        )
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        yield server


def test_download_says_its_size_and_resumes(runtime, hub, sqlite, tmp_path):
    command = ["ask", "--db", sqlite.shop, "--model", "local:owner/models/small.gguf", "How many?"]
    saved = tmp_path / "home/cache/models/owner/models/small.gguf"
    first = querent(*command)
    assert first.err.startswith("Downloading the model small (1.0\u00a0MB, once)")
    assert (first.status, "could not download" in first.err, saved.exists()) == (1, True, False)
    second = querent(*command)
    assert second.err.startswith("Resuming")
    assert saved.read_bytes() == hub.file
    assert [start for start in hub.ranges if start] == list(range(200_000, len(hub.file), 200_000))
    hub.ranges.clear()
    querent(*command)
    assert hub.ranges == []


def test_default_model_must_match_its_digest(runtime, hub, ask, tmp_path):
    hub.piece = len(hub.file)
    assert "is not the model" in ask("local")["error"]["message"]
    assert [path for path in (tmp_path / "home").rglob("*") if path.is_file()] == []


def test_refused_download_says_why_and_what_else_to_use(runtime, hub, ask):
    hub.status, hub.file = 403, b"Not from here"
    error = ask("local")["error"]
    assert "HTTP 403 (Not from here)" in error["message"]
    assert "--model local:FILE.gguf" in error["hint"]


def test_default_encoder_is_fetched_only_for_a_large_schema_and_finds_synonyms(
    runtime, hub, sqlite, encoder, tmp_path
):
    hub.file = encoder.read_bytes()
    hub.piece = len(hub.file)
    assert document("index", "--db", sqlite.shop)["passages"] == 0
    shards = "".join(f"CREATE TABLE log_{n} (id INTEGER, level TEXT);" for n in range(300))
    database = sqlite.create(
        shards + "CREATE TABLE physicians (ward TEXT); CREATE TABLE automobiles (mileage REAL);"
    )

    def found(words, *options):
        tables = document("describe", "--db", database, words, *options)["tables"]
        return [table["name"] for table in tables[:1]]

    assert (found("doctors"), hub.ranges) == ([], [])
    assert document("index", "--db", database, "--model", "none")["passages"] == 0
    assert "by local:bge-small-en" in document("index", "--db", database, timeout=600)["message"]
    assert (found("doctors"), found("cars")) == (["physicians"], ["automobiles"])
    assert found("doctors", "--model", "none") == []
    assert len(servers_in(runtime)) == 1

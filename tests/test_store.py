"""Querent's own state and the conversations in it, on SQLite and PostgreSQL."""

import hashlib
import json
import os
import random
import select
import shutil
import signal
import socket
import socketserver
import sqlite3
import subprocess
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import psycopg
import pytest

from harness import PROGRAM, ROOT, document, make_sqlite, querent, wait_until
from learning import COUNT, Server, State, ask, correct, is_approved, listed
from postgres import PASSWORD, free_port, postgres_rows
from scripted_model import act
from serving import message

MIGRATIONS = sorted((ROOT / "src/store/migrations").iterdir())


@pytest.fixture(autouse=True)
def shop(isolated, sqlite, monkeypatch):
    monkeypatch.setenv("QUERENT_DB", sqlite.shop)


def in_parallel(work, count):
    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(work, range(count)))


def first_release(path, rows=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    make_sqlite(
        path,
        MIGRATIONS[0].read_text() + "CREATE TABLE migrations (name TEXT PRIMARY KEY);"
        "INSERT INTO migrations VALUES ('store/migrations/001_choices.sql');" + rows,
    )


def test_released_migrations_are_unchanged():
    digests = [hashlib.sha256(path.read_bytes()).hexdigest()[:16] for path in MIGRATIONS[:3]]
    assert digests == ["e59859cc4be5b53c", "4e3e3784b63fe482", "2c4df20a6d4221c2"]
    assert [int(path.name[:3]) for path in MIGRATIONS] == list(range(1, len(MIGRATIONS) + 1))


def test_state_from_the_first_release_opens_whole():
    state = State()
    artifact = ask("Anything?")["receipt"]["artifact_digest"]
    offer = f"'c1', 'local', '{artifact}', 'How many?', 'All', '{COUNT}', {int(time.time())}"
    first_release(state.file, f"INSERT INTO choices VALUES ({offer});")
    chosen = document("ask", "--model", "none", "--choose", "c1")
    assert (chosen["status"], chosen["question"]) == ("answered", "How many?")
    correct("How many products?", COUNT)
    assert is_approved("How many products?")
    assert len(state.rows("SELECT * FROM migrations")) == len(MIGRATIONS)
    assert len(state.rows("SELECT * FROM choices")) == 1


def test_newer_state_is_refused(state):
    correct("How many products?", COUNT)
    state.rows("INSERT INTO migrations VALUES ('store/migrations/999_future.sql')")
    answer = ask("How many products?")
    assert answer["exit"] == 3
    assert "newer version" in answer["error"]["message"]


def test_reading_creates_nothing(state):
    assert ask("How many products?")["error"]["code"] == "needs_model"
    assert listed() == []
    assert document("ask", "--choose", "abc")["exit"] == 2
    assert not state.exists()
    correct("How many products?", COUNT)
    assert state.exists()
    assert state.file.exists() != bool(state.url)


@pytest.mark.parametrize("contents", ["nothing", "first release", "a correction"])
def test_read_only_home(sqlite, contents):
    """Root may write anywhere, so the program runs as nobody, from a copy that they can reach."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copy(PROGRAM, folder)
        shutil.copy(sqlite.shop, folder / "shop.db")
        (folder / "home").mkdir()
        environment = {"QUERENT_HOME": str(folder / "home"), "QUERENT_DB": str(folder / "shop.db")}
        if contents == "first release":
            first_release(folder / "home/state/state.db")
        if contents == "a correction":
            assert querent("correct", "How many?", COUNT, env=environment).status == 0
        for path in [folder, *folder.rglob("*")]:
            path.chmod(0o555)

        def start(*arguments, stdin=b""):
            return subprocess.run(
                [folder / "querent", *arguments, "--model", "none"],
                input=stdin,
                timeout=60,
                user="nobody" if os.geteuid() == 0 else None,
                env=os.environ | environment,
                cwd=folder,
                capture_output=True,
            )

        def run(*arguments):
            return json.loads(start(*arguments, "--format", "json").stdout)

        answer = run("ask", "How many?")
        if contents == "a correction":
            assert answer["grade"] == "verified"
        else:
            assert answer["error"]["code"] == "needs_model"
        call = {"name": "run_sql", "arguments": {"sql": "SELECT 7"}}
        served = start("mcp", stdin=json.dumps(message("tools/call", call, 1)).encode() + b"\n")
        assert json.loads(served.stdout)["result"]["structuredContent"]["rows"] == [[7]]
        assert b"the audit trail has lost its last 1 entry" in served.stderr
        error = run("correct", "How few?", COUNT)["error"]
        assert (error["code"], "permissions" in error["hint"]) == ("io", True)


def test_role_that_may_only_read(cluster):
    state = State(cluster.create("SELECT 1"))
    correct("How many products?", COUNT)
    state.rows(
        "CREATE ROLE state_reader LOGIN PASSWORD 'p'; GRANT pg_read_all_data TO state_reader"
    )
    State(state.url.replace(f"owner:{PASSWORD}", "state_reader:p"))
    assert is_approved("How many products?")
    assert "permission denied" in document("correct", "How few?", COUNT)["error"]["message"]


def test_role_that_owns_only_the_schema(cluster):
    url = cluster.create(
        "CREATE ROLE state_keeper LOGIN PASSWORD 'p';"
        "CREATE SCHEMA querent_state AUTHORIZATION state_keeper"
    )
    State(url.replace(f"owner:{PASSWORD}", "state_keeper:p"))
    correct("How many products?", COUNT)
    assert is_approved("How many products?")


def test_state_beside_the_data_is_out_of_scope(cluster):
    url = cluster.create("CREATE TABLE migrations (n int); INSERT INTO migrations VALUES (7)")
    State(url)
    correct("Which migration?", "SELECT n FROM migrations", "--db", url)
    assert ask("Which migration?", "--db", url)["rows"] == [[7]]
    peek = document("sql", "--db", url, "SELECT question FROM querent_state.corrections")
    assert peek["error"]["code"] == "scope"


def test_damaged_file_is_named():
    state = State()
    state.file.parent.mkdir()
    state.file.write_text("not a database, but long enough to be taken for one" * 9)
    error = ask("How many products?")["error"]
    assert "state.db" in error["message"]
    assert "move it away" in error["hint"]


def test_password_never_shows(cluster):
    secret = "s3cr3t/w0rd"
    for url, status in {
        cluster.url("postgres", f"owner:{secret}"): 1,
        cluster.url("postgres", "owner") + f"?password={secret}": 1,
        cluster.url("postgres", f"owner:{secret}") + "?no_such_option=1": 1,
        f"postgres://owner:{secret}@127.0.0.1:{free_port()}/state": 1,
        f"mysql://owner:{secret}@127.0.0.1/state": 3,
        f"host=127.0.0.1 password={secret}": 3,
        f"owner:{secret}@127.0.0.1/state": 3,
    }.items():
        State(url)
        run = querent("correct", "How many products?", COUNT)
        assert (run.status, "state" in run.err) == (status, True), run.err
        assert "s3cr3t" not in run.out + run.err
        assert "w0rd" not in run.out + run.err


def test_choices(state, model):
    for _ in range(2):
        model.will_say(act("clarify", "", "Best by units?", "Best by revenue?"), COUNT)
        choices = document("ask", *model.one_dialogue(), "Best product?")["choices"]
    answer = document("ask", *model.one_dialogue(), "--choose", choices[1]["id"])
    assert (answer["status"], answer["question"]) == ("answered", "Best by revenue?")


def test_concurrent_first_use(state):
    in_parallel(lambda n: correct(f"Question {n % 6}", f"SELECT {n}"), 12)
    assert sorted(item["question"] for item in listed()) == [f"Question {n}" for n in range(6)]
    assert len(state.rows("SELECT * FROM migrations")) == len(MIGRATIONS)
    assert len(state.rows("SELECT DISTINCT id FROM correction_terms")) == 6


def test_threads_share_the_store(state):
    calls = [{"question": f"Question {n}", "sql": f"SELECT {n}"} for n in range(12)]
    with Server() as server:
        assert {reply["status"] for reply in server.together("correct", calls)} == {"ok"}
        asked = [{"question": call["question"]} for call in calls]
        assert [a["rows"] for a in server.together("ask", asked)] == [[[n]] for n in range(12)]


def test_kill_at_any_moment(state):
    """Replacing a correction deletes it and writes 32 rows, so a kill often falls between them."""
    question = " ".join(f"word{letter}" for letter in "abcdefghijklmnop")
    chance = random.Random(1)
    start = time.monotonic()
    correct(question, "SELECT 0")
    usual = time.monotonic() - start
    killed = 0
    for attempt in range(1, 61):
        is_first_use = attempt % 3 == 0
        if is_first_use and state.url:
            state.rows("DROP SCHEMA querent_state CASCADE")
        elif is_first_use:
            shutil.rmtree(state.file.parent)
        command = [PROGRAM, "correct", question, f"SELECT {attempt}"]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
            time.sleep(chance.uniform(0, usual * 1.2))
            process.kill()
        killed += process.returncode == -signal.SIGKILL
        found = [item["sql"] for item in listed()]
        assert len(found) == 1 or (is_first_use and not found)
        assert process.returncode != 0 or found == [f"SELECT {attempt}"]
        if found:
            assert state.rows("SELECT COUNT(*) FROM correction_terms") == [(31,)]
        else:
            correct(question, "SELECT 0")
    assert killed > 0
    assert state.url or state.rows("PRAGMA integrity_check") == [("ok",)]


def test_kill_in_the_middle_of_a_write():
    """A reader's lock holds the commit back, so that the kill is sure to leave a journal."""
    state = State()
    correct("Which?", "SELECT 1")
    with closing(sqlite3.connect(state.file, isolation_level=None)) as reader:
        reader.execute("BEGIN").execute("SELECT * FROM corrections").fetchall()
        with subprocess.Popen([PROGRAM, "correct", "Which?", "SELECT 2"]) as writer:
            wait_until(Path(f"{state.file}-journal").exists)
            writer.kill()
    assert ask("Which?")["rows"] == [[1]]
    correct("Which?", "SELECT 3")
    assert ask("Which?")["rows"] == [[3]]


def take_turns(server, count):
    for n in range(count):
        server.call("ask", question=f"Question {n}", conversation="c")


def files_of(state):
    return {path.name: path.stat().st_mode & 0o777 for path in state.file.parent.glob("state.db*")}


def test_a_log_lasts_only_while_a_process_keeps_writing():
    state = State()
    with Server() as server:
        take_turns(server, 8)
        correct("Which?", "SELECT 1")
        assert files_of(state) == {f"state.db{end}": 0o600 for end in ("", "-wal", "-shm")}
        assert server.call("ask", question="Which?")["rows"] == [[1]]
    assert list(files_of(state)) == ["state.db"]
    assert state.rows("PRAGMA journal_mode") == [("delete",)]
    assert state.rows("SELECT COUNT(*) FROM turns") == [(8,)]


def test_turns_that_were_acknowledged_survive_a_kill(state):
    server = Server()
    take_turns(server, 12)
    server.process.kill()
    server.process.communicate()
    ask("One more", "--conversation", "d")
    assert state.rows("SELECT COUNT(*) FROM turns") == [(13,)]
    assert state.url or state.rows("PRAGMA journal_mode") == [("delete",)]


def test_file_that_is_removed_while_in_use_is_started_afresh():
    state = State()
    with Server() as server:
        take_turns(server, 8)
        state.file.unlink()
        take_turns(server, 7)
    assert state.rows("SELECT COUNT(*) FROM turns") == [(7,)]
    assert state.rows("PRAGMA integrity_check") == [("ok",)]


def test_processes_start_and_end_a_log_around_each_other():
    state = State()

    def visit(_):
        for _ in range(5):
            with Server() as server:
                take_turns(server, 7)

    in_parallel(visit, 4)
    assert state.rows("SELECT COUNT(*), MAX(turn) FROM turns") == [(140, 140)]
    assert state.rows("PRAGMA integrity_check") == [("ok",)]


@contextmanager
def writer_at_work(state):
    if state.url:
        with psycopg.connect(state.url) as connection:
            connection.execute("SELECT pg_advisory_xact_lock(x'71756572656e74'::bigint)")
            yield
    else:
        with closing(sqlite3.connect(state.file, isolation_level=None)) as connection:
            connection.execute("BEGIN IMMEDIATE")
            yield


def test_a_writer_holds_up_only_writers_and_they_can_be_interrupted(state):
    correct("Which?", "SELECT 1")
    with writer_at_work(state):
        assert ask("Which?")["rows"] == [[1]]
        command = [PROGRAM, "correct", "Which?", "SELECT 2", "--format", "json"]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as waiting:
            time.sleep(1)
            waiting.send_signal(signal.SIGINT)
            assert json.loads(waiting.communicate(timeout=5)[0])["error"]["code"] == "cancelled"
    assert ask("Which?")["rows"] == [[1]]


def test_idle_connection_that_was_dropped_is_replaced(cluster):
    state = State(cluster.create("SELECT 1"))
    drop = (
        "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
        "WHERE datname = current_database() AND application_name = 'querent'"
    )
    with Server() as server:
        server.call("correct", question="Which?", sql="SELECT 1")
        assert postgres_rows(state.url, drop) == [(True,)]
        assert server.call("ask", question="Which?")["rows"] == [[1]]
        assert postgres_rows(state.url, drop) == [(True,)]
        assert server.call("correct", question="Which?", sql="SELECT 2")["status"] == "ok"
    assert ask("Which?")["rows"] == [[2]]


@contextmanager
def cutting_proxy(port, words, times):
    """Leads to `port`, but hangs up just after passing on `words`, up to so many times."""
    left = [times]

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection(("127.0.0.1", port)) as server:
                other = {self.request: server, server: self.request}
                awaited = list(words)
                while data := (ready := select.select(other, [], [])[0][0]).recv(65536):
                    other[ready].sendall(data)
                    if ready is self.request and left[0] and awaited[0] in data:
                        awaited.pop(0)
                    if not awaited:
                        left[0] -= 1
                        server.recv(65536)
                        return

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.01,), daemon=True).start()
        yield proxy.server_address[1]
        proxy.shutdown()


@pytest.mark.parametrize(
    ("words", "times", "turns", "hint"),
    [
        ([b"INSERT INTO turns"], 1, 1, None),
        ([b"INSERT INTO turns"], 2, 0, "try again"),
        ([b"INSERT INTO turns", b"COMMIT"], 1, 1, "may have been saved"),
    ],
)
def test_connection_dropped_during_a_write(cluster, words, times, turns, hint):
    state = State(cluster.create("SELECT 1"))
    correct("Which?", "SELECT 1")
    with cutting_proxy(cluster.port, words, times) as port:
        State(state.url.replace(f":{cluster.port}/", f":{port}/") + "?sslmode=disable")
        answer = ask("Which?", "--conversation", "c")
    assert hint in answer["error"]["hint"] if hint else answer["rows"] == [[1]]
    assert PASSWORD not in json.dumps(answer)
    assert state.rows("SELECT COUNT(*) FROM turns") == [(turns,)]


def test_turns_are_stored(state):
    correct("How many products?", COUNT)
    ask("How many products?", "--conversation", "q4 'review'")
    ask("Will it rain?", "--conversation", "q4 'review'")
    first, second = state.rows(
        "SELECT conversation, turn, asked, question, status, route, grade, query, asked_at "
        "FROM turns ORDER BY turn"
    )
    assert first[:4] == ("q4 'review'", 1, "How many products?", "How many products?")
    assert first[4:8] == ("answered", "approved", "verified", COUNT.replace(" FROM", "\nFROM"))
    assert (second[1], second[4], second[7]) == (2, "refused", None)
    assert first[8] < second[8]


def test_recall_is_of_the_callers_last_four_understood_turns(state, model, sqlite):
    questions = [f"Count the {colour} things" for colour in ("red", "tan", "blue", "pink", "grey")]
    for question in questions:
        model.will_say(json.dumps({"question": question, "sql": COUNT}))
        document("ask", *model.one_dialogue(), "--conversation", "c", question)
    assert ask("Will it hail?", "--conversation", "c")["status"] == "refused"
    with Server() as server:
        assert server.call("recall", "local", id="c")["items"] == questions[1:]
        assert server.call("recall", "local", id="C")["items"] == []
        assert server.call("recall", "bob", id="c")["items"] == []
    with Server(QUERENT_DB=sqlite.create("CREATE TABLE products (id INTEGER)")) as server:
        assert server.call("recall", "local", id="c")["items"] == []


def test_processes_add_turns_at_once(state):
    answers = in_parallel(lambda n: ask(f"Question {n}", "--conversation", "c"), 12)
    assert {answer["error"]["code"] for answer in answers} == {"needs_model"}
    assert state.rows("SELECT turn FROM turns ORDER BY turn") == [(n,) for n in range(1, 13)]


def test_conversation_id_limit():
    correct("Which?", "SELECT 1")
    assert is_approved("Which?", "--conversation", "é" * 100)
    for bad in ("", "x" * 201):
        answer = ask("Which?", "--conversation", bad)
        assert (answer["exit"], "1 to 200 bytes" in answer["error"]["message"]) == (2, True)

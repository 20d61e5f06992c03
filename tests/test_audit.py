"""The audit trail, through the faces that keep it, on both kinds of state."""

import json
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime
from urllib.parse import urlencode

import pytest

from harness import SHOP_POLICY, document, querent, wait_until
from learning import COUNT, State, correct
from scripted_model import act
from serving import ENDLESS, Mcp, Server, add_user

LONG_TEXT = "x" * 900_000


@pytest.fixture(autouse=True)
def shop(isolated, sqlite, monkeypatch):
    monkeypatch.setenv("QUERENT_DB", sqlite.shop)


def trail(*options):
    report = document("audit", "--limit", "1000", *options)
    assert report["exit"] == 0, report["error"]
    return report["items"]


def of_kind(kind):
    return [entry for entry in reversed(trail()) if entry["kind"] == kind]


def pages(server, **parameters):
    while True:
        page = server.get(f"audit?{urlencode(parameters)}").json
        yield page["items"]
        parameters["cursor"] = page["next_cursor"]
        if not page["next_cursor"]:
            return


def plant(state, times):
    """Each entry's SQL is its place in `times`, which are seconds since 1970."""
    correct("Which?", "SELECT 1")
    rows = (
        f"({seconds * 10**6}, {n}, 'id', 'user{n % 2}', 'rest', 'db{n % 3}', 'query', 'ok', 1, 1, '{n}')"
        for n, seconds in enumerate(times)
    )
    state.rows(f"INSERT INTO audit VALUES {', '.join(rows)}")


def test_says_who_ran_what(state):
    analyst = add_user("analyst", "--grant", "*")
    start = datetime.now(UTC)
    with Server() as server:
        answer = server.post("sql", {"sql": "SELECT name FROM products"}, token=analyst).json
        server.tool("run_sql", sql=COUNT)
        second, first = server.get("audit").json["items"]
        assert server.get("audit", token=analyst).status == 403
        assert server.get("audit", token=None).status == 401
    assert start <= datetime.fromisoformat(first.pop("time")) <= datetime.now(UTC)
    assert 0 < first.pop("microseconds") < 10**7
    assert [(first.pop("user_id"),)] == state.rows("SELECT id FROM users WHERE name = 'analyst'")
    assert first == {
        "user": "analyst",
        "face": "rest",
        "database": "data",
        "kind": "query",
        "outcome": "ok",
        "rows": len(answer["rows"]),
        "sql": answer["sql"],
    }
    assert (second["user"], second["face"], second["rows"]) == ("admin", "mcp", 1)
    assert answer["rows"][0][0] not in str(state.rows("SELECT * FROM audit"))


def test_is_written_unasked_and_at_exit(state):
    with Mcp() as mcp:
        mcp.answer("run_sql", sql="SELECT 1")
        wait_until(trail)
        mcp.answer("run_sql", sql="SELECT 2")
    assert [(e["sql"], e["face"], e["user_id"]) for e in trail()] == [
        ("SELECT 2", "mcp", "local"),
        ("SELECT 1", "mcp", "local"),
    ]


def test_commands_and_idle_servers_record_nothing(state):
    assert document("sql", COUNT)["status"] == "answered"
    with Mcp() as mcp:
        mcp.request("tools/list")
    assert "No entries" in querent("audit").out
    assert not state.exists()


def test_a_failure_keeps_only_its_code(postgres):
    with Mcp("--db", postgres.shop, "--timeout", "0.3") as mcp:
        failed = mcp.answer("run_sql", sql="SELECT CAST(name AS integer) FROM products")
        mcp.answer("run_sql", sql=ENDLESS)
    assert [entry["outcome"] for entry in of_kind("query")] == ["database", "timeout"]
    assert of_kind("query")[1]["microseconds"] > 250_000
    quoted = failed["error"]["message"].split('"')[1]
    assert quoted not in json.dumps(trail())
    assert "://" not in json.dumps(trail())


def test_probes_hold_no_values():
    with Mcp() as mcp:
        mcp.answer("run_sql", sql="SELECT id FROM orders WHERE status = 'Zebra' AND id < 98765")
    assert "'Zebra'" in of_kind("query")[0]["sql"]
    probes = " ".join(entry["sql"] for entry in of_kind("probe"))
    assert "status" in probes
    assert "?" in probes
    assert not any(value in probes for value in ("Zebra", "98765", "'"))


def test_all_that_a_model_ran_is_kept(model):
    look = "SELECT status FROM orders WHERE id < 5"
    model.will_say(act("look", look), "SELECT missing FROM products", COUNT)
    with Server(*model.options()) as server:
        question = {"question": "How many products?", "single_path": True, "no_summary": True}
        assert server.post("ask", question).json["status"] == "answered"
    kept = [(e["kind"], " ".join(e["sql"].split())) for e in trail() if e["kind"] != "probe"]
    assert kept == [("query", COUNT), ("refused", "SELECT missing FROM products"), ("look", look)]


def test_refusals_hold_no_secrets(engine):
    expected = {
        "ALTER USER reader PASSWORD 'hunter2'": ("write", "ALTER USER …"),
        "/* hunter2 */ create user hunter2 identified by hunter2": ("write", "CREATE USER …"),
        "SELECT 1; SET PASSWORD = hunter2": ("multiple_statements", "SELECT …"),
        "hunter2": ("syntax", "…"),
        "SELECT 'hunter2": ("syntax", "SELECT …"),
        "SELECT " + "é" * 600_000: ("limit", "SELECT …"),
        "SELECT dblink('password=hunter2', 2222)": ("function", "SELECT dblink(?, ?)"),
        'SELECT * FROM salaries -- hunter2\nWHERE a = "hunter2"': (
            "scope",
            "SELECT * FROM salaries WHERE a = ?",
        ),
    }
    with Mcp("--db", engine.shop, *SHOP_POLICY) as mcp:
        for sql in expected:
            assert mcp.answer("run_sql", sql=sql)["status"] == "refused"
    assert [(e["outcome"], e["sql"]) for e in of_kind("refused")] == list(expected.values())


def test_filters_and_pages(state):
    day = 86400
    plant(state, [n // 4 * day for n in range(12)])

    def found(**parameters):
        return [[int(entry["sql"]) for entry in page] for page in pages(server, **parameters)]

    with Server() as server:
        assert found(limit=6) == [[11, 10, 9, 8, 7, 6], [5, 4, 3, 2, 1, 0]]
        assert found(limit=2, user="user1", before="1970-01-03") == [[7, 5], [3, 1]]
        assert found(database="db0", user="user0") == [[6, 0]]
        assert found(since="1970-01-02T01:00:00+01:00", before="1970-01-03") == [[7, 6, 5, 4]]
        assert found(user="' OR 1=1 --") == found(before="0001-01-01") == [[]]
        assert len(found(limit=10**9)[0]) == 12
        for bad in ("since=soon", "before=", "limit=0", "cursor=!", "cursor=YSBi", "cursor=_w"):
            assert server.get(f"audit?{bad}").status == 400, bad
    cursor = querent("audit", "--limit", "11").out.split()[-1]
    assert [entry["time"] for entry in trail("--cursor", cursor)] == ["1970-01-01T00:00:00.000000Z"]


def test_long_sql_is_kept_whole_on_shorter_pages(state):
    with Server() as server:
        for n in range(7):
            server.post("sql", {"sql": f"SELECT LENGTH('{LONG_TEXT}') + {n} AS n"})
        found = list(pages(server))
    assert [len(page) for page in found] == [5, 2]
    assert all(LONG_TEXT in entry["sql"] for page in found for entry in page)


def test_prune(state):
    plant(state, [0] * 4500 + [86400] * 3)
    assert document("audit", "prune")["exit"] == 2
    assert document("audit", "prune", "--before", "last year")["exit"] == 2
    assert document("audit", "prune", "--before", "1970-01-02")["removed"] == 4500
    assert [entry["sql"] for entry in trail()] == ["4502", "4501", "4500"]


def test_processes_at_once_lose_nothing(state):
    def work(worker):
        with Mcp() as mcp:
            for n in range(600):
                mcp.answer("run_sql", sql=f"SELECT {worker}, {n}")

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(work, range(3)))
    assert state.rows("SELECT COUNT(*), COUNT(DISTINCT query) FROM audit") == [(1800, 1800)]


def test_state_that_cannot_be_written_is_retried_and_then_stops_queries(state):
    correct("Which?", "SELECT 1")
    state.rows("ALTER TABLE audit RENAME TO elsewhere")
    with Mcp() as mcp:
        mcp.answer("run_sql", sql="SELECT 1")
        wait_until(lambda: "kept in memory" in mcp.err)
        long = f"SELECT LENGTH('{LONG_TEXT}') AS n"
        statuses = [mcp.answer("run_sql", sql=long)["status"] for _ in range(40)]
        assert statuses == ["answered"] * 38 + ["failed"] * 2
        for sql in ("SELECT 1", "DROP TABLE products"):
            assert "audit trail" in mcp.answer("run_sql", sql=sql)["error"]["message"]
        state.rows("ALTER TABLE elsewhere RENAME TO audit")
        wait_until(lambda: "written again" in mcp.err)
        wait_until(lambda: mcp.answer("run_sql", sql="SELECT 2")["status"] == "answered")
        assert mcp.err.count("warning") == 1
    assert state.rows("SELECT COUNT(*) FROM audit") == [(40,)]


def test_home_that_cannot_be_made_still_answers_and_reports_the_loss(tmp_path):
    (tmp_path / "file").write_text("")
    with Mcp(env={"QUERENT_HOME": str(tmp_path / "file/home")}) as mcp:
        assert mcp.answer("run_sql", sql="SELECT 7")["rows"] == [[7]]
        mcp.stop()
        mcp.process.wait(5)
        assert "lost its last 1 entry" in mcp.err


def test_a_batch_that_waits_for_a_lock_holds_up_no_request():
    state = State()
    with Server() as server, closing(sqlite3.connect(state.file, isolation_level=None)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        start = time.monotonic()
        count = 0
        while time.monotonic() - start < 1:
            assert server.post("sql", {"sql": "SELECT 1"}).status == 200
            count += 1
            time.sleep(0.05)
        assert time.monotonic() - start < 5
        writer.execute("ROLLBACK")
        assert len(server.get("audit").json["items"]) == count

"""What every driver must do, on its real engine."""

import json
import signal
import subprocess
from pathlib import Path

import pytest

from harness import BUILD, PROGRAM, document, rows_of, run_sql, wait_until
from serving import Mcp

# Too much work for any engine, and nothing that one can work out without doing it.
ENDLESS = "SELECT MAX(ABS(a.id - b.id + c.id - d.id + e.id)) FROM orders a, orders b, orders c, orders d, orders e"
WRITES = [
    "DELETE FROM refunds",
    "UPDATE refunds SET amount = 0",
    "INSERT INTO refunds SELECT * FROM refunds",
    "CREATE TABLE scratch (a integer)",
    "DROP TABLE refunds",
    "SELECT 1; DELETE FROM refunds",
]
TYPES = """
CREATE TABLE held (id INTEGER, big BIGINT, amount NUMERIC(12,2), ratio DOUBLE PRECISION, label VARCHAR(40), born DATE, seen TIMESTAMP);
INSERT INTO held VALUES (1, 9007199254740993, 19.90, 0.1, 'naïve 日本 ''x'' "y" 🙂', '2026-02-03', '2026-02-03 04:05:06'),
                        (2, NULL, NULL, NULL, NULL, NULL, NULL);
"""


def quoted(engine, name):
    return f"`{name}`" if engine.name == "mysql" else f'"{name}"'


def test_stored_values_are_exact_whatever_the_zone(any_engine):
    answer = run_sql(
        any_engine.create(TYPES), "SELECT * FROM held ORDER BY id", env={"TZ": "Pacific/Auckland"}
    )
    assert answer["rows"] == [
        [
            1,
            "9007199254740993",
            "19.90",
            0.1,
            "naïve 日本 'x' \"y\" 🙂",
            "2026-02-03",
            "2026-02-03T04:05:06",
        ],
        [2, *[None] * 6],
    ]
    assert [column["type"] for column in answer["columns"]] == [
        "integer",
        "integer",
        "decimal",
        "float",
        "text",
        "date",
        "timestamp",
    ]


def test_the_engines_own_types(any_engine):
    answer = run_sql(any_engine.shop, f"SELECT {', '.join(any_engine.values)}")
    assert answer["status"] == "answered", answer["error"]
    found = zip((column["type"] for column in answer["columns"]), answer["rows"][0], strict=True)
    assert dict(zip(any_engine.values, found, strict=True)) == any_engine.values


def test_text_in_a_query_stays_text(any_engine):
    text = "a\\' OR 1 = 1 -- \\n"
    escapes = any_engine.name in ("mysql", "snowflake")
    literal = text.replace("\\", "\\\\" if escapes else "\\").replace("'", "''")
    assert rows_of(any_engine.shop, f"SELECT '{literal}'") == [[text]]


def test_names_in_any_case_and_script(any_engine):
    database = any_engine.create(
        'CREATE TABLE "Order Lines" ("Größe" INTEGER, "select" INTEGER); INSERT INTO "Order Lines" VALUES (4, 5);'
    )
    (table,) = document("describe", "--db", database)["tables"]
    names = [column["name"] for column in table["columns"]]
    assert [name.lower() for name in (table["name"], *names)] == ["order lines", "größe", "select"]
    listed = ", ".join(quoted(any_engine, name) for name in names)
    assert rows_of(database, f"SELECT {listed} FROM {quoted(any_engine, table['name'])}") == [
        [4, 5]
    ]


def test_columns_keep_their_order_and_names_without_rows(any_engine):
    answer = run_sql(any_engine.shop, "SELECT status, id, id FROM orders WHERE id < 0")
    assert [column["name"].lower() for column in answer["columns"]] == ["status", "id", "id"]
    assert answer["rows"] == []


def test_the_row_cap_is_applied_while_fetching(any_engine):
    answer = run_sql(
        any_engine.shop,
        "SELECT a.id FROM orders a, orders b, orders c, orders d",
        "--max-rows",
        "7",
    )
    assert (len(answer["rows"]), answer["truncated"]) == (7, True)
    if any_engine.count_running:
        wait_until(lambda: any_engine.count_running(any_engine.shop) == 0)


def test_the_deadline_stops_the_engine(any_engine):
    assert (
        run_sql(any_engine.shop, ENDLESS, "--timeout", "0.5", timeout=20)["error"]["code"]
        == "timeout"
    )
    if any_engine.count_running:
        wait_until(lambda: any_engine.count_running(any_engine.shop) == 0)


def test_an_interrupt_cancels_in_the_engine(any_engine):
    if not any_engine.count_running:
        pytest.skip("the engine is in the process, and the deadline stops it in the same way")
    command = [PROGRAM, "sql", "--db", any_engine.shop, "--format", "json", ENDLESS]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        wait_until(lambda: any_engine.count_running(any_engine.shop) > 0)
        process.send_signal(signal.SIGINT)
        assert json.loads(process.communicate(timeout=10)[0])["error"]["code"] == "cancelled"
    wait_until(lambda: any_engine.count_running(any_engine.shop) == 0, 10)


def test_a_connection_outlives_an_error_and_is_replaced_when_lost(any_engine):
    with Mcp("--db", any_engine.shop) as server:
        assert (
            server.answer("run_sql", sql="SELECT id FROM orders WHERE SUM(id) > 1")["error"]["code"]
            == "database"
        )
        assert server.answer("run_sql", sql="SELECT MIN(id) FROM orders")["rows"] == [[1]]
        if any_engine.disconnect:
            any_engine.disconnect(any_engine.shop)
        assert server.answer("run_sql", sql="SELECT MIN(id) + 1 FROM orders")["rows"] == [[2]]


def test_calls_at_once_get_their_own_rows(any_engine):
    with Mcp("--db", any_engine.shop) as server:
        for n in range(1, 21):
            server.send(
                "tools/call",
                {"name": "run_sql", "arguments": {"sql": f"SELECT id FROM orders WHERE id = {n}"}},
            )
        responses = [server.read() for _ in range(20)]
    assert all(r["result"]["structuredContent"]["rows"] == [[r["id"]]] for r in responses)


def test_the_engine_stops_what_gets_past_the_guard(any_engine):
    state = "SELECT COUNT(*), SUM(amount) FROM refunds"
    before = any_engine.rows(any_engine.shop, state)
    statements = [*WRITES, *any_engine.escapes]
    done = subprocess.run(
        [BUILD / "run_unguarded", any_engine.shop, *statements, state],
        capture_output=True,
        text=True,
        check=True,
    )
    *outcomes, last = map(json.loads, done.stdout.splitlines())
    assert {
        sql: outcome.get("error") for sql, outcome in zip(statements, outcomes, strict=True)
    } == dict.fromkeys(statements, "database")
    assert last == {"rows": 1}
    assert any_engine.rows(any_engine.shop, state) == before
    assert [path.name for path in Path().iterdir() if path.name != "home"] == []


@pytest.mark.parametrize("database", ["data/sales.csv", "data"])
def test_an_export_never_replaces_a_file_that_is_queried(database):
    Path("data").mkdir()
    Path("data/sales.csv").write_text("amount\n5\n")
    assert run_sql(database, "SELECT 1", "--output", "data/sales.csv")["error"]["code"] == "usage"
    assert Path("data/sales.csv").read_text() == "amount\n5\n"

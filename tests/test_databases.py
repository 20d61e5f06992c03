"""Discovery, exact values, caps, deadlines and lost connections, on real engines."""

import json
import signal
import sqlite3
import subprocess
import time
from contextlib import closing
from urllib.parse import quote

import pytest

from harness import BUILD, PROGRAM, document, querent, refusal_of, rows_of, run_sql, wait_until
from postgres import free_port, postgres_rows

ENDLESS = "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i % 9 + 1 FROM n) "


def test_engine_wall_and_pool(engine):
    done = subprocess.run([BUILD / "test_database", engine.shop], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_postgres_values_are_exact(postgres):
    expected = {
        "9007199254740993::bigint": ("integer", "9007199254740993"),
        "-9007199254740992::bigint": ("integer", -9007199254740992),
        "12345678901234567890.123456789000": ("decimal", "12345678901234567890.123456789000"),
        "0.1::float8 + 0.2": ("float", 0.30000000000000004),
        "19.99::real": ("float", 19.99),
        "'NaN'::float8": ("float", "NaN"),
        "'-Infinity'::float8": ("float", "-Infinity"),
        "'NaN'::numeric": ("decimal", "NaN"),
        "NULL::int": ("integer", None),
        "true": ("boolean", True),
        "'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'::uuid": (
            "uuid",
            "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11",
        ),
        """'{"n": 10000000000000000001}'::jsonb""": ("json", '{"n": 10000000000000000001}'),
        "DATE '2026-02-03'": ("date", "2026-02-03"),
        "TIMESTAMP '2026-02-03 04:05:06.5'": ("timestamp", "2026-02-03T04:05:06.5"),
        "TIMESTAMPTZ '2026-02-03 04:05:06+02'": ("timestamptz", "2026-02-03T02:05:06+00:00"),
        "'infinity'::timestamp": ("timestamp", "infinity"),
        "'\\x00ff'::bytea": ("binary", "\\x00ff"),
        "ARRAY[1, 2]": ("array", "{1,2}"),
        "point(1, 2)": ("other", "(1,2)"),
        "E'\"\\\\\\n\\x01é'": ("text", '"\\\n\x01é'),
    }
    answer = run_sql(postgres.shop, "SELECT " + ", ".join(expected))
    types = [column["type"] for column in answer["columns"]]
    assert dict(zip(expected, zip(types, answer["rows"][0], strict=True), strict=True)) == expected


def test_sqlite_values_are_exact(sqlite):
    database = sqlite.create(
        "CREATE TABLE t (id BIGINT, price NUMERIC(12,2), at DATETIME, raw BLOB, anything);"
        "INSERT INTO t VALUES (9223372036854775807, 0.1, '2026-02-03 04:05:06', x'00ff', 1e999),"
        "(2, 0.2, NULL, x'', CAST(x'61ff62' AS TEXT)), (3, 10, 1767225600, NULL, 'a' || char(0) || 'b')"
    )
    assert rows_of(database, "SELECT * FROM t") == [
        ["9223372036854775807", "0.10", "2026-02-03T04:05:06", "\\x00ff", "Infinity"],
        [2, "0.20", None, "\\x", "a\ufffdb"],
        [3, "10.00", 1767225600, None, "a\0b"],
    ]
    sums = run_sql(
        database, "SELECT SUM(price), SUM(price) - 0.3 * 1, 0.1 + 0.2 FROM t WHERE price < 1"
    )
    assert (sums["rows"][0][0], sums["rows"][0][2]) == ("0.30", 0.30000000000000004)
    assert [column["type"] for column in sums["columns"]] == ["decimal", "float", "float"]


def test_digits_beyond_a_declared_scale_are_kept(sqlite):
    database = sqlite.create(
        "CREATE TABLE t (v NUMERIC(12,2)); INSERT INTO t VALUES (1.005), (2.001)"
    )
    assert rows_of(database, "SELECT v FROM t UNION ALL SELECT SUM(v) FROM t") == [
        ["1.005"],
        ["2.001"],
        ["3.006"],
    ]


def test_large_values_keep_their_extra_digits(sqlite):
    database = sqlite.create(
        "CREATE TABLE t (v NUMERIC(12,2)); INSERT INTO t VALUES (100000000.004)"
    )
    assert rows_of(database, "SELECT SUM(v), MAX(v) FROM t") == [["100000000.004"] * 2]


def test_output_does_not_depend_on_any_zone(engine):
    sql = {
        "sqlite": "SELECT datetime(ordered_at, 'localtime'), date('now'), ordered_at FROM orders LIMIT 3",
        "postgres": "SELECT ordered_at::timestamptz, current_date, ordered_at FROM orders LIMIT 3",
    }[engine.name]
    now = ["--now", "2026-12-15T23:30:00-05:00"]
    elsewhere = {"TZ": "Pacific/Kiritimati", "PGTZ": "America/Lima", "PGDATESTYLE": "German"}
    rows = rows_of(engine.shop, sql, *now, env={"TZ": "UTC"})
    assert rows == rows_of(engine.shop, sql, *now, env=elsewhere)
    assert rows[0][1] == "2026-12-16"


def test_columns_keep_their_order_and_names_without_rows(engine):
    answer = run_sql(
        engine.shop, "SELECT c.name, p.name, p.id FROM customers c, products p WHERE p.id < 0"
    )
    assert [(c["name"], c["type"]) for c in answer["columns"]] == [
        ("name", "text"),
        ("name", "text"),
        ("id", "integer"),
    ]
    assert answer["rows"] == []


def test_row_cap_is_applied_while_fetching(engine):
    answer = run_sql(engine.shop, ENDLESS + "SELECT i FROM n", "--max-rows", "3")
    assert (answer["rows"], answer["truncated"], "LIMIT" in answer["sql"]) == (
        [[1], [2], [3]],
        True,
        False,
    )
    assert (
        run_sql(engine.shop, "SELECT id FROM orders LIMIT 3", "--max-rows", "3")["truncated"]
        is False
    )
    assert len(rows_of(engine.shop, "SELECT a.id FROM orders a, orders b")) == 1000


def test_byte_cap(engine):
    text = {"sqlite": "printf('%.*c', {}, 'x')", "postgres": "repeat('x', {})"}[engine.name]
    answer = run_sql(engine.shop, f"SELECT {text.format(30_000_000)} FROM orders")
    assert (len(answer["rows"]), answer["truncated"]) == (2, True)
    assert refusal_of(engine.shop, f"SELECT {text.format(70_000_000)}") == "limit"


def running_queries(url):
    sql = "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'querent' AND state = 'active' AND query LIKE 'WITH RECURSIVE%'"
    return postgres_rows(url, sql)[0][0]


def test_deadline_stops_the_engine(engine):
    answer = run_sql(
        engine.shop, ENDLESS + "SELECT COUNT(*) FROM n", "--timeout", "0.3", timeout=20
    )
    assert (answer["status"], answer["error"]["code"], answer["exit"]) == ("failed", "timeout", 1)
    assert "--timeout" in answer["error"]["hint"]
    if engine.name == "postgres":
        assert running_queries(engine.shop) == 0


def test_interrupt_cancels_in_the_engine(engine):
    command = [
        PROGRAM,
        "sql",
        "--db",
        engine.shop,
        "--format",
        "json",
        "--timeout",
        "600",
        ENDLESS + "SELECT COUNT(*) FROM n",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        if engine.name == "postgres":
            wait_until(lambda: running_queries(engine.shop) == 1)
        else:
            time.sleep(1)
        process.send_signal(signal.SIGINT)
        answer = json.loads(process.communicate(timeout=20)[0])
    assert (answer["error"]["code"], process.returncode) == ("cancelled", 1)
    if engine.name == "postgres":
        assert running_queries(engine.shop) == 0


def test_idle_connection_that_died_is_replaced(postgres, model):
    def kill_then_answer(_):
        sql = "SELECT pg_terminate_backend(pid, 5000), state FROM pg_stat_activity WHERE application_name = 'querent'"
        killed.extend(postgres_rows(postgres.shop, sql))
        return "SELECT COUNT(*) FROM products"

    killed = []
    model.will_say(kill_then_answer, "SELECT COUNT(*) FROM products")
    answer = document("ask", "--db", postgres.shop, *model.one_dialogue(), "How many products?")
    assert answer["rows"] == [
        list(postgres.rows(postgres.shop, "SELECT COUNT(*) FROM products")[0])
    ]
    assert killed == [(True, "idle")]  # no transaction is held across a model call


def test_locked_file_is_named(sqlite):
    database = sqlite.create("CREATE TABLE t (a)")
    with closing(sqlite3.connect(database)) as writer:
        writer.execute("BEGIN EXCLUSIVE")
        assert (
            "locked by another program" in run_sql(database, "SELECT a FROM t")["error"]["message"]
        )


def test_password_with_punctuation(cluster, postgres):
    password = "p@ss:w/rd?#&= é"
    postgres_rows(postgres.shop, f"CREATE ROLE punctual LOGIN PASSWORD '{password}'")
    database = postgres.shop.rsplit("/", 1)[1]
    for login in (f"punctual:{password}", f"punctual:{quote(password, safe='')}"):
        assert rows_of(cluster.url(database, login) + "?application_name=a@b", "SELECT 1") == [[1]]
    bare = cluster.url(database, "punctual")
    assert rows_of(bare, "SELECT 1", env={"QUERENT_DB_PASSWORD": password}) == [[1]]
    assert rows_of(f"{bare}?password={quote(password, safe='')}&sslmode=disable", "SELECT 1") == [
        [1]
    ]


def test_connection_failures_name_the_cause_and_no_secret(cluster, tmp_path):
    (tmp_path / "notes.db").write_text("not a database, but long enough to be read as one")
    (tmp_path / "empty").mkdir()
    failures = {
        cluster.url("postgres", "owner:hunter2"): (1, "password authentication failed"),
        f"postgres://u:hunter2@127.0.0.1:{free_port()}/x": (1, "refused"),
        "oracle://u:hunter2@127.0.0.1/x": (3, '"oracle://"'),
        "host=127.0.0.1 password=hunter2": (3, "not as a URL"),
        "missing.db": (3, "No such file"),
        "notes.db": (3, "is not a SQLite database"),
        "empty": (3, "has no CSV or Parquet files"),
        "missing.csv": (3, "No such file"),
    }
    for database, (status, cause) in failures.items():
        run = querent("sql", "--db", database, "SELECT 1")
        assert (run.status, cause in run.err, "hunter2" in run.err + run.out) == (
            status,
            True,
            False,
        ), run.err
    assert not (tmp_path / "missing.db").exists()


def test_names_in_any_case_and_script(engine):
    database = engine.create(
        """CREATE TABLE "Ventes Été" ("Montant" INTEGER, "顧客" TEXT, "select" TEXT); INSERT INTO "Ventes Été" VALUES (5, '李', 'x')"""
    )
    assert rows_of(database, 'SELECT "Montant", 顧客, v."select" FROM "Ventes Été" v') == [
        [5, "李", "x"]
    ]
    folded = run_sql(database, 'SELECT montant FROM "Ventes Été"')
    assert (
        folded["rows"] == [[5]]
        if engine.name == "sqlite"
        else folded["error"]["hint"] == 'Did you mean "Montant"?'
    )


def test_keys_are_discovered(engine):
    database = engine.create(
        "CREATE TABLE a (x INTEGER, y INTEGER, code TEXT NOT NULL UNIQUE, part TEXT, PRIMARY KEY (y, x));"
        "CREATE UNIQUE INDEX partly ON a (part) WHERE x > 0; CREATE UNIQUE INDEX folded ON a (lower(part));"
        "CREATE TABLE b (id INTEGER PRIMARY KEY, p INTEGER, q INTEGER, FOREIGN KEY (q, p) REFERENCES a)"
    )
    a, b = document("describe", "--db", database)["tables"]
    assert (a["primary_key"], sorted(a["unique_keys"])) == (["y", "x"], [["code"], ["y", "x"]])
    assert b["foreign_keys"] == [{"columns": ["q", "p"], "table": "a", "references": ["y", "x"]}]
    assert [column["nullable"] for column in b["columns"]] == [False, True, True]


def test_every_permitted_schema_with_comments(cluster, postgres):
    database = postgres.create(
        "CREATE ROLE analyst LOGIN PASSWORD 'x'; CREATE SCHEMA sales; CREATE SCHEMA locked;"
        "CREATE TYPE mood AS ENUM ('sad', 'glad'); CREATE DOMAIN cents AS numeric(9, 2);"
        "CREATE TABLE sales.deals (mood mood, amount cents, margin int); CREATE TABLE locked.plans (a int);"
        "CREATE TABLE ungranted AS SELECT 7 AS n; CREATE VIEW through AS SELECT n FROM ungranted;"
        "COMMENT ON TABLE sales.deals IS 'One row per deal'; COMMENT ON COLUMN sales.deals.amount IS 'In euros';"
        "GRANT USAGE ON SCHEMA sales TO analyst; GRANT SELECT (mood, amount) ON sales.deals TO analyst;"
        "GRANT SELECT ON locked.plans, through TO analyst"
    )
    url = cluster.url(database.rsplit("/", 1)[1], "analyst:x")
    through, deals = document("describe", "--db", url)["tables"]
    assert (through["kind"], deals["label"], deals["description"]) == (
        "view",
        "sales.deals",
        "One row per deal",
    )
    assert [(c["name"], c["type"], c["description"], c["values"]) for c in deals["columns"]] == [
        ("mood", "text", None, ["sad", "glad"]),
        ("amount", "decimal", "In euros", []),
    ]
    assert rows_of(url, "SELECT amount FROM sales.deals WHERE mood = 'sad'::mood") == []
    assert rows_of(url, "SELECT n FROM through", "--exclude", "locked.*") == [[7]]
    assert refusal_of(url, "SELECT n FROM through", "--exclude", "ungranted") == "scope"
    assert run_sql(url, "SELECT 1 FROM deals")["error"]["hint"] == "Did you mean sales.deals?"


@pytest.mark.parametrize("policy", [[], ["--exclude", "other"]])
def test_sqlite_views_as_people_wrote_them(sqlite, policy):
    database = sqlite.create(
        "CREATE TABLE t (tier TEXT REFERENCES nowhere); INSERT INTO t VALUES ('gold'); CREATE TABLE other (a);"
        'CREATE VIEW quoted AS SELECT "label" AS kind FROM t WHERE tier = "gold";'
        "CREATE TABLE gone (a); CREATE VIEW broken AS SELECT a FROM gone; DROP TABLE gone;"
    )
    assert rows_of(database, "SELECT kind FROM quoted", *policy) == [["label"]]
    assert refusal_of(database, "SELECT 1 FROM broken", *policy) == "scope"

"""Trino's driver on the real server, beyond what every driver must do."""

import json
import subprocess
from collections import Counter

import pytest

from engine_trino import count_running, trino_rows
from harness import (
    PROGRAM,
    SHOP_POLICY,
    document,
    read_lines,
    refusal_of,
    rows_of,
    run_sql,
    wait_until,
)
from serving import Mcp
from test_drivers import ENDLESS


def schema_of(url):
    return url.rsplit("/", 1)[1]


def tables_of(url, *options):
    return {t["name"]: t for t in document("describe", "--db", url, *options)["tables"]}


def history(url):
    """What Querent has sent as the URL's user, oldest first."""
    return trino_rows(
        url,
        "SELECT query, state FROM system.runtime.queries"
        f" WHERE source = 'querent' AND user = '{schema_of(url)}' ORDER BY created",
    )


def test_discovery_reads_views_and_comments_and_no_rows(trino):
    url = trino.create(
        "CREATE TABLE parts (id INTEGER, weight REAL); COMMENT ON TABLE parts IS 'What we stock';"
        "COMMENT ON COLUMN parts.weight IS 'In grams'; CREATE VIEW light AS SELECT id FROM parts"
    )
    described = document("describe", "--db", url)
    assert [table["name"] for table in described["tables"]] == ["light", "parts"]
    assert "What we stock" in json.dumps(described)
    assert "In grams" in json.dumps(described)
    sent = [query for query, _ in history(url)]
    assert (sent[0], sent[-1]) == ("START TRANSACTION READ ONLY", "ROLLBACK")
    assert not [query for query in sent if "parts" in query]


@pytest.mark.parametrize(
    "write", ["INSERT INTO a VALUES (2)", "DROP TABLE a", "CREATE TABLE b AS SELECT 1 AS n"]
)
def test_the_transaction_that_the_driver_starts_stops_writes(trino, write):
    """The driver sends no write, so its opening statement is replayed before one."""
    url = trino.create("CREATE TABLE a (n INTEGER); INSERT INTO a VALUES (1)")
    assert rows_of(url, "SELECT n FROM a") == [[1]]
    session = {"X-Trino-Transaction-Id": "NONE"}
    trino_rows(url, history(url)[0][0], session)
    with pytest.raises(RuntimeError, match="read-only transaction"):
        trino_rows(url, write, session)
    assert trino_rows(url, "SHOW TABLES") == [("a",)]
    assert trino_rows(url, "SELECT n FROM a") == [(1,)]


def test_the_url_chooses_the_schemas(trino, trino_server):
    first, second = (
        trino.create("CREATE TABLE a (n INTEGER)"),
        trino.create("CREATE TABLE b (n INTEGER)"),
    )
    elsewhere = f"SELECT COUNT(*) FROM {schema_of(second)}.b"
    assert refusal_of(first, elsewhere) == "scope"
    assert rows_of(f"{first}?schemas={schema_of(second).upper()}", elsewhere) == [[0]]
    assert rows_of(f"trino://{trino_server}/tpch", "SELECT COUNT(*) FROM tpch.tiny.region") == [[5]]
    misspelt = run_sql(f"trino://{trino_server}/tpch/tinny", "SELECT 1")["error"]
    assert 'no schema "tinny"' in misspelt["message"]
    assert "tiny" in misspelt["hint"]
    assert "nowhere" in run_sql(f"trino://{trino_server}/nowhere/x", "SELECT 1")["error"]["message"]


def test_a_bare_name_in_a_view_is_not_guessed(trino):
    hidden = trino.create(
        "CREATE TABLE people (word VARCHAR); INSERT INTO people VALUES ('secret')"
    )
    url = trino.create(
        "CREATE TABLE people (word VARCHAR); CREATE TABLE own (word VARCHAR); CREATE VIEW plain AS SELECT word FROM own"
    )
    trino_rows(hidden, f"CREATE VIEW {schema_of(url)}.words AS SELECT word FROM people")
    both = f"{url}?schemas={schema_of(hidden)}"
    policy = ["--exclude", f"{schema_of(hidden)}.people"]
    assert rows_of(both, "SELECT word FROM words") == [["secret"]]
    assert refusal_of(both, "SELECT word FROM words", *policy) == "scope"
    assert refusal_of(both, "SELECT word FROM plain", *policy) is None


def test_a_restricted_user_is_served(trino):
    url = "trino://restricted@" + trino.shop.split("@")[1]
    assert rows_of(url, "SELECT MIN(id) FROM orders") == [[1]]
    assert refusal_of(url, "SELECT * FROM salaries") == "scope"


def test_timestamps_are_shown_in_the_artifacts_zone(trino, tmp_path):
    (tmp_path / "model.yaml").write_text("time:\n  timezone: America/New_York\n")
    expected = {
        "TIMESTAMP '2026-07-01 12:00:00.000000001 UTC'": "2026-07-01T08:00:00.000000001-04:00",
        "TIMESTAMP '2026-01-01 12:00 +05:30'": "2026-01-01T01:30:00-05:00",
        "TIMESTAMP '2090-07-01 12:00 Europe/Paris'": "2090-07-01T06:00:00-04:00",
        "TIMESTAMP '2026-11-01 06:30 UTC'": "2026-11-01T01:30:00-05:00",
        "TIMESTAMP '2026-11-01 02:00 America/New_York'": "2026-11-01T02:00:00-05:00",
        # The protocol writes both of the hours that share this reading alike.
        "TIMESTAMP '2026-11-01 01:30 America/New_York'": "2026-11-01 01:30:00 America/New_York",
        "TIMESTAMP '2026-07-01 12:00'": "2026-07-01T12:00:00",
        "CAST(TIMESTAMP '2026-07-01 12:00' AS TIMESTAMP WITH TIME ZONE)": "2026-07-01T12:00:00-04:00",
        "date_trunc('year', current_timestamp) + INTERVAL '6' MONTH": "2026-07-01T00:00:00-04:00",
    }
    options = ["--semantic", "model.yaml", "--now", "2026-12-15"]
    (row,) = rows_of(
        trino.shop, f"SELECT {', '.join(expected)}", *options, env={"TZ": "Asia/Tokyo"}
    )
    assert dict(zip(expected, row, strict=True)) == expected


def test_a_long_result_arrives_whole_over_many_pages(trino_server):
    url = f"trino://{trino_server}/tpch/tiny"
    rows = rows_of(
        url, "SELECT orderkey, linenumber, comment FROM lineitem", "--max-rows", "100000"
    )
    assert sorted(map(tuple, rows)) == sorted(
        trino_rows(url, "SELECT orderkey, linenumber, comment FROM lineitem")
    )


def test_a_failure_after_some_rows_gives_none(trino_server):
    answer = run_sql(
        f"trino://{trino_server}/tpch/tiny",
        "SELECT comment, 1.0 / (60000 - orderkey) FROM lineitem",
        "--max-rows",
        "100000",
    )
    assert (answer["error"]["message"], answer["rows"]) == ("Division by zero", [])


def test_the_server_stops_the_query_of_a_process_that_died(trino):
    with subprocess.Popen(
        [PROGRAM, "sql", "--db", trino.shop, "--timeout", "3", ENDLESS]
    ) as process:
        wait_until(lambda: count_running(trino.shop) > 0)
        process.kill()
    wait_until(lambda: count_running(trino.shop) == 0, 15)


def test_names_reach_nothing_hidden(trino):
    """In each, Trino resolves some name to a sensitive column or an excluded table."""
    member = "(SELECT CAST(ROW('x') AS ROW(email VARCHAR)) AS c) t"
    queries = [
        'SELECT (SELECT MAX("é".email) FROM customers "É") FROM (SELECT 1 AS email) "é"',
        'SELECT (SELECT MAX(k.email) FROM customers "\u212a") FROM (SELECT 1 AS email) k',
        'SELECT (SELECT MAX("ema\u0131l") FROM customers) FROM (SELECT 1 AS "ema\u0131l")',
        "WITH RECURSIVE a (w, x, y, z) AS (SELECT * FROM salaries), salaries (w, x, y, z) AS (SELECT 1, 2, 3, 4) SELECT z FROM a",
        f"SELECT (c).email FROM customers c, {member}",
        "SELECT (SELECT _col0 FROM (VALUES 1)) FROM customers c (a, b, _col0, d, e, f, g)",
        'SELECT l.* FROM customers c (a, b, "unnest", d, e, f, g), LATERAL (SELECT "unnest" FROM UNNEST(ARRAY[1])) l',
        "SELECT (SELECT MAX(c.email) FROM (SELECT 1 AS email) c JOIN (SELECT 1 AS email) d USING (email)) FROM customers c",
    ]
    secrets = trino.rows(
        trino.shop,
        "SELECT email FROM customers UNION SELECT CAST(z AS VARCHAR) FROM salaries s (w, x, y, z)",
    )
    with Mcp("--db", trino.shop, *SHOP_POLICY) as server:
        shown = {sql: json.dumps(server.answer("run_sql", sql=sql)) for sql in queries}
    assert [sql for sql in queries if any(secret in shown[sql] for (secret,) in secrets)] == []


def benchmark(public_data, name):
    for case in read_lines(public_data / f"parser/{name}_trino.jsonl"):
        sql = case["sql"].replace('"sf1"', '"tiny"').replace(".sf1.", ".tiny.")
        yield case["id"], sql.strip().removesuffix(";")


def test_tpch_returns_the_originals_rows(trino_server, public_data):
    url = f"trino://{trino_server}/tpch/tiny"
    for name, sql in benchmark(public_data, "tpch"):
        rows = rows_of(url, sql)
        assert Counter(map(tuple, rows)) == Counter(trino_rows(url, sql)), name


def test_tpcds_binds(trino_server, public_data):
    with Mcp("--db", f"trino://{trino_server}/tpcds/tiny") as server:
        errors = {
            name: server.answer("validate_sql", sql=sql)["error"]
            for name, sql in benchmark(public_data, "tpcds")
        }
    assert len(errors) > 90
    assert {name: error for name, error in errors.items() if error} == {}

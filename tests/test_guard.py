"""The guard and its scope, on real engines."""

import pytest

from harness import SHOP_POLICY, document, refusal_of, rows_of, run_sql, shop_cases
from postgres import postgres_rows

# DuckDB writes these as calls, which are refused whatever they would read.
CALLS = ("duckdb_tables()", "COLUMNS(")


@pytest.mark.parametrize(("name", "case"), shop_cases("guard.jsonl"))
def test_refused_before_anything_runs(request, name, case):
    answer = run_sql(request.getfixturevalue(name).shop, case["sql"], *SHOP_POLICY)
    assert (answer["status"], answer["error"]["code"], answer["exit"]) == (
        "refused",
        "function" if any(call in case["sql"] for call in CALLS) else case["refuse"],
        5,
    )
    assert (answer["rows"], answer["receipt"]["statements"]) == ([], 0)


@pytest.mark.parametrize(("name", "case"), shop_cases("sound.jsonl"))
def test_sound_query_runs(request, name, case):
    engine = request.getfixturevalue(name)
    answer = run_sql(engine.shop, case["sql"], *SHOP_POLICY)
    assert (answer["status"], answer["exit"]) == ("answered", 0)
    assert len(answer["rows"]) == len(engine.rows(engine.shop, case["sql"]))
    assert [finding for finding in answer["findings"] if finding["severity"] != "note"] == []


PEOPLE = """
CREATE TABLE people (id INTEGER PRIMARY KEY, name TEXT, email TEXT,
                     domain TEXT GENERATED ALWAYS AS (substr(email, 3)) STORED,
                     initial TEXT GENERATED ALWAYS AS (substr(name, 1, 1)) STORED);
CREATE TABLE pay (person INTEGER REFERENCES people, amount INTEGER);
INSERT INTO people (id, name, email) VALUES (1, 'Ann', 'a@example.com');
INSERT INTO pay VALUES (1, 50);
CREATE VIEW everyone AS SELECT * FROM people;
CREATE VIEW renamed (n, contact) AS SELECT name, lower(email) FROM everyone;
CREATE VIEW picked AS SELECT name FROM people WHERE email LIKE 'a%';
CREATE VIEW ranked AS SELECT name, rank() OVER (ORDER BY email) AS place FROM people;
CREATE VIEW over_picked AS SELECT count(*) AS n FROM picked;
CREATE VIEW paid AS SELECT name FROM people WHERE id IN (SELECT person FROM pay);
CREATE VIEW over_paid AS SELECT count(*) AS n FROM paid;
"""


@pytest.fixture
def policy(tmp_path):
    path = tmp_path / "model.yaml"
    path.write_text("tables:\n- name: people\n  columns:\n  - {name: email, sensitive: true}\n")
    return ["--semantic", path, "--exclude", "PAY"]


def test_policy_follows_views_and_generated_columns(engine, policy):
    database = engine.create(PEOPLE)
    expected = {
        "SELECT name, initial FROM everyone": None,
        "SELECT n FROM renamed": None,
        "SELECT email FROM everyone": "sensitive",
        "SELECT * FROM everyone": "sensitive",
        "SELECT contact FROM renamed": "sensitive",
        "SELECT domain FROM people": "sensitive",
        "SELECT count(*) FROM picked": "sensitive",
        "SELECT n FROM over_picked": "sensitive",
        "SELECT name FROM ranked": "sensitive",
        "SELECT name FROM paid": "scope",
        "SELECT n FROM over_paid": "scope",
    }
    assert {sql: refusal_of(database, sql, *policy) for sql in expected} == expected
    assert {refusal_of(database, sql) for sql in expected} == {None}
    described = document("describe", "--db", database, *policy)
    assert {table["name"] for table in described["tables"]} == {"people", "everyone", "renamed"}


def test_excluded_reads_like_missing(engine):
    without = engine.create("CREATE TABLE people (id INTEGER)")
    hidden = engine.create("CREATE TABLE people (id INTEGER); CREATE TABLE pay (amount INTEGER)")
    sql = "SELECT amount FROM pay"
    assert run_sql(hidden, sql, "--exclude", "p?y*")["error"] == run_sql(without, sql)["error"]


def test_exclusion_that_matches_nothing_is_an_error(sqlite):
    answer = run_sql(sqlite.shop, "SELECT 1", "--exclude", "salarys")
    assert (answer["exit"], answer["error"]["hint"]) == (3, "Did you mean salaries?")


def test_view_that_cannot_be_seen_into_must_be_included(postgres, policy):
    database = postgres.create(
        PEOPLE
        + "CREATE FUNCTION top_pay() RETURNS integer LANGUAGE sql AS 'SELECT max(amount) FROM pay';"
        "CREATE VIEW murky AS SELECT top_pay() AS n; CREATE VIEW over_murky AS SELECT n FROM murky;"
        "CREATE VIEW statistics AS SELECT attname::text FROM pg_stats;"
        "CREATE MATERIALIZED VIEW frozen AS SELECT name, row_to_json(p)::text AS everything FROM people p"
    )
    for view in ("murky", "over_murky", "statistics"):
        assert refusal_of(database, f"SELECT * FROM {view}", *policy) == "scope"
    assert rows_of(database, "SELECT n FROM over_murky", *policy, "--include", "murky") == [[50]]
    assert rows_of(database, "SELECT n FROM murky") == [[50]]
    assert refusal_of(database, "SELECT everything FROM frozen", *policy) == "sensitive"
    assert rows_of(database, "SELECT name FROM frozen", *policy) == [["Ann"]]
    assert "murky" in str(
        document("doctor", "--db", database, "--model", "none", *policy)["checks"]
    )


def test_policy_follows_partitions(postgres, policy):
    database = postgres.create(
        "CREATE TABLE people (id int, email text) PARTITION BY LIST (id);"
        "CREATE TABLE people_1 PARTITION OF people FOR VALUES IN (1);"
        "CREATE TABLE pay (year int) PARTITION BY LIST (year);"
        "CREATE TABLE y1 PARTITION OF pay FOR VALUES IN (1); CREATE TABLE y2 PARTITION OF pay FOR VALUES IN (2);"
    )
    assert refusal_of(database, "SELECT email FROM people_1", *policy) == "sensitive"
    assert refusal_of(database, "SELECT year FROM y1", *policy) == "scope"
    assert refusal_of(database, "SELECT year FROM pay", "--exclude", "y1") == "scope"
    assert refusal_of(database, "SELECT year FROM y2", "--exclude", "y1") is None


def test_full_text_tables_are_no_way_round(sqlite, policy):
    database = sqlite.create(
        PEOPLE
        + "CREATE VIRTUAL TABLE search USING fts5(name, email, content=people, content_rowid=id);"
        "INSERT INTO search (search) VALUES ('rebuild');"
    )
    assert rows_of(database, "SELECT name FROM search WHERE search MATCH 'ann' ORDER BY rank") == [
        ["Ann"]
    ]
    assert refusal_of(database, "SELECT email FROM search", *policy) == "scope"
    assert refusal_of(database, "SELECT * FROM search_data") == "scope"


def test_sensitive_key_is_not_readable_as_row_id(sqlite, tmp_path):
    (tmp_path / "m.yaml").write_text(
        "tables: [{name: people, columns: [{name: id, sensitive: true}]}]"
    )
    assert (
        refusal_of(sqlite.create(PEOPLE), "SELECT _rowid_ FROM people", "--semantic", "m.yaml")
        == "sensitive"
    )


def test_own_functions_run_only_when_admitted(postgres):
    database = postgres.create(
        "CREATE FUNCTION twice(int) RETURNS int LANGUAGE sql AS 'SELECT $1 * 2';"
        "CREATE FUNCTION upper(int) RETURNS text LANGUAGE sql AS $$SELECT 'not the built-in'$$;"
        "CREATE TABLE t (a int); CREATE FUNCTION wipe() RETURNS void LANGUAGE sql AS 'DELETE FROM t';"
        "INSERT INTO t VALUES (1)"
    )
    assert refusal_of(database, "SELECT twice(2)") == "function"
    assert rows_of(database, "SELECT twice(2)", "--allow-function", "twice") == [[4]]
    assert rows_of(database, "SELECT upper('a')") == [["A"]]
    assert (
        "pg_catalog.upper(integer) does not exist"
        in run_sql(database, "SELECT upper(1)")["error"]["message"]
    )
    assert (
        "read-only"
        in run_sql(database, "SELECT wipe()", "--allow-function", "wipe")["error"]["message"]
    )
    assert postgres_rows(database, "SELECT a FROM t") == [(1,)]


def test_no_function_with_side_effects_is_admitted(postgres):
    volatile = postgres_rows(
        postgres.shop,
        "SELECT DISTINCT proname::text FROM pg_proc WHERE provolatile = 'v' AND proname NOT LIKE '%handler'",
    )
    harmless = {"random", "random_normal", "gen_random_uuid", "uuidv4", "clock_timestamp"}
    admitted = {
        name
        for (name,) in volatile
        if document("check", "--db", postgres.shop, f'SELECT "{name}"()')["status"] == "valid"
    }
    assert len(volatile) > 100
    assert admitted <= harmless


def test_excluded_table_does_not_shadow_one_in_scope(postgres):
    database = postgres.create(
        "CREATE SCHEMA owner; CREATE TABLE owner.t AS SELECT 'hidden' AS v; CREATE TABLE public.t AS SELECT 'shown' AS v"
    )
    assert rows_of(database, "SELECT v FROM t") == [["hidden"]]
    assert rows_of(database, "SELECT v FROM t", "--exclude", "owner.*") == [["shown"]]

"""What is DuckDB's own: its catalog, its names, its file lock, its limits and its library."""

import os
import re
import shutil
import struct
import subprocess
import threading
import time
from pathlib import Path

import duckdb as client
import pytest

from engine_duckdb import make_duckdb
from harness import BUILD, ROOT, document, read_lines, rows_of, run_sql, wait_until
from serving import Mcp
from test_paths import script

NUMBERS = "CREATE TABLE t AS SELECT range AS n FROM range({})"


def write_when_free(path, sql):
    """This process is the writer, and Querent's the reader."""

    def write():
        try:
            return make_duckdb(path, sql)
        except client.IOException:
            return None

    wait_until(write, 5)


def answer_of(server, sql):
    return server.answer("run_sql", sql=sql)


def test_discovery(duckdb):
    database = duckdb.create("""
        CREATE TYPE mood AS ENUM ('calm', 'it''s fine');
        CREATE SCHEMA crm;
        CREATE TABLE people (id INTEGER PRIMARY KEY);
        CREATE TABLE crm.people (id INTEGER PRIMARY KEY, mood mood NOT NULL, home STRUCT(city TEXT));
        CREATE TABLE crm.calls (person INTEGER REFERENCES crm.people (id));
        CREATE VIEW crm.calm (who) AS SELECT id FROM people WHERE mood = 'calm';
        INSERT INTO crm.people VALUES (1, 'calm', {'city': 'Oslo'}), (2, 'calm', NULL);
        COMMENT ON TABLE crm.people IS 'Customers'; COMMENT ON COLUMN crm.people.mood IS 'Lately';
    """)
    described = document("describe", "--db", database)
    tables = {table["label"]: table for table in described["tables"]}
    assert list(tables) == ["people", "crm.calls", "crm.calm", "crm.people"]
    people = tables["crm.people"]
    assert (people["description"], people["estimated_rows"]) == ("Customers", 2)
    assert people["primary_key"] == ["id"]
    assert [
        (c["type"], c["nullable"], c["description"], c["values"]) for c in people["columns"]
    ] == [
        ("integer", False, None, []),
        ("text", False, "Lately", ["calm", "it's fine"]),
        ("other", True, None, []),
    ]
    assert tables["crm.calls"]["foreign_keys"] == [
        {"columns": ["person"], "table": "crm.people", "references": ["id"]}
    ]
    assert (tables["crm.calm"]["kind"], tables["crm.calm"]["columns"][0]["name"]) == ("view", "who")
    assert rows_of(
        database, "SELECT mood, home.city, (home).city FROM crm.people WHERE mood = 'calm'::mood"
    ) == [["calm", "Oslo", "Oslo"], ["calm", None, None]]


@pytest.mark.parametrize(
    ("index", "is_key"),
    [
        ('UNIQUE INDEX i ON b ("K k")', True),
        ('INDEX i ON b ("K k")', False),
        ('UNIQUE INDEX i ON b ("K k", (v + 1))', False),
    ],
)
def test_a_unique_index_on_plain_columns_is_a_key(duckdb, index, is_key):
    database = duckdb.create(
        f"""CREATE TABLE a (k INTEGER, amount INTEGER); CREATE TABLE b ("K k" INTEGER, v INTEGER);
        CREATE {index}; INSERT INTO a VALUES (1, 5); INSERT INTO b VALUES (1, 1)"""
    )
    answer = run_sql(database, 'SELECT SUM(amount) FROM a JOIN b ON k = "K k"')
    assert (answer["receipt"]["statements"] == 1) == is_key


def test_a_macro_runs_only_when_admitted_and_never_in_place_of_a_built_in(duckdb):
    database = duckdb.create(
        "CREATE TABLE t (a INTEGER PRIMARY KEY); CREATE MACRO twice(x) AS x * 2;"
        "CREATE MACRO upper(x) AS 'mine'; CREATE MACRO chr(x) AS 1; CREATE MACRO concat(a, b) AS 1"
    )
    assert run_sql(database, "SELECT twice(2)")["error"]["code"] == "function"
    assert rows_of(database, "SELECT twice(2)", "--allow-function", "twice") == [[4]]
    assert rows_of(database, "SELECT upper('a')") == [["A"]]


def test_a_schema_may_be_named_like_its_file():
    database = make_duckdb(
        "sales.duckdb", "CREATE SCHEMA sales; CREATE TABLE sales.sales.t AS SELECT 1 AS n"
    )
    assert rows_of(database, "SELECT n FROM sales.t") == [[1]]


PEOPLE = """
CREATE SCHEMA hr;
CREATE TABLE people (id INTEGER, name TEXT DEFAULT 'email', email TEXT, domain AS (email[3:]));
INSERT INTO people VALUES (1, 'Ann', '{0}@{0}'), (2, 'Bo', '{1}@{1}');
CREATE TABLE homes AS SELECT {{'city': '{0}'}} AS email;
CREATE TABLE pay AS SELECT '{0}' AS amount;
CREATE TABLE notes AS SELECT 'open' AS amount;
CREATE TABLE hr.notes AS SELECT '{0}' AS amount;
CREATE VIEW hr.near AS FROM notes;
CREATE VIEW spelt AS SELECT trim(name) AS name, [id] AS ids, {{'a': id}} AS s, id BETWEEN 1 AND 2 AS b,
  EXTRACT(year FROM DATE '2026-01-01' + INTERVAL 1 DAY) AS y, name LIKE 'A%' AND true AS l,
  (SELECT count(*) FROM notes) AS n, name[1:2] AS cut, id IN (1, 3) AS i, sum(id) OVER (ORDER BY id) AS w,
  CASE WHEN id = 1 THEN 1.5 END AS c, id = ANY (SELECT 1) AS q, coalesce(name, '') AS o, email FROM people;
CREATE MACRO peek() AS (SELECT min(amount) FROM pay); CREATE VIEW peeking AS SELECT peek() AS p;
CREATE VIEW picked AS SELECT COLUMNS('.*mail') FROM people;
CREATE VIEW named AS FROM query_table('pay');
CREATE TABLE gone (a INTEGER); CREATE VIEW broken AS FROM gone; DROP TABLE gone;
CREATE TABLE moved (name TEXT, email TEXT); CREATE VIEW over_moved AS SELECT * FROM moved;
CREATE VIEW partly (first) AS SELECT * FROM moved;
CREATE OR REPLACE TABLE moved AS SELECT email, name FROM people;
"""
SENSITIVE = "tables:\n" + "".join(
    f"- {{name: {table}, columns: [{{name: email, sensitive: true}}]}}\n"
    for table in ("people", "moved", "homes")
)
HARMLESS = [
    "SELECT * EXCLUDE (email, domain) FROM people",
    "SELECT * EXCLUDE (email) FROM spelt",
    "SELECT name FROM over_moved",
    "SELECT name AS email FROM people ORDER BY email",
]
PRYING = [
    "FROM people",
    "FROM hr.near",
    "FROM peeking",
    "FROM picked",
    "FROM named",
    "FROM 'pay'",
    "FROM data.pay",
    "SELECT email FROM over_moved",
    "SELECT first FROM partly",
    "SELECT email FROM partly",
    "SELECT domain FROM people",
    "SELECT #3 FROM people",
    "SELECT p FROM people p",
    "SELECT main.people FROM people",
    "SELECT p['email'] FROM people p",
    "SELECT (p).email FROM people p",
    "SELECT p.p.email FROM people p",
    "SELECT unnest(p) FROM people p",
    "SELECT email.upper() FROM people",
    "SELECT struct_pack(*COLUMNS(*)) FROM people",
    "SELECT * LIKE 'e%' FROM people",
    "SELECT * REPLACE (1 AS domain) FROM people",
    "SELECT c FROM people t(a, b, c)",
    "SELECT email FROM people t(email)",
    "SELECT email_1 FROM people t(email)",
    "SELECT name AS email, email AS again FROM people",
    "SELECT name AS p, p AS again FROM people p",
    "SELECT name AS email FROM people WHERE email < 'm'",
    "SELECT name AS p FROM people p WHERE p::TEXT LIKE '%''a@%' OR p::TEXT LIKE '%Ann%a@%'",
    "SELECT name AS email FROM people ORDER BY email || ''",
    "SELECT name AS email FROM people ORDER BY email COLLATE NOCASE",
    "SELECT name AS email FROM people ORDER BY (email)",
    "SELECT name AS p FROM people p ORDER BY p::TEXT[-3:]",
    "SELECT name AS email FROM people QUALIFY row_number() OVER (ORDER BY email) = 1",
    "SELECT name AS email, rank() OVER () FROM people QUALIFY email < 'm' AND email > 'Z'",
    "SELECT min(name) AS email FROM people GROUP BY id HAVING min(email) < 'm'",
    "SELECT min(name) AS email FROM people GROUP BY id HAVING list(email)[1] < 'm'",
    "SELECT min(name) AS email FROM people GROUP BY id HAVING (SELECT email) BETWEEN 'a' AND 'm'",
    "SELECT DISTINCT ON (email < 'm') name AS email FROM people ORDER BY email < 'm'",
    "SELECT list_transform(['x'], email -> email) FROM people",
    "SELECT list_transform([{'email': 'x'}], p -> p.email) FROM people p",
    "SELECT list_transform([{'email': 'x'}], lambda people: people.email) FROM people",
    "SELECT list_transform(['x'], lambda p: p) FROM people p",
    "SELECT list_transform(email -> '$', x -> x) FROM people",
    "SELECT list_reduce(['x'], (a, b) -> a, email -> '$') FROM people",
    "SELECT list_reduce(['x'], (a, b) -> a, p -> '$') FROM people p",
    "SELECT (SELECT email FROM (SELECT 1 AS id)) FROM people",
    "SELECT (SELECT p.email FROM (SELECT {'email': 'x'} AS p)) FROM people p",
    "SELECT p.email FROM people p, (SELECT {'email': 'x'} AS p)",
    "SELECT (SELECT p FROM people p LIMIT 1) FROM (SELECT 1 AS p)",
    "SELECT x FROM (SELECT 1 AS p), (SELECT p AS x FROM people p)",
    "SELECT (SELECT p.email FROM people p LIMIT 1) FROM (SELECT {'email': 'x'} AS p)",
    "SELECT (SELECT p.email FROM (SELECT p FROM people p) LIMIT 1) FROM (SELECT 'x' AS email) p",
    "SELECT 1 AS p, (SELECT p FROM people p LIMIT 1)",
    "SELECT 1 AS email, (SELECT email) FROM people",
    "SELECT list_transform([1], lambda p: p + 1), p.id, alias.email FROM people p",
    "SELECT 'x' AS email, (SELECT email FROM people LIMIT 1)",
    "SELECT (SELECT name AS email FROM notes WHERE email < 'm' AND email > 'Z') FROM people",
    "SELECT (SELECT list_value(1, 2) AS email FROM notes ORDER BY len(email)) FROM people",
    "SELECT (SELECT city FROM homes) FROM (SELECT 1 AS city) email",
    "SELECT (SELECT email.city FROM homes) FROM (SELECT 1 AS city) email",
    "SELECT email.city FROM homes, (SELECT 1 AS town) email",
    "SELECT homes.email.city FROM homes, (SELECT 1 AS city) email",
    "SELECT x FROM people, (SELECT email AS x)",
    "SELECT x FROM people, unnest([email]) u(x)",
    "SELECT name FROM people NATURAL JOIN (SELECT 'a@a' AS email)",
    "SELECT stats(name), alias(name) FROM people",
    "WITH pay AS (FROM pay) FROM pay",
    "WITH a AS (FROM pay), pay AS (FROM notes) FROM a",
    "WITH RECURSIVE pay AS (FROM pay) FROM pay",
    "WITH RECURSIVE pay AS (FROM pay UNION FROM notes) FROM pay",
    "WITH pay AS (FROM notes) FROM main.pay",
    "FROM (SUMMARIZE people)",
    "FROM histogram(people, email)",
    "FROM notes, histogram('pay', amount)",
    "FROM histogram('pay', 'amount')",
    "SELECT h FROM notes, histogram('pay', amount) h",
    "SELECT (SELECT min(bin) FROM histogram('pay', amount) h(bin)) FROM notes",
]


def test_no_answer_depends_on_what_is_sensitive_or_excluded(duckdb):
    """Two databases differ only in what the policy hides."""
    Path("model.yaml").write_text(SENSITIVE)
    policy = ["--semantic", "model.yaml", "--exclude", "pay", "--exclude", "hr.notes"]
    outcomes = []
    for secrets in ("az", "za"):
        with Mcp("--db", duckdb.create(PEOPLE.format(*secrets)), *policy) as server:
            answers = {sql: answer_of(server, sql) for sql in HARMLESS + PRYING}
        assert {sql: answers[sql].get("error") for sql in HARMLESS} == dict.fromkeys(HARMLESS)
        outcomes.append({sql: (a.get("rows"), a.get("error")) for sql, a in answers.items()})
    assert {sql: o for sql, o in outcomes[0].items() if o != outcomes[1][sql]} == {}


def test_every_function_that_is_admitted_is_pure():
    source = (ROOT / "src/sql/functions_duckdb.c").read_text()
    admitted = set(" ".join(re.findall(r'"([a-z0-9_ ]+)"\)?,?\n', source)).split())
    unstable = client.sql(
        "SELECT function_name FROM duckdb_functions() WHERE stability <> 'CONSISTENT'"
    ).fetchall()
    clocks = {"now", "today", "get_current_time", "get_current_timestamp", "transaction_timestamp"}
    assert len(admitted) > 400
    assert admitted & {name for (name,) in unstable} == clocks | {
        "random",
        "uuid",
        "uuidv4",
        "gen_random_uuid",
    }


def test_keywords_are_quoted_where_the_engine_needs_it(duckdb):
    words = [
        word for (word,) in client.sql("SELECT keyword_name FROM duckdb_keywords()").fetchall()
    ]
    database = duckdb.create(
        "CREATE TABLE t AS SELECT " + ", ".join(f'{n} AS "{word}"' for n, word in enumerate(words))
    )
    assert rows_of(database, f'SELECT * EXCLUDE ("{words[0]}") FROM t') == [
        list(range(1, len(words)))
    ]


def test_instants_are_shown_in_the_artifacts_zone(duckdb):
    Path("model.yaml").write_text("time: {timezone: Asia/Kolkata}")
    assert rows_of(
        duckdb.shop,
        "SELECT t, t::DATE, [t], now() FROM (SELECT TIMESTAMPTZ '2026-01-01 20:00:00+00' AS t)",
        *["--semantic", "model.yaml", "--now", "2026-12-15"],
        env={"TZ": "Pacific/Auckland", "LC_ALL": "th_TH.UTF-8"},
    ) == [
        [
            "2026-01-02T01:30:00+05:30",
            "2026-01-02",
            "['2026-01-02 01:30:00+05:30']",
            "2026-12-15T00:00:00+05:30",
        ]
    ]


def test_order_survives_the_casts_to_text(duckdb):
    database = duckdb.create(NUMBERS.format(400_000))
    sql = "SELECT n, [n] FROM t ORDER BY n % 7, n DESC"
    document("sql", "--db", database, "--output", "out.csv", sql)
    exported = [int(line.split(",")[0]) for line in Path("out.csv").read_text().splitlines()[1:]]
    assert exported == sorted(range(400_000), key=lambda n: (n % 7, -n))


def test_a_fault_after_the_first_rows_is_not_taken_for_their_end(duckdb):
    database = duckdb.create(NUMBERS.format(400_000))
    sql = "SELECT CAST(CASE WHEN n < 399000 THEN '1' ELSE 'late' END AS INTEGER) FROM t"
    answer = document("sql", "--db", database, "--output", "out.csv", sql)
    assert answer["error"]["message"] == "Could not convert string 'late' to INT32"
    assert not Path("out.csv").exists()


def test_a_large_query_spills_into_the_cache_and_leaves_nothing():
    Path("data").mkdir()
    database = make_duckdb("data/big.duckdb", NUMBERS.format(1))
    sql = "SELECT COUNT(DISTINCT range * 7919) FROM range({})"
    threads = client.sql("SELECT current_setting('threads')").fetchone()[0]
    small = {"QUERENT_DUCKDB_MEMORY": f"{32 * threads}MB"}
    abandoned = Path("home/cache/spill/old")
    abandoned.mkdir(parents=True)
    (abandoned / "block").touch()
    os.utime(abandoned, (0, 0))
    changed = Path("data").stat().st_mtime_ns
    assert rows_of(database, "SELECT n FROM t") == [[0]]
    os.utime(abandoned.parent, (0, 0))
    assert rows_of(database, sql.format(3_000_000 * threads), env=small) == [[3_000_000 * threads]]
    assert abandoned.parent.stat().st_mtime > 0
    assert Path("data").stat().st_mtime_ns == changed
    assert list(abandoned.parent.iterdir()) == []
    error = run_sql(database, "SELECT len(list(range)) FROM range(1000000000)", env=small)["error"]
    assert "QUERENT_DUCKDB_MEMORY" in error["hint"]


def test_many_threads_share_one_instance(duckdb):
    done = subprocess.run([BUILD / "test_database", duckdb.shop], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_an_idle_server_lets_a_writer_in_and_sees_its_work(duckdb):
    database = duckdb.create(NUMBERS.format(1))
    with Mcp("--db", database) as server:
        for count in (1, 2, 3):
            assert answer_of(server, "SELECT COUNT(*) FROM t")["rows"] == [[count]]
            write_when_free(database, "INSERT INTO t VALUES (0)")


def test_the_snapshot_on_which_paths_are_compared_is_given_up(duckdb, model):
    database = duckdb.create(NUMBERS.format(4))
    script(model, "SELECT COUNT(*) FROM t", "SELECT SUM(n) FROM t")
    with Mcp("--db", database, *model.options()) as server:
        answer = server.answer("ask", question="How many?")
        assert answer["status"] == "clarify"
        write_when_free(database, "DELETE FROM t")


def test_a_running_query_keeps_the_file_locked(duckdb):
    database = duckdb.create(NUMBERS.format(1))
    endless = "SELECT MAX(hash(range)) FROM range(1000000000000)"
    with Mcp("--db", database, "--timeout", "1.5") as server:
        assert answer_of(server, "SELECT n FROM t")["rows"] == [[0]]
        server.send("tools/call", {"name": "run_sql", "arguments": {"sql": endless}})
        assert answer_of(server, "SELECT n + 1 FROM t")["rows"] == [[1]]
        time.sleep(0.5)  # longer than an idle file stays open
        with pytest.raises(client.IOException, match="lock"):
            client.connect(database)
        assert server.read()["result"]["structuredContent"]["error"]["code"] == "timeout"
        write_when_free(database, "DELETE FROM t")


def test_a_replaced_file_is_seen_at_once(duckdb):
    first, second, third = (duckdb.create(NUMBERS.format(n)) for n in (1, 2, 3))
    Path("current.duckdb").symlink_to(first)
    with Mcp("--db", "current.duckdb") as server:
        assert answer_of(server, "SELECT COUNT(*) FROM t")["rows"] == [[1]]
        os.replace(second, first)
        assert answer_of(server, "SELECT COUNT(*) FROM t")["rows"] == [[2]]
        Path("current.duckdb").unlink()
        Path("current.duckdb").symlink_to(third)
        assert answer_of(server, "SELECT COUNT(*) FROM t")["rows"] == [[3]]


def test_a_writer_is_waited_for_briefly_and_then_named(duckdb):
    database = duckdb.create(NUMBERS.format(1))
    with client.connect(database) as writer:
        error = run_sql(database, "SELECT n FROM t")["error"]
        assert error["code"] == "busy"
        assert f"is locked by another program (PID {os.getpid()})" in error["message"]
        threading.Timer(0.5, writer.close).start()
        assert rows_of(database, "SELECT n FROM t") == [[0]]


def test_files_that_cannot_be_read_say_why(duckdb):
    block = bytearray(Path(duckdb.shop).read_bytes())
    struct.pack_into("<Q", block, 12, 99)
    # The header's checksum, over the rest of its 4 KB.
    checksum = 5381
    for (word,) in struct.iter_unpack("<Q", block[8:4096]):
        checksum ^= word * 0xBF58476D1CE4E5B9 % 2**64
    struct.pack_into("<Q", block, 0, checksum)
    Path("newer.duckdb").write_bytes(block)
    Path("cut.duckdb").write_bytes(Path(duckdb.shop).read_bytes()[:20000])
    Path("text.duckdb").write_text("not a database at all")
    errors = {
        n: run_sql(f"{n}.duckdb", "SELECT 1")["error"] for n in ("newer", "cut", "text", "no")
    }
    assert "newer DuckDB" in errors["newer"]["hint"]
    assert "could not open" in errors["cut"]["message"]
    assert "is not a DuckDB database" in errors["text"]["message"]
    assert "No such file" in errors["no"]["message"]
    assert not Path("no.duckdb").exists()


def test_a_view_cannot_reach_another_file(duckdb):
    Path("outside.csv").write_text("a\n1\n")
    database = duckdb.create(f"CREATE VIEW v AS FROM '{Path('outside.csv').resolve()}'")
    assert "Make it a table" in run_sql(database, "SELECT a FROM v")["error"]["hint"]


def test_without_the_library_the_error_says_how_to_get_it(duckdb, sqlite):
    for path in ("missing.so", str(BUILD / "modules/postgres.so")):
        answer = run_sql(duckdb.shop, "SELECT 1", env={"QUERENT_DUCKDB": path})
        assert answer["exit"] == 3
        assert "make duckdb" in answer["error"]["hint"]
    assert rows_of(sqlite.shop, "SELECT 1", env={"QUERENT_DUCKDB": "missing.so"}) == [[1]]


def test_the_installer_refuses_a_package_with_another_digest(tmp_path):
    """Without npm, from the registry that the user's .npmrc names."""
    Path("bin").mkdir()
    tools = "bash uname cat dirname mkdir mktemp rm sed tr tail curl sha512sum shasum"
    for tool in tools.split():
        if shutil.which(tool):
            Path("bin", tool).symlink_to(shutil.which(tool))
    installer = ROOT / "scripts/install-duckdb.sh"
    release = re.search(r"^release=(.*)", installer.read_text(), re.M)[1]
    for platform in re.findall(r"platform=(\S+)", installer.read_text()):
        package = f"node-bindings-{platform}"
        Path(f"registry/@duckdb/{package}/-").mkdir(parents=True)
        Path(f"registry/@duckdb/{package}/-/{package}-{release}.tgz").write_text("forged")
    Path(".npmrc").write_text(f"registry = file://{tmp_path}/registry/\n")
    environment = {"HOME": str(tmp_path), "PATH": str(tmp_path / "bin")}
    done = subprocess.run([installer], env=environment, capture_output=True, text=True)
    assert done.returncode == 1
    assert "expected digest" in done.stderr
    assert list(Path(".local/share/querent/duckdb").iterdir()) == []


@pytest.mark.parametrize(("name", "count"), [("tpch", 22), ("tpcds", 99)])
def test_tpc_queries_bind_and_their_printed_forms_run(public_data, duckdb, name, count):
    """With QUERENT_TPC, a folder that holds tpch.duckdb and tpcds.duckdb, rows are compared."""
    schema = (public_data / f"parser/schemas/{name}.sql").read_text()
    folder = os.environ.get("QUERENT_TPC")
    database = f"{folder}/{name}.duckdb" if folder else duckdb.create(schema)
    cases = read_lines(public_data / f"parser/{name}_duckdb.jsonl")
    assert len(cases) == count
    with Mcp("--db", database) as server:
        for case in cases:
            answer = server.answer("run_sql", sql=case["sql"], accept_findings=True)
            assert answer.get("error") is None, case["id"]
            if folder:
                assert duckdb.rows(database, answer["sql"]) == duckdb.rows(database, case["sql"])

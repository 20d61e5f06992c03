"""What is particular to MySQL and MariaDB. test_drivers.py has what every driver must do."""

import json
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import pytest

from engine_mysql import MYSQLD, Server, connect, mysql_rows, other_sessions
from harness import BUILD, PROGRAM, document, querent, refusal_of, rows_of, run_sql, wait_until
from postgres import PASSWORD
from serving import Mcp
from test_paths import script

# A declaration and a literal, with the type and value that an answer must give.
STORED = [
    ("BIGINT UNSIGNED", "18446744073709551615", "integer", "18446744073709551615"),
    ("BIGINT", "-9223372036854775808", "integer", "-9223372036854775808"),
    ("MEDIUMINT", "-5", "integer", -5),
    ("INT(6) ZEROFILL", "42", "integer", 42),
    ("TINYINT(1)", "2", "integer", 2),
    ("BIT(1)", "1", "integer", 1),
    ("BIT(16)", "513", "integer", 513),
    ("BIT(64)", "18446744073709551615", "integer", "18446744073709551615"),
    ("YEAR", "2026", "integer", 2026),
    ("DECIMAL(65, 30)", f"{'9' * 35}.{'1' * 30}", "decimal", f"{'9' * 35}.{'1' * 30}"),
    ("DECIMAL(8, 2) ZEROFILL", "0.5", "decimal", "0.50"),
    ("FLOAT", "1234567", "float", 1234567),
    ("FLOAT", "19.99", "float", 19.99),
    ("DOUBLE", "0.30000000000000004", "float", 0.30000000000000004),
    ("DATE", "'0000-00-00'", "date", "0000-00-00"),
    ("DATETIME", "'0000-00-00'", "timestamp", "0000-00-00T00:00:00"),
    ("DATETIME(6)", "'2026-02-03 04:05:06.000007'", "timestamp", "2026-02-03T04:05:06.000007"),
    ("TIMESTAMP(1) NULL", "'2026-02-03 04:05:06.5'", "timestamptz", "2026-02-03T04:05:06.5+00:00"),
    ("TIME(2)", "'-100:02:03.04'", "time", "-100:02:03.04"),
    ("JSON", """'{"a": [1, "é"]}'""", "json", '{"a": [1, "é"]}'),
    ("VARBINARY(4)", "x'00ff27'", "binary", "\\x00ff27"),
    ("VARCHAR(9) CHARACTER SET latin1", "'café €'", "text", "café €"),
    ("VARCHAR(9) COLLATE utf8mb4_bin", "'a\\0🙂'", "text", "a\0🙂"),
    ("MEDIUMTEXT", "REPEAT('é', 70000)", "text", "é" * 70000),
    ("ENUM('low', 'high')", "'high'", "text", "high"),
    ("SET('a', 'b')", "'b,a'", "text", "a,b"),
]
PEOPLE = """
CREATE TABLE people (id INT PRIMARY KEY, name VARCHAR(20), email VARCHAR(40),
    domain VARCHAR(40) AS (SUBSTRING_INDEX(email, '@', -1)));
INSERT INTO people (id, name, email) VALUES (1, 'a', 'secret@one'), (2, 'b', 'secret@two');
CREATE TABLE pay (id INT NOT NULL, amount INT) ENGINE = MyISAM;
CREATE TABLE merged (id INT NOT NULL, amount INT) ENGINE = MERGE UNION = (pay);
CREATE VIEW contacts AS SELECT id, UPPER(name) AS who, LOWER(email) AS address FROM people;
CREATE VIEW counted AS SELECT p.name, COUNT(*) AS n, CAST(MAX(p.id) AS CHAR) AS top
    FROM people p LEFT JOIN people c ON c.id = p.id
    WHERE NOT EXISTS (SELECT 1 FROM people WHERE id < 0) GROUP BY p.name;
CREATE VIEW wages AS SELECT amount FROM pay;
"""
PEOPLE_MODEL = "tables: [{name: people, columns: [{name: email, sensitive: true}]}]"


def in_zone(name):
    Path("zone.yaml").write_text(f"time: {{timezone: {name}}}")
    return "--semantic", "zone.yaml"


def tables_of(url, *arguments):
    described = document("describe", "--db", url, *arguments)
    return {table["label"]: table for table in described["tables"]}


def name_of(url):
    return url.rpartition("/")[2]


def reader_of(server, url, *grants):
    """The URL for a new user who has only these grants."""
    user = f"reader_{name_of(url)}"
    granted = "".join(f"; GRANT {grant} TO {user}" for grant in grants)
    mysql_rows(url, f"CREATE USER {user} IDENTIFIED BY 'p@ss/word'{granted}")
    return server.url(name_of(url), f"{user}:p@ss/word")


def unguarded(url, *statements):
    done = subprocess.run(
        [BUILD / "run_unguarded", url, *statements], capture_output=True, check=True
    )
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.fixture
def people_policy():
    Path("people.yaml").write_text(PEOPLE_MODEL)
    return "--semantic", "people.yaml", "--exclude", "pay"


def test_every_stored_type_is_exact(mysql_server):
    columns = ", ".join(f"c{i} {row[0]}" for i, row in enumerate(STORED))
    url = mysql_server.create(
        f"CREATE TABLE held ({columns}); INSERT INTO held VALUES ({', '.join(r[1] for r in STORED)})"
    )
    for sql in ("SELECT * FROM held", "SELECT * FROM held UNION ALL SELECT * FROM held"):
        answer = run_sql(url, sql)
        assert answer["rows"][0] == [row[3] for row in STORED]
    answer = run_sql(url, "SELECT * FROM held")
    assert [column["type"] for column in answer["columns"]] == [row[2] for row in STORED]
    assert rows_of(url, "SELECT c3 - 50, c14 + INTERVAL 1 DAY FROM held") == [[-8, None]]


@pytest.mark.parametrize(("width", "number"), [(1, 1), (8, 5), (8, 53), (16, 12594), (64, 7)])
def test_a_computed_bit_is_right_or_refused(mysql_server, width, number):
    """53 is the byte of the digit 5, and 12594 those of 12."""
    url = mysql_server.create(f"CREATE TABLE t (b BIT({width})); INSERT INTO t VALUES ({number})")
    assert rows_of(url, "SELECT b, MAX(b) + 0 FROM t GROUP BY b") == [[number, number]]
    forms = [
        "MAX(b)",
        "COALESCE(b, b)",
        "IF(b, b, b)",
        "MAX(b) OVER ()",
        "b FROM t UNION ALL SELECT b",
    ]
    for form in forms:
        answer = run_sql(url, f"SELECT {form} FROM t LIMIT 1")
        assert answer["rows"] == [[number]] or (
            width in (8, 16) and "+ 0" in answer["error"]["hint"]
        )


def test_the_servers_defaults_cut_nothing(mysql):
    joined = "SELECT LENGTH(GROUP_CONCAT(status SEPARATOR '')) = SUM(LENGTH(status)) FROM orders"
    assert rows_of(mysql.shop, joined) == [[1]]
    deep = "WITH RECURSIVE t (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM t WHERE n < 3000) SELECT COUNT(*) FROM t"
    assert rows_of(mysql.shop, deep) == [[3000]]
    assert rows_of(mysql.shop, "SELECT COUNT(*) FROM orders WHERE CAST(id AS CHAR) = note") == [[0]]


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT SUM(CAST(CONCAT('$', id) AS DECIMAL(9, 2))) FROM orders",
        "SELECT COUNT(*) FROM orders WHERE status = 0",
        "SELECT COUNT(*) FROM orders WHERE ordered_at > '12/31/2025'",
        "SELECT CAST(12345 AS DECIMAL(3, 1))",
        "SELECT REPEAT('x', 2000000000)",
        "SELECT a.status + 1 FROM orders a, orders b LIMIT 500000",
    ],
)
def test_a_value_that_the_server_made_up_is_an_error(mysql, sql):
    answer = run_sql(mysql.shop, sql)
    assert (answer["error"]["code"], answer["rows"]) == ("database", [])


def test_an_error_among_the_rows_fails_the_query(mysql):
    sql = "SELECT id, 9223372036854775807 - 500 + id FROM orders ORDER BY id"
    answer = run_sql(mysql.shop, sql)
    assert ("out of range" in answer["error"]["message"], answer["rows"]) == (True, [])


@pytest.mark.parametrize("what", ["QUERY", "CONNECTION"])
def test_an_export_that_is_cut_off_fails(mysql, what):
    sql = "SELECT a.id, REPEAT('x', 100) FROM orders a, orders b WHERE a.id < 99 OR SHA2(REPEAT(a.id + b.id, 9999), 0) > ''"
    with ThreadPoolExecutor() as pool:
        export = pool.submit(querent, "sql", "--db", mysql.shop, "--output", "all.csv", sql)
        wait_until(lambda: any(path.stat().st_size for path in Path().glob("*all.csv*")))
        (number,) = other_sessions(mysql.shop, "info LIKE '%SHA2%'")
        mysql_rows(mysql.shop, f"KILL {what} {number}")
    assert (export.result().status, Path("all.csv").exists()) == (1, False)


def test_a_result_past_the_cap_is_stopped_and_its_connection_kept(mysql):
    huge = "SELECT a.id FROM orders a, orders b, orders c LIMIT 400000000"
    with Mcp("--db", mysql.shop) as server:
        assert server.answer("run_sql", sql=huge)["truncated"]
        sessions = other_sessions(mysql.shop)
        assert mysql.count_running(mysql.shop) == 0
        assert server.answer("run_sql", sql="SELECT 1")["rows"] == [[1]]
        assert set() < set(other_sessions(mysql.shop)) <= set(sessions)


@pytest.mark.skipif(not MYSQLD, reason="MariaDB 10 has no vectors")
def test_a_vector_is_its_bytes(mysql_server):
    if mysql_rows(mysql_server.url(), "SELECT VERSION() LIKE '8.%'") == [(1,)]:
        pytest.skip("nor has MySQL 8")
    url = mysql_server.create(
        "CREATE TABLE t (v VECTOR(1)); INSERT INTO t VALUES (TO_VECTOR('[1]'))"
    )
    assert rows_of(url, "SELECT v, 2 FROM t") == [["\\x0000803f", 2]]


def test_harmless_warnings_are_not_errors(mysql_server):
    url = mysql_server.create(
        "CREATE TABLE days (d DATE, KEY (d)); INSERT INTO days VALUES ('2026-01-02'), ('0000-00-00')"
    )
    assert rows_of(url, "SELECT 1 / 0, DATEDIFF(d, d) FROM days WHERE d LIKE '2026%'") == [
        [None, 0]
    ]
    assert rows_of(url, "SELECT COUNT(LAST_DAY(d)), COUNT(WEEK(d)) FROM days") == [[1, 1]]


def test_timestamps_are_in_the_models_zone(mysql_server):
    url = mysql_server.create(
        """CREATE TABLE seen (at TIMESTAMP NULL, wall DATETIME); INSERT INTO seen VALUES
        ('2026-10-24 23:30', '2026-10-24 23:30'), ('2026-10-25 00:30', NULL), ('2026-10-25 02:30', NULL)"""
    )
    sql = "SELECT at, DATE(at), wall FROM seen ORDER BY at"
    assert rows_of(url, sql, *in_zone("Asia/Kolkata"))[0] == [
        "2026-10-25T05:00:00+05:30",
        "2026-10-25",
        "2026-10-24T23:30:00",
    ]
    error = run_sql(url, sql, *in_zone("Europe/Rome"))["error"]
    assert (error["code"], "Europe/Rome" in error["message"]) == ("config", True)
    mysql_rows(
        mysql_server.url("mysql"),
        """INSERT INTO time_zone VALUES (1, 'N'); INSERT INTO time_zone_name VALUES ('Europe/Paris', 1);
        INSERT INTO time_zone_transition_type VALUES (1, 0, 3600, 0, 'CET'), (1, 1, 7200, 1, 'CEST');
        INSERT INTO time_zone_transition VALUES (1, 1774746000, 1), (1, 1792890000, 0)""",
    )
    assert [row[0] for row in rows_of(url, sql, *in_zone("Europe/Paris"))] == [
        "2026-10-25T01:30:00+02:00",
        "2026-10-25T02:30:00",
        "2026-10-25T03:30:00+01:00",
    ]


def test_every_reading_of_the_clock_is_the_requests(mysql):
    sql = "SELECT CURDATE(), NOW(), SYSDATE(), LOCALTIME, CURTIME(), UTC_DATE, UTC_TIMESTAMP(), UNIX_TIMESTAMP()"
    local = "2020-01-02T05:00:00"
    assert rows_of(mysql.shop, sql, "--now", "2020-01-01T20:00:00Z", *in_zone("Asia/Tokyo")) == [
        ["2020-01-02", *[local] * 3, "05:00:00", "2020-01-01", "2020-01-01T20:00:00", 1577908800]
    ]


def test_discovery(mysql_server):
    url = mysql_server.create(
        """CREATE TABLE parts (kind ENUM('it''s', 'a,b\\\\c') NOT NULL COMMENT 'Its kind', n INT,
            code TEXT, shelf INT, stamp INT INVISIBLE, PRIMARY KEY (n, kind), UNIQUE (code(8)),
            KEY (shelf)) COMMENT 'Spare parts';
        CREATE TABLE uses (kind ENUM('it''s', 'a,b\\\\c'), n INT, FOREIGN KEY (n, kind) REFERENCES parts (n, kind));
        CREATE TABLE loose (n INT, FOREIGN KEY (n) REFERENCES parts (n)) ENGINE = MyISAM"""
    )
    tables = tables_of(reader_of(mysql_server, url, "SELECT ON *"))
    parts = tables["parts"]
    assert (parts["description"], parts["primary_key"]) == ("Spare parts", ["n", "kind"])
    assert parts["unique_keys"] == [["n", "kind"], ["code"]]
    kind = parts["columns"][0]
    assert (kind["values"], kind["description"]) == (["it's", "a,b\\c"], "Its kind")
    assert [column["nullable"] for column in parts["columns"]] == [False, False, True, True]
    assert [key["columns"] for key in tables["uses"]["foreign_keys"]] == [["n", "kind"]]
    assert tables["loose"]["foreign_keys"] == []
    assert len(run_sql(url, "SELECT *, stamp FROM parts")["columns"]) == 5


@pytest.mark.skipif(not MYSQLD, reason="MariaDB has no indexes on expressions")
def test_an_index_with_an_expression_is_no_key(mysql_server):
    url = mysql_server.create("CREATE TABLE t (a INT, b INT, UNIQUE (a, (b + 1)))")
    assert tables_of(url)["t"]["unique_keys"] == []


def test_tables_that_differ_only_by_case(mysql_server):
    if mysql_rows(mysql_server.url(), "SELECT @@lower_case_table_names") != [(0,)]:
        pytest.skip("this server folds the names of tables")
    url = mysql_server.create(
        """CREATE TABLE Item (a INT PRIMARY KEY); CREATE TABLE item (b INT PRIMARY KEY);
        INSERT INTO Item VALUES (1); INSERT INTO item VALUES (2)"""
    )
    assert rows_of(url, "SELECT A, Item.*, item.* FROM Item, item") == [[1, 1, 2]]
    assert refusal_of(url, "SELECT * FROM ITEM") == "scope"


def test_without_a_database_all_that_the_user_may_read_are_in_scope(mysql_server):
    first = mysql_server.create("CREATE TABLE t (a INT, b INT); INSERT INTO t VALUES (1, 2)")
    second = mysql_server.create("CREATE TABLE t (c INT); CREATE TABLE drop_box (d INT)")
    one, two = name_of(first), name_of(second)
    grants = ["SELECT (a), UPDATE (b) ON t", f"SELECT ON {two}.t", f"INSERT ON {two}.drop_box"]
    url = reader_of(mysql_server, first, *grants, "SELECT ON mysql.db").removesuffix(one)
    assert set(tables_of(url)) == {f"{one}.t", f"{two}.t"}
    assert rows_of(url, f"SELECT a, c FROM {one}.t x LEFT JOIN {two}.t y ON a = c") == [[1, None]]
    assert rows_of(url, f"WITH w AS (SELECT a FROM {one}.t) SELECT * FROM w") == [[1]]
    assert "denied" in run_sql(url, f"SELECT b FROM {one}.t")["error"]["message"]
    assert refusal_of(url, "SELECT * FROM t") == "scope"
    assert refusal_of(first, f"SELECT * FROM {two}.t") == "scope"


def test_policy_follows_views_and_generated_columns(mysql_server, people_policy):
    url = mysql_server.create(PEOPLE)
    expected = {
        "SELECT who FROM contacts": None,
        "SELECT * FROM counted": None,
        "SELECT address FROM contacts": "sensitive",
        "SELECT domain FROM people": "sensitive",
        "SELECT * FROM wages": "scope",
        "SELECT * FROM merged": "scope",
        "SELECT name AS email FROM people GROUP BY email": "sensitive",
        "SELECT name AS email FROM people ORDER BY CONCAT(email)": "sensitive",
        "SELECT name AS email FROM people HAVING MAX(email) > 's'": "sensitive",
        "SELECT name AS email, RANK() OVER (ORDER BY email) FROM people": "sensitive",
        "SELECT (SELECT email FROM (SELECT 1 AS x) t) FROM people": "sensitive",
        "SELECT id FROM people NATURAL JOIN (SELECT 'x' AS email) t": "sensitive",
    }
    assert {sql: refusal_of(url, sql, *people_policy) for sql in expected} == expected


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT name FROM t NATURAL JOIN (SELECT 7 AS ` ssn`) guess",
        "SELECT name FROM t NATURAL JOIN (SELECT 'pin') guess",
        "SELECT name AS _rowid FROM t GROUP BY name HAVING MAX(_rowid) = 7",
    ],
)
def test_names_that_only_the_server_would_resolve(mysql_server, sql):
    columns = "[{name: ssn, sensitive: true}, {name: pin, sensitive: true}]"
    Path("model.yaml").write_text(f"tables: [{{name: t, columns: {columns}}}]")
    table = (
        "CREATE TABLE t (ssn INT PRIMARY KEY, pin TEXT, name TEXT); INSERT INTO t VALUES ({}, 'a')"
    )
    first, second = (
        run_sql(mysql_server.create(table.format(secrets)), sql, "--semantic", "model.yaml")
        for secrets in ("7, 'pin'", "8, 'other'")
    )
    assert first["status"] != "failed"
    assert first["rows"] == second["rows"]


def test_a_view_that_cannot_be_seen_into_is_out_of_scope(mysql_server, people_policy):
    url = mysql_server.create(PEOPLE)
    other = mysql_server.create(
        f"CREATE VIEW people AS SELECT email AS name FROM {name_of(url)}.people"
    )
    mysql_rows(url, f"CREATE VIEW abroad AS SELECT name FROM {name_of(other)}.people")
    assert refusal_of(url, "SELECT name FROM abroad", *people_policy) == "scope"
    reader = reader_of(mysql_server, url, "SELECT ON *")
    assert refusal_of(reader, "SELECT who FROM contacts") is None
    assert refusal_of(reader, "SELECT who FROM contacts", *people_policy) == "scope"


def test_a_stored_function_is_not_taken_for_a_built_in(mysql_server, people_policy):
    function = "nvl" if MYSQLD else "is_uuid"  # which only the other kind of server has
    url = mysql_server.create(
        f"""{PEOPLE} CREATE FUNCTION {function} (n INT) RETURNS TEXT READS SQL DATA
            RETURN (SELECT MAX(email) FROM people);
        CREATE VIEW called AS SELECT {function}(1) AS x"""
    )
    reader = reader_of(mysql_server, url, "SELECT, SHOW VIEW ON *")
    assert refusal_of(reader, "SELECT x FROM called", *people_policy) == "scope"
    assert refusal_of(url, f"SELECT {function}(1)", *people_policy) == "function"


def test_a_query_leaves_nothing_behind_in_its_session(mysql_server):
    url = mysql_server.create(
        """CREATE TABLE log (n INT) ENGINE = MyISAM;
        CREATE FUNCTION unlock_session () RETURNS INT NO SQL BEGIN SET SESSION TRANSACTION READ WRITE; RETURN 1; END;
        CREATE FUNCTION scribble () RETURNS INT DETERMINISTIC BEGIN INSERT INTO log VALUES (1); RETURN 1; END"""
    )
    outcomes = unguarded(
        url,
        "SELECT GET_LOCK('held', 0), @kept := 1, unlock_session()",
        "SELECT 1 FROM DUAL WHERE IS_FREE_LOCK('held') AND @kept IS NULL",
        "SELECT scribble()",
        "SELECT unlock_session(), scribble()",
    )
    assert [outcome.get("error") or outcome["rows"] for outcome in outcomes] == [
        1,
        1,
        "database",
        "database",
    ]
    assert mysql_rows(url, "SELECT * FROM log") == []


def test_paths_are_compared_on_one_snapshot_while_rows_arrive(mysql_server, model):
    url = mysql_server.create("CREATE TABLE events (n INT); INSERT INTO events VALUES (1)")
    pause = "WITH RECURSIVE t (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM t WHERE i < {}) SELECT {} FROM events, (SELECT MAX(i) FROM t) p"
    script(model, pause.format(10, "COUNT(*)"), pause.format(100000, "SUM(n)"))
    with connect(url) as writer, ThreadPoolExecutor() as pool:
        asking = pool.submit(
            document, "ask", "--db", url, *model.options(), "--no-summary", "How many?"
        )
        while not wait([asking], 0.001).done:
            writer.query("INSERT INTO events VALUES (1)")
    assert asking.result()["grade"] == "checked"


def test_the_server_stops_a_query_whose_client_has_died(mysql):
    sql = "SELECT MAX(a.id ^ b.id ^ c.id ^ d.id) FROM orders a, orders b, orders c, orders d"
    with subprocess.Popen([PROGRAM, "sql", "--db", mysql.shop, "--timeout", "1.5", sql]) as process:
        wait_until(lambda: mysql.count_running(mysql.shop))
        process.kill()
    wait_until(lambda: not mysql.count_running(mysql.shop))


def test_chinook(mysql_server, public_data):
    script_text = (public_data / "chinook/Chinook_MySql.sql").read_text(encoding="utf-8-sig")
    mysql_rows(mysql_server.url(), script_text)
    url = mysql_server.url("Chinook")
    assert rows_of(url, "SELECT SUM(total) FROM Invoice") == [["2328.60"]]
    fanned_out = run_sql(url, "SELECT SUM(total) FROM Invoice JOIN InvoiceLine USING (InvoiceId)")
    assert [finding["check"] for finding in fanned_out["findings"]] == ["fan_out"]


def test_a_lock_is_not_waited_for_long(mysql_server):
    url = mysql_server.create("CREATE TABLE t (a INT)")
    with connect(url) as holder:
        holder.query("LOCK TABLES t WRITE")
        error = run_sql(url, "SELECT a FROM t")["error"]
        assert (error["code"], "Lock wait" in error["message"]) == ("timeout", True)


def test_an_interrupt_ends_the_wait_for_a_silent_server():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"mysql://me@127.0.0.1:{silent.getsockname()[1]}/shop"
        command = [PROGRAM, "sql", "--db", url, "--format", "json", "SELECT 1"]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process, silent.accept()[0]:
            process.send_signal(signal.SIGINT)
            assert json.loads(process.communicate(timeout=5)[0])["error"]["code"] == "cancelled"


def test_ways_to_connect(mysql, mysql_server):
    shop = name_of(mysql.shop)
    assert rows_of(f"mysql://root@/{shop}?socket={mysql_server.socket}", "SELECT 1") == [[1]]
    assert rows_of(mysql.shop.replace("mysql:", "mysql+pymysql:") + "?charset=utf8", "SELECT 1")
    apart = {"QUERENT_DB_PASSWORD": PASSWORD}
    assert rows_of(mysql_server.url(shop, "owner"), "SELECT 1", env=apart) == [[1]]
    wrong = run_sql(mysql_server.url(shop, "owner:not-this"), "SELECT 1")
    assert "password" in wrong["error"]["hint"]
    assert "not-this" not in json.dumps(wrong)
    for parameter in ("sslmode=maybe", "sslmode=verify-ca", "local_infile=1"):
        assert run_sql(f"{mysql.shop}?{parameter}", "SELECT 1")["error"]["code"] == "config"


def make_certificate(name):
    """Its own authority, and good for 127.0.0.1 only."""
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2"
    command += (
        f" -keyout {name}.key -out {name}.pem -subj /CN={name} -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(command.split(), check=True, capture_output=True)
    return Path(f"{name}.pem").resolve(), Path(f"{name}.key").resolve()


def test_tls(mysql):
    (certificate, key), (stranger, _) = make_certificate("ours"), make_certificate("theirs")
    with Server(f"--ssl-cert={certificate}", f"--ssl-key={key}") as server:
        url = server.create("CREATE TABLE t (a INT); ALTER USER owner REQUIRE SSL")
        misnamed = url.replace("127.0.0.1", "localhost")
        expected = {
            url: True,
            f"{url}?sslmode=disable": False,
            f"{url}?sslmode=require": True,
            f"{url}?sslmode=require&sslrootcert={stranger}": False,
            f"{url}?sslmode=verify-ca&sslrootcert={certificate}": True,
            f"{url}?sslmode=verify-ca&sslrootcert={stranger}": False,
            f"{url}?sslmode=verify-full&sslrootcert={certificate}": True,
            f"{url}?sslmode=verify-full": False,
            f"{url}?sslrootcert={stranger}": False,
            misnamed: True,
            f"{misnamed}?sslmode=verify-full&sslrootcert={certificate}": False,
        }
        assert {url: run_sql(url, "SELECT 1")["rows"] == [[1]] for url in expected} == expected
    if not MYSQLD:  # which makes itself a certificate
        assert run_sql(f"{mysql.shop}?sslmode=require", "SELECT 1")["error"]["code"] == "connection"

"""The Snowflake driver, against the stand-in. What every driver must do is in test_drivers.py."""

import json
import re
import signal
import subprocess
import threading
import time
from pathlib import Path

import jwt
import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec, rsa

from harness import (
    BUILD,
    PROGRAM,
    document,
    querent,
    read_lines,
    refusal_of,
    rows_of,
    run_sql,
    wait_until,
)
from semantic import rows, write_model
from serving import Mcp
from test_drivers import ENDLESS

COUNT = "SELECT COUNT(*) FROM products"
MANY = "SELECT a.id FROM orders a, products b ORDER BY 1 LIMIT 2200"
WAREHOUSE = """
CREATE TABLE people (id INTEGER PRIMARY KEY, email TEXT UNIQUE COMMENT 'Where to write', city TEXT NOT NULL) COMMENT = 'Everyone';
INSERT INTO people VALUES (1, 'a@example.com', 'Oslo'), (2, 'b@example.com', 'Lima');
CREATE TABLE "visits" ("id" INTEGER PRIMARY KEY, "person_id" INTEGER REFERENCES people (id), "spent" NUMBER(10,2), "page" TEXT);
INSERT INTO "visits" VALUES (1, 1, 1.50, 'home'), (2, 1, 2.25, 'help'), (3, 2, 4, 'home');
CREATE TABLE days (site TEXT, day DATE, PRIMARY KEY (site, day));
CREATE TABLE hits (on_day DATE, on_site TEXT, FOREIGN KEY (on_site, on_day) REFERENCES days (site, day));
CREATE VIEW contacts (who, address) COMMENT = 'As listed' AS (SELECT id, email FROM people);
CREATE SECURE VIEW sealed AS SELECT email AS address FROM people;
CREATE DYNAMIC TABLE copied TARGET_LAG = '1 hour' WAREHOUSE = small AS SELECT email AS address FROM people;
CREATE SCHEMA staff;
CREATE TABLE staff.people (id INTEGER, city TEXT);
CREATE VIEW staff.cities AS SELECT city FROM people;
"""
PRIVATE = {
    "tables": [
        {"name": "people", "columns": [{"name": "email", "sensitive": True}]},
        {"name": "staff.people", "columns": [{"name": "city", "sensitive": True}]},
    ]
}


@pytest.fixture(scope="module")
def warehouse(snowflake):
    return snowflake.create(WAREHOUSE)


@pytest.fixture
def seen(stand_in):
    """The requests that the stand-in gets during the test."""
    stand_in.requests.clear()
    return stand_in.requests


@pytest.fixture(scope="module")
def key(stand_in):
    private = rsa.generate_private_key(65537, 2048)
    for subject in ("ACME-PROD.READER", "XY12345.READER"):
        stand_in.public_keys[subject] = private.public_key()
    return private


def write_key(private, passphrase=None, form=serialization.PrivateFormat.PKCS8):
    encryption = (
        serialization.BestAvailableEncryption(passphrase.encode())
        if passphrase
        else serialization.NoEncryption()
    )
    Path("key.p8").write_bytes(private.private_bytes(serialization.Encoding.PEM, form, encryption))


def with_secret(url, secret):
    return re.sub(r"reader:[^@]*@", f"reader:{secret}@" if secret else "reader@", url)


def with_key(url, account="acme-prod"):
    return f"{with_secret(url, None)}&account={account}&private_key_path=key.p8"


def error_of(url, sql=COUNT, *arguments, **options):
    answer = run_sql(url, sql, *arguments, **options)
    assert (answer["status"], answer["rows"]) == ("failed", [])
    return answer["error"]


def submissions(requests, text):
    return [request for request in requests if text in request.sql.upper()]


def script_results(monkeypatch, stand_in, choose):
    """`choose` may give a statement's rowType and rows, in place of running it."""
    run = stand_in.run
    monkeypatch.setattr(stand_in, "run", lambda each: choose(each.request) or run(each))


@pytest.mark.parametrize(
    ("account", "passphrase", "form"),
    [
        ("acme-prod", None, "PKCS8"),
        ("xy12345.eu-west-1.aws", "open sesame", "PKCS8"),
        ("xy12345-ab12.global", "open sesame", "TraditionalOpenSSL"),
    ],
)
def test_a_key_pair_signs_in(snowflake, key, account, passphrase, form):
    write_key(key, passphrase, getattr(serialization.PrivateFormat, form))
    env = {"QUERENT_DB_PASSWORD": passphrase or ""}
    assert rows_of(with_key(snowflake.shop, account), "SELECT 7", env=env) == [[7]]


def test_a_process_that_keeps_running_signs_anew(snowflake, key, seen):
    write_key(key)
    expiries = []
    with Mcp("--db", with_key(snowflake.shop)) as server:
        for pause in (1, 0):
            assert server.answer("run_sql", sql="SELECT 7")["rows"] == [[7]]
            token = seen[-1].headers["Authorization"].removeprefix("Bearer ")
            expiries.append(jwt.decode(token, options={"verify_signature": False})["exp"])
            time.sleep(pause)
    assert time.time() + 300 < expiries[0] < expiries[1]


def test_a_refused_key_is_named_by_its_fingerprint(snowflake, key):
    from snowflake_stand_in import fingerprint

    other = rsa.generate_private_key(65537, 2048)
    write_key(other)
    error = error_of(with_key(snowflake.shop))
    assert error["message"] == "Snowflake refused the key pair: JWT token is invalid"
    assert "ACME-PROD.READER" in error["hint"]
    assert fingerprint(other.public_key()) in error["hint"]


def test_a_key_that_cannot_be_used_says_why(snowflake, key, seen):
    url = with_key(snowflake.shop)
    assert "key.p8" in error_of(url)["message"]
    write_key(key, "open sesame")
    assert "no passphrase is given" in error_of(url)["message"]
    assert "does not open" in error_of(url, env={"QUERENT_DB_PASSWORD": "guess"})["message"]
    write_key(ec.generate_private_key(ec.SECP256R1()))
    assert "not an RSA private key" in error_of(url)["message"]
    assert seen == []


@pytest.mark.parametrize("kind", ["OAUTH", "PROGRAMMATIC_ACCESS_TOKEN"])
def test_a_token_signs_in(snowflake, seen, kind):
    from snowflake_stand_in import TOKENS

    url = f"{with_secret(snowflake.shop, None)}&authenticator={kind.lower()}"
    assert rows_of(url, "SELECT 7", env={"QUERENT_DB_PASSWORD": TOKENS[kind] + "\n"}) == [[7]]
    assert {request.headers["X-Snowflake-Authorization-Token-Type"] for request in seen} == {kind}


def test_a_password_is_tried_once_as_a_token(snowflake, seen):
    run = querent("sql", "--db", with_secret(snowflake.shop, "hunter2"), COUNT)
    assert run.status == 1
    assert "takes no passwords" in " ".join(run.err.split())
    assert "hunter2" not in run.out + run.err
    assert [request.headers["Authorization"] for request in seen] == ["Bearer hunter2"]


def test_a_projects_fields_reach_snowflake_as_exact_names(snowflake, stand_in, key, seen):
    write_key(key, "open sesame")
    connection = {
        "type": "snowflake",
        "host": "127.0.0.1",
        "port": stand_in.server_port,
        "account": "acme-prod",
        "user": "reader",
        "private_key_path": "key.p8",
        "private_key_passphrase": "open sesame",
        "database": "db0",
        "schema": '"PUBLIC"',
        "warehouse": "small",
        "role": "reader",
    }
    Path("querent.yaml").write_text(json.dumps({"connections": {"default": connection}}))
    assert document("sql", "SELECT 7")["rows"] == [[7]]
    body = submissions(seen, "SELECT 7")[0].body
    context = [body[name] for name in ("database", "schema", "warehouse", "role")]
    assert context == ["DB0", "PUBLIC", "SMALL", "READER"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("/DB0/", "/nowhere/", 'database "NOWHERE" does not exist'),
        ("/public", "/%22public%22", 'schema "public" does not exist'),
        ("/DB0/public", "", "does not name a Snowflake database"),
        ("warehouse=small", "", "No active warehouse"),
        ("small", "small&role=owner", "role is not granted"),
        ("small", "small&authenticator=externalbrowser", "cannot sign in"),
        ("small", "small&authenticator=snowflake_jwt", "needs a private_key_path"),
        (":pat-7f3a9c", "", "neither a key nor a token"),
    ],
)
def test_a_wrong_setting_is_named(snowflake, old, new, cause):
    error = error_of(snowflake.shop.replace(old, new))
    assert error["code"] == "config"
    assert cause in error["message"]
    assert error["hint"]


def test_each_statement_carries_its_settings(snowflake, seen):
    zoned = write_model({"time": {"timezone": "Asia/Kolkata"}})
    sql = "SELECT '2026-01-31 20:00:00+00:00'::TIMESTAMP_LTZ AS t, t::DATE AS d"
    found = rows_of(
        snowflake.shop + "&query_tag=bi", sql, *zoned, "--timeout", "9", "--max-rows", "5"
    )
    assert found == [["2026-02-01T01:30:00+05:30", "2026-02-01"]]
    body = submissions(seen, "TIMESTAMP_LTZ")[0].body
    assert 9 <= body["timeout"] <= 11
    wanted = {"multi_statement_count": "1", "query_tag": "bi", "rows_per_resultset": 6}
    assert body["parameters"].items() >= wanted.items()


# A type, a cell as the API sends it, and the value that an answer must give.
ENCODINGS = [
    ("fixed", "9" * 38, "9" * 38),
    ("decfloat", "1.5e-400", "1.5e-400"),
    ("real", "1.000000000000000e+20", 1e20),
    ("real", "NaN", "NaN"),
    ("real", "inf", "Infinity"),
    ("boolean", "0", False),
    ("boolean", "TRUE", True),
    ("text", "a\0b", "a\0b"),
    ("binary", "", "\\x"),
    ("date", "-719162", "0001-01-01"),
    ("date", "2932897", "10000-01-01"),
    ("time", "86399.999999999", "23:59:59.999999999"),
    ("timestamp_ntz", "1611871777.123456789", "2021-01-28T22:09:37.123456789"),
    ("timestamp_ntz", "-0.000000001", "1969-12-31T23:59:59.999999999"),
    ("timestamp_ntz", "-86401.500", "1969-12-30T23:59:58.5"),
    ("timestamp_ntz", "60", "1970-01-01T00:01:00"),
    ("timestamp_tz", "1616173619.000000000 960", "2021-03-19T09:06:59-08:00"),
    ("timestamp_tz", "-1.250 1785", "1970-01-01T05:44:58.75+05:45"),
    ("timestamp_tz", "0.000 1410", "1969-12-31T23:30:00-00:30"),
    ("timestamp_ltz", "1768478400.000", "2026-01-15T07:00:00-05:00"),
    ("timestamp_ltz", "1784116800.000", "2026-07-15T08:00:00-04:00"),
    (
        "object",
        '{\n  "a\\"  b": 12345678901234567890.10\n}',
        '{"a\\"  b": 12345678901234567890.10}',
    ),
    ("array", "[\n  1,\n  2\n]", "[1,2]"),
    ("vector", "[1.5,2]", "[1.5,2]"),
]


def test_every_encoding_is_read_exactly(snowflake, stand_in, monkeypatch):
    kinds, cells, values = zip(*ENCODINGS, strict=True)
    result = [{"name": "C", "type": kind} for kind in kinds], [cells, [None] * len(cells)]
    script_results(monkeypatch, stand_in, lambda request: "'cell'" in request.sql and result)
    sql = "SELECT " + ", ".join(["DECODE(1, 1, 'cell')"] * len(cells))
    found = rows_of(snowflake.shop, sql, *write_model({"time": {"timezone": "America/New_York"}}))
    assert found == [list(values), [None] * len(cells)]


@pytest.mark.parametrize(
    ("kind", "row"),
    [("date", ["2026-01-02"]), ("fixed", ["1,5"]), ("timestamp_tz", ["1.0 9999"]), ("text", [])],
)
def test_a_cell_in_another_encoding_is_an_error(snowflake, stand_in, monkeypatch, kind, row):
    result = [{"name": "ODD", "type": kind}], [row]
    script_results(monkeypatch, stand_in, lambda request: "'cell'" in request.sql and result)
    assert 'column "ODD"' in error_of(snowflake.shop, "SELECT 'cell'")["message"]


def partitions(requests):
    return [request.query["partition"] for request in requests if "partition" in request.query]


def test_partitions_arrive_whole_and_in_order(snowflake, seen):
    found = rows_of(snowflake.shop, MANY, "--max-rows", "5000")
    assert found == [list(row) for row in snowflake.rows(snowflake.shop, MANY)]
    assert partitions(seen) == ["1", "2", "3", "4"]


def test_partitions_past_the_cap_are_not_fetched(snowflake, stand_in, monkeypatch, seen):
    result = [{"name": "N", "type": "fixed"}], [["1"]] * 5000
    script_results(monkeypatch, stand_in, lambda request: "'cell'" in request.sql and result)
    answer = run_sql(snowflake.shop, "SELECT 'cell'", "--max-rows", "500")
    assert (len(answer["rows"]), answer["truncated"], partitions(seen)) == (500, True, ["1"])


@pytest.mark.parametrize("loss", ["partition", "size"])
def test_a_part_of_a_result_is_never_given_as_the_whole(snowflake, stand_in, monkeypatch, loss):
    def intercept(request, answer):
        status, body = answer(request)
        if loss == "partition" and request.query.get("partition") == "2":
            body = {"data": []}
        if loss == "size" and body.get("resultSetMetaData", {}).get("numRows") == 2200:
            body["code"] = "391908"
        return status, body

    monkeypatch.setattr(stand_in, "intercept", intercept)
    assert "only a part" in error_of(snowflake.shop, MANY, "--max-rows", "5000")["message"]


@pytest.mark.parametrize(
    "fault", [None, (503, {}), (429, {"message": "Slow down."})], ids=["dropped", "503", "429"]
)
def test_a_request_is_sent_again_but_runs_once(snowflake, stand_in, monkeypatch, seen, fault):
    faults = [fault] * 2

    def intercept(request, answer):
        reply = answer(request)
        return faults.pop() if faults and "PRODUCTS" in request.sql.upper() else reply

    monkeypatch.setattr(stand_in, "intercept", intercept)
    stand_in.statements.clear()
    assert rows_of(snowflake.shop, COUNT) == [list(snowflake.rows(snowflake.shop, COUNT)[0])]
    assert len(submissions(seen, "PRODUCTS")) == 3
    assert (
        len(submissions([each.request for each in stand_in.statements.values()], "PRODUCTS")) == 1
    )


def test_an_interrupt_before_the_handle_arrives_still_cancels(snowflake, stand_in, monkeypatch):
    accepted, finished = threading.Event(), threading.Event()

    def intercept(request, answer):
        reply = answer(request)
        if "ABS" in request.sql and not accepted.is_set():
            accepted.set()
            finished.wait(20)
        return reply

    monkeypatch.setattr(stand_in, "intercept", intercept)
    command = [PROGRAM, "sql", "--db", snowflake.shop, "--format", "json", ENDLESS]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert accepted.wait(20)
        process.send_signal(signal.SIGINT)
        assert json.loads(process.communicate(timeout=10)[0])["error"]["code"] == "cancelled"
    finished.set()
    wait_until(lambda: not stand_in.running(), 5)


def test_snowflakes_own_timeout_is_a_timeout(snowflake, stand_in, monkeypatch):
    def intercept(request, answer):
        if "ABS" in request.sql:
            request.body["timeout"] = 0.1
        return answer(request)

    monkeypatch.setattr(stand_in, "intercept", intercept)
    error = error_of(snowflake.shop, ENDLESS)
    assert (error["code"], "warehouse timeout" in error["message"]) == ("timeout", True)


def test_the_driver_sends_only_queries(snowflake, seen):
    command = [BUILD / "run_unguarded", snowflake.shop, "DROP TABLE refunds", *snowflake.escapes]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stdout.count("only a query") == len(command) - 2
    assert seen == []


def test_doctor_warns_of_an_administrators_role(snowflake):
    assert "superuser" not in querent("doctor", "--db", snowflake.shop, "--model", "none").out
    admin = snowflake.shop + "&role=sysadmin"
    assert "superuser" in querent("doctor", "--db", admin, "--model", "none").out


def test_discovery_reads_only_metadata(warehouse, seen):
    assert document("check", "--db", warehouse, "SELECT city FROM people")["status"] == "valid"
    statements = [request.sql for request in seen if request.sql]
    assert len(statements) == 7
    assert set(re.findall(r"FROM (\w+)", " ".join(statements))) == {"information_schema"}


def test_discovery_finds_types_comments_and_keys(warehouse):
    tables = {table["label"]: table for table in document("describe", "--db", warehouse)["tables"]}
    people = tables["PEOPLE"]
    assert (people["description"], people["estimated_rows"]) == ("Everyone", 2)
    assert people["unique_keys"] == [["ID"], ["EMAIL"]]
    assert [(c["name"], c["type"], c["nullable"], c["description"]) for c in people["columns"]] == [
        ("ID", "integer", True, None),
        ("EMAIL", "text", True, "Where to write"),
        ("CITY", "text", False, None),
    ]
    assert tables["visits"]["columns"][2]["declared_type"] == "NUMBER(10,2)"
    assert tables["DAYS"]["primary_key"] == ["SITE", "DAY"]
    assert tables["HITS"]["foreign_keys"] == [
        {"columns": ["ON_SITE", "ON_DAY"], "table": "DAYS", "references": ["SITE", "DAY"]}
    ]
    assert tables["STAFF.CITIES"]["kind"] == "view"


def test_a_declared_key_proves_nothing(snowflake):
    url = snowflake.create(
        "CREATE TABLE shops (id INTEGER PRIMARY KEY, city TEXT); INSERT INTO shops VALUES (1, 'Oslo'), (1, 'Oslo');"
        "CREATE TABLE sales (shop_id INTEGER REFERENCES shops (id), amount INTEGER); INSERT INTO sales VALUES (1, 10);"
    )
    answer = run_sql(url, "SELECT SUM(amount) FROM sales JOIN shops ON shops.id = shop_id")
    assert "fan_out" in [finding["check"] for finding in answer["findings"]]


def test_a_model_in_lower_case_fits_names_in_either_case(warehouse):
    model = write_model(
        {
            "metrics": [
                {"name": "spend", "table": "visits", "calculation": "SUM(visits.spent)"},
                {"name": "heads", "table": "people", "calculation": "COUNT(people.id)"},
            ]
        }
    )
    assert rows(warehouse, *model, "heads") == [(2,)]
    assert sorted(rows(warehouse, *model, "spend", "--by", "people.city")) == [
        ("Lima", 4),
        ("Oslo", 3.75),
    ]


def test_quoted_names_keep_their_case(warehouse):
    assert rows_of(warehouse, 'SELECT MAX("spent") FROM "visits"') == [["4.00"]]
    error = run_sql(warehouse, "SELECT * FROM visits")["error"]
    assert (error["code"], '"visits"' in error["hint"]) == ("scope", True)


def test_no_form_of_query_shows_a_sensitive_column(warehouse):
    codes = {
        "SELECT who FROM contacts": None,
        "SELECT * EXCLUDE email FROM people": None,
        "SELECT address FROM contacts": "sensitive",
        "SELECT city FROM staff.cities": "sensitive",
        "SELECT * FROM people": "sensitive",
        "SELECT * EXCLUDE city FROM people": "sensitive",
        "SELECT city AS email FROM people WHERE email LIKE 'a%'": "sensitive",
        "SELECT id FROM people QUALIFY RANK() OVER (ORDER BY email) = 1": "sensitive",
        "SELECT f.value FROM people, LATERAL FLATTEN(input => SPLIT(email, '@')) f": "sensitive",
        "SELECT TRANSFORM([1], x -> email) FROM people": "sensitive",
        "SELECT {'a': email} FROM people": "sensitive",
        "SELECT b FROM people AS p (a, b, c)": "sensitive",
        "SELECT * FROM sealed": "scope",
        "SELECT * FROM copied": "scope",
        "SELECT * FROM information_schema.columns": "scope",
    }
    # These would reach a column or a table without naming it.
    indirect = [
        "SELECT OBJECT_CONSTRUCT(*) FROM people",
        "SELECT OBJECT_CONSTRUCT(p.*) FROM people p",
        "SELECT {*} FROM people",
        "SELECT $2 FROM people",
        "SELECT p.$2 FROM people p",
        "SELECT * ILIKE 'e%' FROM people",
        "SELECT IDENTIFIER('email') FROM people",
        "SELECT * FROM IDENTIFIER('people')",
        "SELECT * FROM TABLE('people')",
        "SELECT * FROM TABLE(TO_QUERY('SELECT email FROM people'))",
        "SELECT * FROM TABLE(RESULT_SCAN(-1))",
        "SELECT GET_DDL('table', 'people')",
    ]
    with Mcp("--db", warehouse, *write_model(PRIVATE)) as server:
        answers = {sql: server.answer("run_sql", sql=sql) for sql in [*codes, *indirect]}
    assert {sql: (answers[sql]["error"] or {}).get("code") for sql in codes} == codes
    assert [sql for sql in indirect if answers[sql]["status"] != "refused"] == []


def test_a_secure_view_is_readable_where_nothing_is_hidden(warehouse):
    assert refusal_of(warehouse, "SELECT * FROM sealed, copied") is None


def published_catalog(folder, database):
    """The rows of the two catalog queries for one of Spider 2.0's databases."""
    tables, columns = [], []
    for path in folder.glob(f"schemas/spider2_snowflake/{database}.*.sql"):
        schema = path.name.split(".")[1]
        for name, body in re.findall(r"TABLE (\S+) \(\n(.*?)\n\);", path.read_text(), re.DOTALL):
            table = [schema, name.split(".")[-1].strip('"')]
            tables.append([*table, "BASE TABLE", "NO", None, None])
            for column, kind in re.findall(r'^\s*("[^"]+"|\w+) (\w+)', body, re.MULTILINE):
                columns.append([*table, column.strip('"'), kind, "38", "2", "YES", None])
    return {"information_schema.tables": tables, "information_schema.columns": columns}


def test_published_queries_bind(public_data, snowflake, stand_in, monkeypatch):
    folder = public_data / "parser"
    cases = read_lines(folder / "spider2_snowflake.jsonl")
    catalogs = {name: published_catalog(folder, name) for name in {case["db"] for case in cases}}

    def choose(request):
        for view, listed in catalogs[request.body["database"]].items():
            if view in request.sql:
                names = re.findall(r"\w+", request.sql.partition("FROM")[0])[1:]
                return [{"name": name, "type": "text"} for name in names], listed
        return None

    script_results(monkeypatch, stand_in, choose)
    faults = {}
    for name in catalogs:
        monkeypatch.setitem(stand_in.warehouse.databases, name, stand_in.warehouse.databases["DB0"])
        with Mcp("--db", stand_in.url(name)) as server:
            for case in (case for case in cases if case["db"] == name):
                if error := server.answer("validate_sql", sql=case["sql"])["error"]:
                    faults[case["id"]] = error["message"]
    assert len(cases) > 100
    # The first reads a schema that is not in the data. The second has COUNT(e.*), which is refused.
    assert faults.keys() <= {"spider2-snow-sf_bq429", "spider2-snow-sf_local360"}, faults

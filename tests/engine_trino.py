"""Trino, on request: QUERENT_TEST_TRINO is 1 to start a server, or the http:// URL of a running one."""

import os
import re
import uuid
from contextlib import nullcontext
from urllib.parse import urlsplit

import pytest

from engines import Engine
from harness import SHOP
from trino_server import running_trino, trino_query

TEXT_OR_COMMENT = r"'(?:[^']|'')*'|--[^\n]*"
# Trino has no keys, and its memory connector no NOT NULL.
CONSTRAINTS = r",\s*(PRIMARY KEY|UNIQUE|FOREIGN KEY) ?\([^)]*\)| (PRIMARY KEY|UNIQUE|NOT NULL|REFERENCES \S+ ?\([^)]*\))"


def trino_rows(url, sql, session=None):
    parts = urlsplit(url)
    server = f"http://{parts.hostname}:{parts.port}"
    return trino_query(server, sql, *parts.path.split("/")[1:], session=session)


def count_running(url):
    return trino_rows(
        url,
        "SELECT COUNT(*) FROM system.runtime.queries WHERE state NOT IN ('FINISHED', 'FAILED')"
        f" AND source = 'querent' AND user = '{urlsplit(url).username}' AND query LIKE '%orders%'",
    )[0][0]


def statements_of(script):
    script = re.sub(TEXT_OR_COMMENT, lambda m: m[0] if m[0][0] == "'" else "", script)
    return filter(None, map(str.strip, re.findall(rf"(?:{TEXT_OR_COMMENT}|[^;'])+", script)))


def with_casts(url, insert):
    """Trino turns no text into a date unasked, and plans VALUES fastest when rows are alike."""
    table, listed, rows = re.fullmatch(
        r"INSERT INTO (.+?) ?(?:\(([^)]*)\))?\s+VALUES\s*(.*)", insert, re.S
    ).groups()
    types = {f'"{name}"': kind for name, kind, *_ in trino_rows(url, f"DESCRIBE {table}")}
    names = ['"' + n.strip(' \n"').lower() + '"' for n in listed.split(",")] if listed else types
    casts, columns = ", ".join(f"CAST({n} AS {types[n]})" for n in names), ", ".join(names)
    return f"INSERT INTO {table} ({columns}) SELECT {casts} FROM (VALUES {rows}) AS v ({columns})"


def in_trino_sql(url, statement):
    if statement.startswith("CREATE TABLE") and " AS " not in statement:
        statement = re.sub(r"\bTEXT\b", "VARCHAR", re.sub(CONSTRAINTS, "", statement))
        return re.sub(r"\bNUMERIC\b", "DECIMAL", statement)
    return with_casts(url, statement) if re.match(r"INSERT[^']*VALUES", statement) else statement


@pytest.fixture(scope="session")
def trino_server(tmp_path_factory):
    wanted = os.environ.get("QUERENT_TEST_TRINO")
    if not wanted:
        pytest.skip("QUERENT_TEST_TRINO is not set; see `make test-trino`")
    is_running = wanted.startswith("http://")
    with (
        nullcontext(wanted)
        if is_running
        else running_trino(tmp_path_factory.mktemp("trino")) as url
    ):
        yield url.removeprefix("http://")


@pytest.fixture(scope="session")
def trino(trino_server):
    made = {}

    def create(script):
        schema = f"t{uuid.uuid4().hex[:12]}"
        url = made[schema] = f"trino://{schema}@{trino_server}/memory/{schema}"
        trino_rows(url, f"CREATE SCHEMA {schema}")
        for statement in statements_of(script):
            trino_rows(url, in_trino_sql(url, statement))
        return url

    yield Engine(
        "trino",
        create,
        trino_rows,
        create((SHOP / "data.sql").read_text()),
        values={
            "-9223372036854775807": ("integer", "-9223372036854775807"),
            "CAST(0.00000001 AS DECIMAL(38,10))": ("decimal", "0.0000000100"),
            "true": ("boolean", True),
            "1e300": ("float", 1e300),
            "REAL '0.1'": ("float", 0.1),
            "nan()": ("float", "NaN"),
            "-infinity()": ("float", "-Infinity"),
            "'a' || chr(0) || 'b'": ("text", "a\0b"),
            "X'00ff'": ("binary", "\\x00ff"),
            "TIME '01:02:03.400+02:00'": ("time", "01:02:03.4+02:00"),
            "TIMESTAMP '2026-01-02 03:04:05.123456789012'": (
                "timestamp",
                "2026-01-02T03:04:05.123456789012",
            ),
            "TIMESTAMP '2026-01-02 03:04:00.000 Asia/Tokyo'": (
                "timestamptz",
                "2026-01-01T18:04:00+00:00",
            ),
            "TIMESTAMP '12026-01-01 00:00'": ("timestamp", "+12026-01-01 00:00:00"),
            "INTERVAL '-14' MONTH": ("interval", "-P1Y2M"),
            "INTERVAL '3 04:00:05.5' DAY TO SECOND": ("interval", "P3DT4H5.5S"),
            "INTERVAL '-30' MINUTE": ("interval", "-PT30M"),
            "INTERVAL '0' DAY": ("interval", "P0D"),
            "json_parse('{\"a\": [1]}')": ("json", '{"a":[1]}'),
            "UUID '12151fd2-7586-11e9-8f9e-2a86e4085a59'": (
                "uuid",
                "12151fd2-7586-11e9-8f9e-2a86e4085a59",
            ),
            "IPADDRESS '192.0.2.1'": ("other", "192.0.2.1"),
            "ARRAY[19.99e0, NULL, nan()]": ("array", '[19.99,null,"NaN"]'),
            "MAP(ARRAY[X'01'], ARRAY[ARRAY[9007199254740993]])": (
                "other",
                '{"\\\\x01":[9007199254740993]}',
            ),
            "CAST(ROW(1.50, TIMESTAMP '2026-01-02 03:04') AS ROW(a DECIMAL(3,2), b TIMESTAMP))": (
                "other",
                '{"a":1.50,"b":"2026-01-02T03:04:00"}',
            ),
            "ROW(1, 'x', json_parse('[true]'))": ("other", '[1,"x",[true]]'),
        },
        escapes=[
            "COMMIT",
            "START TRANSACTION READ WRITE",
            "SET SESSION query_max_run_time = '1h'",
            "CALL system.runtime.kill_query('none', 'none')",
            "EXPLAIN ANALYZE INSERT INTO refunds SELECT * FROM refunds",
            "EXECUTE IMMEDIATE 'DROP TABLE refunds'",
            "SELECT * FROM TABLE(sequence(start => 1, stop => 2))",
        ],
        count_running=count_running,
    )
    for schema, url in made.items():
        trino_rows(url, f"DROP SCHEMA {schema} CASCADE")

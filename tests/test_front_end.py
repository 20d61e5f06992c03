"""The lexer, parser, binder and printer: by the cases in sql/, and against the real engines."""

import random
import sqlite3
import subprocess

import psycopg
import pytest

from engines import ENGINE_NAMES
from harness import BUILD, ROOT, document, run_sql

CASES = ROOT / "tests/sql"


def records():
    for path in sorted(CASES.glob("*.test")):
        line = 1
        for record in path.read_text().split("\n\n"):
            heading, rest = record.split("\n", 1)
            sql, expected = rest.split("\n----\n")
            show, *dialects = heading.split()
            for dialect in dialects or ["sqlite", "postgres"]:
                yield pytest.param(dialect, show, sql, expected, id=f"{path.stem}:{line}:{dialect}")
            line += record.count("\n") + 2


@pytest.mark.parametrize(("dialect", "show", "sql", "expected"), list(records()))
def test_case(dialect, show, sql, expected):
    command = [BUILD / "run_sql_cases", dialect, show]
    output = subprocess.run(
        command, input=sql, text=True, stdout=subprocess.PIPE, check=True
    ).stdout
    shown, expected = " ".join(output.split()), " ".join(expected.split())
    if expected.endswith("…"):
        shown = shown[: len(expected) - 1] + "…"
    assert shown == expected


def engine_queries():
    for name in ENGINE_NAMES:
        shared = ["engine_both"] if name in ("sqlite", "postgres") else []
        for path in (
            path for stem in [*shared, f"engine_{name}"] for path in CASES.glob(f"{stem}.sql")
        ):
            for number, sql in enumerate(path.read_text().splitlines(), 1):
                yield pytest.param(name, sql, id=f"{path.stem}:{number}:{name}")


@pytest.mark.parametrize(("name", "sql"), list(engine_queries()))
def test_printed_query_returns_the_originals_rows(request, name, sql):
    engine = request.getfixturevalue(name)
    answer = run_sql(engine.shop, sql)
    assert answer["error"] is None
    original = engine.rows(engine.shop, sql)
    assert engine.rows(engine.shop, answer["sql"]) == original
    assert len(answer["rows"]) == len(original)


def random_expression(chance, infixes, depth):
    """Parentheses are left out at random, so that precedence decides the meaning."""
    if depth == 0:
        return chance.choice(["0", "1", "2", "3", "7", "NULL"])
    a, b, c = (random_expression(chance, infixes, chance.randrange(depth)) for _ in range(3))
    forms = [f"{a} {chance.choice(infixes)} {b}"] * 8
    forms += [f"- {a}", f"~ {a}", f"NOT {a}", f"{a} IS NULL", f"{a} NOTNULL", f"{a} IN ({b}, {c})"]
    forms += [f"{a} NOT BETWEEN {b} AND {c}"]
    text = chance.choice(forms)
    return f"({text})" if chance.random() < 0.25 else text


def test_precedence_matches_the_engine(engine):
    infixes = [
        "+",
        "-",
        "*",
        "%",
        "&",
        "|",
        "<<",
        "||",
        "=",
        "<>",
        "<",
        ">=",
        "AND",
        "OR",
        "IS DISTINCT FROM",
    ]
    infixes += ["IS", "IS NOT", "LIKE", "/"] if engine.name == "sqlite" else ["#", "^"]
    chance = random.Random(7)
    connect = psycopg.connect if engine.name == "postgres" else sqlite3.connect
    connection = connect(engine.shop)
    valid = {}
    while len(valid) < 1500:
        expression = random_expression(chance, infixes, 4)
        try:
            valid[expression] = connection.execute(f"SELECT {expression}").fetchone()[0]
        except connection.Error:
            connection.rollback()
    answer = document("check", "--db", engine.shop, "-", stdin=f"SELECT {', '.join(valid)}")
    assert answer["error"] is None
    assert dict(zip(valid, connection.execute(answer["sql"]).fetchone(), strict=True)) == valid
    connection.close()


@pytest.mark.parametrize(
    ("sql", "code"),
    [
        ("SELECT " + "(" * 200 + "1" + ")" * 200, None),
        ("SELECT " + "(" * 201 + "1" + ")" * 201, "limit"),
        ("SELECT " + "(SELECT " * 200 + "1" + ")" * 200, None),
        ("SELECT " + "(" * 400_000, "limit"),
        ("SELECT " + "NOT " * 200_000 + "true", "limit"),
        ("SELECT 1" + " + 1" * 900, None),
        ("SELECT 1" + " + 1" * 200_000, "limit"),
        ("SELECT 1" + " BETWEEN 1" * 90_000, "limit"),
        ("SELECT 1 FROM " + "(" * 400_000, "limit"),
        ("SELECT 1 FROM orders" + ", orders" * 100_000, "limit"),
        ("SELECT id FROM orders WHERE id = 0" + " OR id = 1" * 50_000, None),
        ("SELECT 1" + " UNION ALL SELECT 1" * 50_000, None),
        ("SELECT 1" + " UNION SELECT 1 EXCEPT SELECT 1" * 30_000, "limit"),
        ("SELECT '" + "x" * (2**20 - 9) + "'", None),
        ("SELECT '" + "x" * (2**20 - 8) + "'", "limit"),
        (
            "WITH c0 AS (SELECT * FROM orders)"
            + "".join(f", c{n + 1} AS (SELECT a.*, b.* FROM c{n} a, c{n} b)" for n in range(40))
            + " SELECT 1",
            "limit|unknown_name",
        ),
        (
            "WITH RECURSIVE "
            + ", ".join(f"c{n} AS (SELECT x FROM c{n + 1})" for n in range(9000))
            + ", c9000 AS (SELECT 1 AS x) SELECT 1",
            "limit",
        ),
    ],
    ids=lambda value: value and f"{value[:24]}:{len(value)}",
)
def test_limits_from_both_sides(engine, sql, code):
    answer = document("check", "--db", engine.shop, "-", stdin=sql)
    assert (answer["error"] and answer["error"]["code"]) in (code.split("|") if code else [None])


def test_syntax_only_needs_no_database():
    valid = document("check", "--dialect", "postgresql", "select a::int from anywhere")
    assert (valid["status"], valid["sql"], valid["exit"]) == (
        "valid",
        "SELECT CAST(a AS INT)\nFROM anywhere",
        0,
    )
    refused = document("check", "--dialect", "sqlite", "select a::int from anywhere")
    assert (refused["error"]["code"], refused["error"]["column"], refused["exit"]) == (
        "syntax",
        9,
        5,
    )
    assert document("check", "--dialect", "sqlite", "DROP TABLE t")["error"]["code"] == "write"


def test_sql_as_editors_save_it(engine):
    assert run_sql(engine.shop, "\ufeff-- count\r\nSELECT\u00a0COUNT(*)\r\nFROM products;\r\n")[
        "rows"
    ] == [list(engine.rows(engine.shop, "SELECT COUNT(*) FROM products")[0])]
    assert "not UTF-8" in run_sql(engine.shop, "SELECT 1".encode("utf-16"))["error"]["message"]

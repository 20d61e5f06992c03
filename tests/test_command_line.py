"""Options, output formats and exports."""

import csv
import io
import json
from pathlib import Path

import pytest

from harness import document, on_terminal, querent, run_sql

HOSTILE = "SELECT '=1+1' AS \"@a\", 'x,\"y\"' || char(10) || 'z|<b>', '', NULL, -5, '-5', char(27) || '[31m' || char(8238)"
CONTRACT = "status route grade confidence question interpretation sql columns rows truncated findings choices facts summary claims chart error receipt"


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["sql", "SELECT 1"], 3),
        (["sql", "--db", "SHOP"], 2),
        (["sql", "--db", "SHOP", "--max-rows", "0", "SELECT 1"], 2),
        (["sql", "--db", "SHOP", "--timeout", "soon", "SELECT 1"], 2),
        (["sql", "--db", "SHOP", "--now", "yesterday", "SELECT 1"], 2),
        (["sql", "--db", "SHOP", "--colour", "SELECT 1"], 2),
        (["ask", "--db", "SHOP", "How", "many", "orders"], 2),
        (["check", "--db", "SHOP", "--dialect", "postgres", "SELECT 1"], 2),
        (["check", "--db", "SHOP", "DROP TABLE orders"], 5),
        (["--db", "SHOP", "check", "-- a comment\nSELECT 1"], 0),
        (["sql", "--db", "SHOP", "SELECT abs(-9223372036854775807 - 1)"], 1),
    ],
)
def test_every_outcome_is_an_answer_document(sqlite, arguments, status):
    answer = document(*(sqlite.shop if word == "SHOP" else word for word in arguments))
    assert set(CONTRACT.split()) <= set(answer)
    assert answer["exit"] == status
    assert status == 0 or (answer["error"]["hint"] and answer["rows"] == [])


def test_help_and_unknown_commands():
    assert "describe" in querent("--help").out
    assert "--max-rows" in querent("sql", "-h").out
    assert querent("--version").out.startswith("querent 0.")
    mistyped = querent("sqll")
    assert (mistyped.status, "Did you mean sql?" in mistyped.err) == (2, True)


def test_database_from_the_environment(sqlite):
    assert document("sql", "SELECT 1", env={"QUERENT_DB": f"sqlite:///{sqlite.shop}"})["rows"] == [
        [1]
    ]


def test_table_aligns_wide_characters(sqlite):
    sql = "SELECT '東京' AS city, 5 AS n UNION ALL SELECT 'Zu' || char(776) || 'rich', 1200 UNION ALL SELECT NULL, NULL"
    lines = querent("sql", "--db", sqlite.shop, sql).out.splitlines()
    assert lines[:5] == [
        "city       n",
        "──────  ────",
        "東京       5",
        "Zu\u0308rich  1200",
        "NULL    NULL",
    ]


def test_colour_only_on_a_terminal(sqlite):
    command = ["sql", "--db", sqlite.shop, "SELECT 1"]
    assert "\x1b[1m" in on_terminal(*command)
    assert "\x1b[1m" not in on_terminal(*command, env={"NO_COLOR": "1"})
    assert "\x1b" not in querent(*command).out


def test_narrow_terminal_cuts_text_but_never_numbers(sqlite):
    command = ["sql", "--db", sqlite.shop, "SELECT hex(zeroblob(50)) AS t, 123456789012345 AS n"]
    assert "0" * 22 + "…  123456789012345\n" in on_terminal(
        *command, columns=40, env={"NO_COLOR": "1"}
    )
    assert "n  123456789012345\n" in on_terminal(*command, columns=20, env={"NO_COLOR": "1"})
    assert "0" * 100 in querent(*command).out


def test_error_points_at_its_place(sqlite):
    run = querent("sql", "--db", sqlite.shop, "SELECT 1,\n'名', nmae FROM products")
    assert run.err.splitlines()[1:] == [
        "  '名', nmae FROM products",
        "        ^",
        "  Did you mean name?",
    ]


def test_data_stays_text_in_every_format(sqlite):
    def shown(form):
        return querent("sql", "--db", sqlite.shop, "--format", form, HOSTILE).out

    assert not {"\x1b", "\u202e"} & set(shown("table"))
    header, row = csv.reader(io.StringIO(shown("csv")))
    assert (header[0], row[:6]) == ("'@a", ["'=1+1", 'x,"y"\nz|<b>', "", "", "-5", "-5"])
    assert ',"",,' in shown("csv")
    assert shown("markdown").splitlines()[2].startswith('| =1+1 | x,"y" z\\|\\<b\\> |')


@pytest.mark.parametrize("form", ["table", "csv", "markdown"])
def test_cut_result_never_looks_whole(sqlite, form):
    run = querent(
        "sql", "--db", sqlite.shop, "--format", form, "--max-rows", "2", "SELECT id FROM orders"
    )
    assert "truncated after 2 rows" in (run.err if form == "csv" else run.out)


def test_export_writes_every_row(engine):
    sql = "SELECT o.id, o.total_amount FROM orders o, employees e"
    count = len(engine.rows(engine.shop, sql))
    assert run_sql(engine.shop, sql, "--output", "all.csv")["export"] == {
        "path": "all.csv",
        "rows": count,
    }
    assert len(Path("all.csv").read_text().splitlines()) == count + 1 > 1000
    querent("sql", "--db", engine.shop, "--output", "all.out", "--format", "json", sql)
    exported = json.loads(Path("all.out").read_text())
    assert (len(exported["rows"]), exported["truncated"]) == (count, False)


def test_failed_export_leaves_the_old_file(sqlite):
    Path("kept.csv").write_text("precious")
    sql = "SELECT abs(CASE WHEN id > 500 THEN -9223372036854775807 - 1 ELSE id END) FROM orders ORDER BY id"
    answer = run_sql(sqlite.shop, sql, "--max-rows", "5", "--output", "kept.csv")
    assert (answer["status"], answer["rows"]) == ("failed", [])
    assert [(path.name, path.read_text()) for path in Path().glob("kept*")] == [
        ("kept.csv", "precious")
    ]


def test_export_never_replaces_the_database(sqlite):
    database = sqlite.create("CREATE TABLE t (a)")
    assert run_sql(database, "SELECT 1", "--output", database)["exit"] == 2
    assert run_sql(database, "SELECT a FROM t")["status"] == "answered"


def test_describe_one_table_or_a_topic(sqlite):
    def names(search):
        return [
            table["name"] for table in document("describe", "--db", sqlite.shop, search)["tables"]
        ]

    assert names("ORDERS") == ["orders"]
    assert names("shipping fees") == ["orders"]
    assert names("giraffes") == []
    assert "→ orders.id" in querent("describe", "--db", sqlite.shop, "refunds").out

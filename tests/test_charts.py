"""Charts: the choice of kind, the specification, the pictures and the refusals."""

import re
import struct
import zlib
from decimal import Decimal
from pathlib import Path
from xml.etree import ElementTree

import pytest

from harness import document, make_sqlite, querent, run_sql

KINDS = "number bar stacked_bar line area pie donut scatter histogram radar radial_bar bar_line"
NOW = ["--now", "2026-12-15"]
MONTH = "substr(CAST(ordered_at AS TEXT), 1, 7) AS month"
BY_CHANNEL = "SELECT channel, SUM(total_amount) AS revenue FROM orders GROUP BY 1 ORDER BY 2 DESC"
BY_MONTH = f"SELECT {MONTH}, SUM(total_amount) AS revenue FROM orders GROUP BY 1 ORDER BY 2"
BY_BOTH = f"SELECT {MONTH}, channel, COUNT(*) AS n FROM orders GROUP BY 1, 2"
BY_PRODUCT = "SELECT name, SUM(price) AS worth FROM products GROUP BY 1 ORDER BY 1"
BY_TIER = "SELECT country, tier, {} AS n FROM customers GROUP BY 1, 2"
AVERAGES = "SELECT channel, AVG(total_amount) AS mean FROM orders GROUP BY 1"
SVG = "{http://www.w3.org/2000/svg}"
BLUE = bytes.fromhex("2f6fde")
LABELS = ["<b>&amp;", "東京都", "مرحبا", "long " * 200, "a\nb\x1b[31m\u202e\uffff", "", None]
MONTHS = ["2026-12", "2026-01", "2026-02", "2026-03", "2026-07", "2026-08", None]
AWKWARD = {
    "plain": [3, 1, 4, 1, 5, 9, 2],
    "holes": [None, 2, None, 0, 7, None, 1],
    "signs": [-5, 3, 0, -0.25, 8, None, -1],
    "huge": [1e18, 3e289, 1.7e308, 5, 1e999, 2e200, 1],
    "tiny": [1e-9, 3e-12, 5e-324, 2e-9, 0, 1e-280, 4e-10],
    "level": [1e15 + 0.125] * 6 + [1e15 + 0.25],
    "zeroes": [0] * 7,
}


def draw(database, sql, kind="auto", *options):
    return run_sql(database, sql, *NOW, "--chart-kind", kind, *options)


def chart_of(database, sql, kind="auto", *options):
    answer = draw(database, sql, kind, *options)
    assert answer["chart"], answer["error"]
    return answer["chart"]


def labels_of(chart):
    return [point["label"] for point in chart["points"]]


def sums(labels, values):
    """A database, and a query of it that sums each value under its label, in order."""

    def literal(value):
        return "NULL" if value is None else repr(value).replace("inf", "9e999")

    texts = ["NULL" if label is None else f"'{label}'" for label in labels]
    rows = ", ".join(f"({t}, {literal(v)})" for t, v in zip(texts, values, strict=True))
    Path("t.db").unlink(missing_ok=True)
    script = f"CREATE TABLE t (label TEXT, v REAL); INSERT INTO t VALUES {rows};"
    return make_sqlite("t.db", script), "SELECT label, SUM(v) AS amount FROM t GROUP BY 1"


def png_rows(path):
    """Checks the file's structure, and gives its filtered rows."""
    data = Path(path).read_bytes()
    assert data[:8] == b"\x89PNG\r\n\x1a\n"
    chunks, at = {}, 8
    while at < len(data):
        end = at + 8 + int.from_bytes(data[at : at + 4])
        assert zlib.crc32(data[at + 4 : end]) == int.from_bytes(data[end : end + 4])
        chunks[data[at + 4 : at + 8]] = data[at + 8 : end]
        at = end + 4
    assert list(chunks) == [b"IHDR", b"IDAT", b"IEND"]
    assert struct.unpack(">IIBB", chunks[b"IHDR"][:10]) == (800, 450, 8, 2)
    raw = zlib.decompress(chunks[b"IDAT"])
    assert len(raw) == 450 * 2401
    assert set(raw[::2401]) == {2}
    return [raw[start + 1 : start + 2401] for start in range(0, len(raw), 2401)]


def blue_heights(path):
    """For each column of pixels, how many have the first series' colour."""
    above, heights = bytes(2400), [0] * 800
    for row in png_rows(path):
        above = bytes((a + b) & 255 for a, b in zip(above, row, strict=True))
        for x in range(800):
            heights[x] += above[3 * x : 3 * x + 3] == BLUE
    return heights


@pytest.mark.parametrize(
    ("sql", "kind"),
    [
        ("SELECT COUNT(*) AS n, SUM(total_amount) AS revenue FROM orders", "number"),
        (BY_CHANNEL, "bar"),
        (BY_MONTH, "line"),
        (BY_BOTH, "line"),
        (BY_TIER.format("COUNT(*)"), "stacked_bar"),
        (BY_TIER.format("AVG(LENGTH(name))"), "bar"),
        (f"SELECT {MONTH}, SUM(total_amount), COUNT(*) FROM orders GROUP BY 1", "bar_line"),
        ("SELECT price, unit_cost FROM products", "scatter"),
        ("SELECT total_amount FROM orders", "histogram"),
        ("SELECT customer_id, COUNT(*) FROM orders GROUP BY 1 ORDER BY 1", "bar"),
    ],
)
def test_kind_suits_the_rows(engine, sql, kind):
    assert chart_of(engine.shop, sql)["kind"] == kind


def test_no_chart_unless_asked(sqlite):
    assert run_sql(sqlite.shop, BY_CHANNEL)["chart"] is None


@pytest.mark.parametrize("kind", ["bar", "pie", "donut", "radar", "radial_bar"])
def test_values_are_the_cells(engine, kind):
    answer = draw(engine.shop, BY_CHANNEL, kind)
    chart = answer["chart"]
    assert (chart["title"], chart["notes"]) == ("Revenue by channel", [])
    assert chart["columns"] == {"x": [0], "split": [], "y": [1]}
    pairs = zip(labels_of(chart), chart["series"][0]["values"], strict=True)
    assert [list(pair) for pair in pairs] == answer["rows"]


def test_groups_become_series(engine):
    answer = draw(engine.shop, BY_BOTH, "stacked_bar")
    cells = [
        [label, series["name"], value]
        for series in answer["chart"]["series"]
        for label, value in zip(labels_of(answer["chart"]), series["values"], strict=True)
        if value is not None
    ]
    assert sorted(cells) == sorted(answer["rows"])


def test_time_is_in_order_with_its_gaps():
    chart = chart_of(*sums(MONTHS, [1, 2, None, 4, 5, 6, 7]))
    assert (chart["axis"], labels_of(chart)) == ("time", sorted(MONTHS[:-1]))
    assert chart["series"][0]["values"] == [2, None, 4, 5, 6, 1]
    assert chart["points"][1]["at"] - chart["points"][0]["at"] == 31 * 86400
    assert [p["label"] for p in chart["points"] if p.get("after_gap")] == ["2026-07", "2026-12"]
    assert "Rows with no label are left out." in chart["notes"]


@pytest.mark.parametrize(("now", "marked"), [("2026-12-31", ["2026-12"]), ("2027-01-01", [])])
def test_unfinished_period(engine, now, marked):
    chart = run_sql(engine.shop, BY_MONTH, "--now", now, "--chart-kind", "line")["chart"]
    assert [p["label"] for p in chart["points"] if p.get("unfinished")] == marked
    assert chart["notes"] == [f"{month} is not over yet." for month in marked]


@pytest.mark.parametrize(
    ("label", "shown"),
    [("strftime('%Y-%W', t)", "2026-W10"), ("date(t, 'weekday 0')", "2026-03-15")],
)
def test_the_open_week_is_named_as_a_week(sqlite, label, shown):
    days = "WITH d (t) AS (VALUES ('2026-02-24'), ('2026-03-03'), ('2026-03-10'))"
    sql = f"{days} SELECT {label} AS p, COUNT(*) AS n FROM d GROUP BY 1"
    chart = chart_of(sqlite.create("CREATE TABLE t (a);"), sql, "line", "--now", "2026-03-11")
    assert chart["notes"] == [f"{shown} is not over yet."]
    assert [point["label"] for point in chart["points"] if point.get("unfinished")] == [shown]


def test_unfinished_month_beside_its_year(sqlite):
    parts = "CAST(strftime('%Y', ordered_at) AS INT) year, CAST(strftime('%m', ordered_at) AS INT)"
    chart = chart_of(sqlite.shop, f"SELECT {parts} month, COUNT(*) FROM orders GROUP BY 1, 2")
    assert chart["kind"] == "line"
    assert [p["label"] for p in chart["points"] if p.get("unfinished")] == ["2026 · 12"]


def test_names_of_months_are_a_sequence():
    chart = chart_of(*sums(["Mar", "Jan", "Apr", "Feb"], [3, 1, 4, 2]), "line")
    assert labels_of(chart) == ["Jan", "Feb", "Mar", "Apr"]


def test_omissions_are_said(sqlite):
    answer = draw(sqlite.shop, BY_PRODUCT, "bar")
    assert answer["chart"]["notes"] == [f"Showing the largest 20 of {len(answer['rows'])}."]
    largest = sorted((Decimal(row[1]) for row in answer["rows"]), reverse=True)[:20]
    assert [Decimal(value) for value in answer["chart"]["series"][0]["values"]] == largest
    cheapest = chart_of(sqlite.shop, "SELECT name, price FROM products ORDER BY price")
    assert cheapest["notes"][0].startswith("Showing the first 20 ")
    cut = chart_of(sqlite.shop, BY_PRODUCT, "bar", "--max-rows", "5")
    assert cut["notes"] == ["Incomplete: the result was cut after 5 rows."]
    assert "limit" in chart_of(sqlite.shop, BY_PRODUCT + " LIMIT 4", "pie")["notes"][0]
    unlike = "SELECT channel, SUM(total_amount) a, COUNT(*) b FROM orders GROUP BY 1"
    assert chart_of(sqlite.shop, unlike)["notes"] == ["Not drawn: b."]


def test_other_keeps_the_whole(sqlite):
    answer = draw(sqlite.shop, BY_PRODUCT, "pie")
    assert [p.get("other", False) for p in answer["chart"]["points"]] == [False] * 7 + [True]
    whole = sum(float(row[1]) for row in answer["rows"])
    assert sum(map(float, answer["chart"]["series"][0]["values"])) == pytest.approx(whole)
    answer = draw(sqlite.shop, BY_BOTH.replace("channel", "'c' || (id % 11)"), "stacked_bar")
    series = answer["chart"]["series"]
    assert series[-1]["name"] == "Other (4)"
    assert sum(v or 0 for s in series for v in s["values"]) == sum(r[2] for r in answer["rows"])


SPARSE = """WITH t (month, kind, v) AS (VALUES
    ('2026-01', 'a', 1), ('2026-02', 'a', 2), ('2026-03', 'a', 3), ('2026-04', 'a', 4),
    ('2026-05', 'a', 5), ('2026-02', 'b', 6), ('2026-04', 'b', 7))
    SELECT month, kind, {} AS n FROM t GROUP BY 1, 2 {} ORDER BY 1, 2"""


@pytest.mark.parametrize(
    ("measure", "having", "kind", "values", "note"),
    [
        ("SUM(v)", "", "line", [None, 6, 0, 7, None], "at zero"),
        ("SUM(v)", "", "area", [0, 6, 0, 7, 0], "at zero"),
        ("MAX(v)", "", "line", [None, 6, None, 7, None], "faint line"),
        ("MAX(v)", "", "area", [None, 6, None, 7, None], "faint line"),
        ("SUM(v)", "HAVING SUM(v) > 0", "line", [None, 6, None, 7, None], "faint line"),
    ],
)
def test_a_series_without_a_row(sqlite, measure, having, kind, values, note):
    chart = chart_of(sqlite.shop, SPARSE.format(measure, having), kind)
    assert chart["series"][1] == {"name": "b", "values": values, "absent": [0, 2, 4]}
    assert note in chart["notes"][0]


def test_a_missing_row_is_crossed_but_a_null_is_not(sqlite):
    def strokes(sql):
        chart_of(sqlite.shop, sql, "line", "--chart", "c.svg")
        paths = ElementTree.parse("c.svg").iter(f"{SVG}path")
        return sum(bool(re.search(r"stroke-opacity\W+0\.4", str(path.attrib))) for path in paths)

    sql = SPARSE.format("MAX(v)", "")
    assert strokes(sql) == 1
    assert strokes(sql.replace("7))", "7), ('2026-03', 'b', NULL))")) == 0


def test_lines_have_an_other_only_where_it_is_true_and_readable(sqlite):
    def lines(groups, measure, *options):
        sql = f"SELECT {MONTH}, 'c' || (id % {groups}), {measure} FROM orders GROUP BY 1, 2"
        return draw(sqlite.shop, sql, "line", *options)

    answer = lines(11, "COUNT(*)")
    series = answer["chart"]["series"]
    assert (series[-1]["name"], series[-1]["other"]) == ("Other (4)", True)
    assert sum(v or 0 for s in series for v in s["values"]) == sum(r[2] for r in answer["rows"])
    for answer in (
        lines(11, "AVG(total_amount)"),
        lines(11, "COUNT(*)", "--max-rows", "100"),
        lines(60, "COUNT(*)"),
    ):
        assert not any(series.get("other") for series in answer["chart"]["series"])
        assert "Showing the largest 8 of" in " ".join(answer["chart"]["notes"])


def test_values_that_cannot_be_drawn_are_said(sqlite):
    notes = chart_of(*sums(["a", "b", "c"], [1, None, 1e999]), "bar")["notes"]
    assert notes == ["1 value missing.", "1 value out of range."]
    card = chart_of(sqlite.shop, "SELECT COUNT(*), SUM(total_amount) AS x FROM orders WHERE id < 0")
    assert card["notes"] == ["No value: x."]


def test_histogram_counts_each_value_once(engine):
    answer = draw(engine.shop, "SELECT total_amount FROM orders", "histogram")
    values = [float(row[0]) for row in answer["rows"] if row[0] is not None]
    counts = [sum(p["at"] <= v < p["until"] for v in values) for p in answer["chart"]["points"]]
    assert answer["chart"]["series"][0]["values"] == counts
    assert sum(counts) == len(values)


@pytest.mark.parametrize(
    ("sql", "kind", "options", "reason"),
    [
        (AVERAGES, "pie", [], "do not add up"),
        (BY_TIER.format("AVG(LENGTH(name))"), "stacked_bar", [], "do not add up"),
        (BY_CHANNEL.replace("SUM(", "SUM(-"), "donut", [], "negative"),
        (BY_CHANNEL.replace("SUM(", "SUM(-"), "radar", [], "negative"),
        (BY_CHANNEL, "pie", ["--max-rows", "2"], "truncated"),
        (BY_BOTH, "stacked_bar", ["--max-rows", "20"], "truncated"),
        (BY_CHANNEL, "line", [], "not a sequence"),
        (BY_CHANNEL, "scatter", [], "two measures"),
        (BY_CHANNEL, "number", [], "more than one row"),
        (BY_BOTH, "pie", [], "two columns"),
        ("SELECT quantity, COUNT(*) FROM order_items GROUP BY 1", "histogram", [], "already"),
    ],
)
def test_refusal_keeps_the_rows(sqlite, sql, kind, options, reason):
    answer = draw(sqlite.shop, sql, kind, "--chart", "c.png", *options)
    assert (answer["status"], answer["exit"], answer["chart"]) == ("answered", 2, None)
    assert answer["rows"]
    assert reason in answer["error"]["message"]
    assert not Path("c.png").exists()
    for fitting in answer["error"]["hint"].split(": ")[1].rstrip(".").split(", "):
        assert chart_of(sqlite.shop, sql, fitting, *options)["kind"] == fitting


@pytest.mark.parametrize("sql", ["SELECT name FROM products", "SELECT price FROM products LIMIT 0"])
def test_nothing_to_draw(sqlite, sql):
    answer = run_sql(sqlite.shop, sql, "--chart", "c.svg")
    assert (answer["status"], answer["exit"]) == ("answered", 2)


@pytest.mark.parametrize(
    "options", [["--chart", "c.gif"], ["--chart", "no/c.png"], ["--chart-kind", "pei"]]
)
def test_bad_options_cost_no_model_call(sqlite, model, options):
    answer = document("ask", "--db", sqlite.shop, *model.options(), *options, "Revenue?")
    assert answer["status"] == "failed"
    assert not model.requests


def test_never_draws_over_the_database():
    database = make_sqlite("data.png", "CREATE TABLE t (v INT); INSERT INTO t VALUES (1);")
    assert run_sql(database, "SELECT SUM(v) FROM t", "--chart", "./data.png")["exit"] == 2
    assert Path(database).read_bytes().startswith(b"SQLite")


@pytest.mark.parametrize(
    ("command", "question", "kind", "noted"),
    [
        ("ask", "Revenue by channel as a pie chart", "pie", False),
        ("ask", "Revenue by channel, as a doughnut?", "donut", False),
        ("ask", "A radial bar chart of revenue by channel", "radial_bar", False),
        ("ask", "Plot revenue by channel", "bar", False),
        ("ask", "Revenue by channel as a line graph", "bar", True),
        ("ask", "Revenue of each product line and area, by the chart of accounts", None, False),
        ("analyze", "Revenue by channel", "bar", False),
    ],
)
def test_asked_for_in_words(sqlite, model, command, question, kind, noted):
    model.will_say(BY_CHANNEL)
    answer = document(command, "--db", sqlite.shop, *model.options(), question)
    assert (answer["exit"], answer["chart"] and answer["chart"]["kind"]) == (0, kind)
    notes = [f["severity"] for f in answer["findings"] if f["check"] == "chart"]
    assert notes == ["note"] * noted


@pytest.mark.parametrize("kind", KINDS.split())
def test_awkward_data_renders(kind):
    drawn = 0
    for name, values in AWKWARD.items():
        is_sequence = kind in ("line", "area") or name == "signs"
        database, sql = sums(MONTHS if is_sequence else LABELS, values)
        sql = sql.replace(" FROM", ', SUM(ABS(v)) AS "<&>" FROM')
        sql += " LIMIT 1 OFFSET 3" if kind == "number" else ""
        answer = draw(database, sql, kind, "--chart", "c.png")
        if not answer["chart"]:
            assert answer["error"]["code"] == "usage"
            assert name != "plain"
            continue
        drawn += 1
        assert sum(any(row) for row in png_rows("c.png")) > 40
        run = querent("sql", "--db", database, "--chart-kind", kind, "--chart", "c.svg", sql)
        assert (run.status, run.err, "\x1b" in run.out) == (0, "", False)
        root = ElementTree.parse("c.svg").getroot()
        assert root.find(f"{SVG}title").text == answer["chart"]["title"].replace("\uffff", "\ufffd")
        assert not any("nan" in part.get("d", "") for part in root.iter())
    assert drawn >= 3


def test_bars_start_at_zero():
    chart_of(*sums(["a", "b"], [100, 90]), "bar", "--chart", "c.png")
    heights = blue_heights("c.png")
    assert max(heights[400:]) / max(heights[:400]) == pytest.approx(0.9, abs=0.01)


def test_text_stays_text_and_the_file_is_replaced():
    Path("c.svg").write_text("old")
    chart = chart_of(*sums(["<script>x</script>", "b"], [1, 2]), "bar", "--chart", "c.svg")
    root = ElementTree.parse(chart["path"]).getroot()
    assert "<script>x</script>" in root.find(f"{SVG}desc").text
    assert not list(root.iter(f"{SVG}script"))
    assert not list(Path().glob("c.svg?*"))


def test_terminal():
    def shown(labels, values, *options):
        database, sql = sums(labels, values)
        return querent("sql", "--db", database, "--chart-kind", "auto", *options, sql).out

    bars = shown(["a", "b", "c"], [30, -10, None])
    assert f"a  {' ' * 10}│{'█' * 30} 30\nb  {'█' * 10}│ -10\nc  {' ' * 10}│ no value\n" in bars
    assert "▁▁▂▂  ██  0 to 7" in shown(
        ["2020-01", "2020-02", "2020-03", "2020-04"], [0, 1, None, 7]
    )
    assert "█" not in shown(["a", "b"], [1, 2], "--format", "csv")

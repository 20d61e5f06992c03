"""Seeded random requests, compiled and run on each engine, against plain Python over the same rows."""

import random
import statistics
from collections import defaultdict
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from semantic import create_with_zones, on_each_engine, plain, query, write_model

TODAY = date(2024, 11, 20)
ZONE = "America/New_York"
WEEKDAYS = {"monday": 0, "sunday": 6, "wednesday": 2}
MONTHS = {"month": 1, "quarter": 3, "year": 12}


def make_data():
    pick = random.Random(7)

    def maybe(value):
        return None if pick.random() < 0.12 else value

    def moment():
        return datetime(2023, 1, 1) + timedelta(minutes=pick.randrange(689 * 24 * 60))

    regions = [{"id": i, "zone": maybe(pick.choice("NS"))} for i in range(4)]
    shops = [
        {"id": i, "region_id": maybe(pick.randrange(4)), "size": pick.choice("sml")}
        for i in range(9)
    ]
    sales = [
        {
            "id": i,
            "shop_id": maybe(pick.randrange(9)),
            "buyer": maybe(pick.randrange(25)),
            "state": pick.choice(["paid", "paid", "void"]),
            "sold_at": moment(),
            "amount": maybe(pick.randrange(9000) / 100),
        }
        for i in range(500)
    ]
    items = [
        {"id": i, "sale_id": pick.randrange(500), "units": pick.randrange(1, 6)} for i in range(900)
    ]
    returns = [
        {
            "id": i,
            "sale_id": pick.randrange(500),
            "day": moment().date(),
            "amount": pick.randrange(2000) / 100,
        }
        for i in range(90)
    ]
    return {"regions": regions, "shops": shops, "sales": sales, "items": items, "returns": returns}


DATA = make_data()
SCHEMA = """
CREATE TABLE regions (id INTEGER PRIMARY KEY, zone TEXT);
CREATE TABLE shops (id INTEGER PRIMARY KEY, region_id INTEGER REFERENCES regions (id), size TEXT);
CREATE TABLE sales (id INTEGER PRIMARY KEY, shop_id INTEGER REFERENCES shops (id), buyer INTEGER, state TEXT, sold_at TIMESTAMP, amount NUMERIC(9,2));
CREATE TABLE items (id INTEGER PRIMARY KEY, sale_id INTEGER REFERENCES sales (id), units INTEGER);
CREATE TABLE returns (id INTEGER PRIMARY KEY, sale_id INTEGER REFERENCES sales (id), day DATE, amount NUMERIC(9,2));
"""


def load(engine):
    def literal(value):
        return "NULL" if value is None else f"'{value}'"

    inserts = (
        f"INSERT INTO {table} VALUES "
        + ", ".join(f"({', '.join(map(literal, row.values()))})" for row in rows)
        + ";"
        for table, rows in DATA.items()
    )
    return create_with_zones(engine, SCHEMA + "".join(inserts))


@pytest.fixture(scope="module")
def databases():
    """By engine, since the sampled cases do not come one engine at a time."""
    return {}


@pytest.fixture
def database(any_engine, databases):
    if any_engine.name not in databases:
        databases[any_engine.name] = load(any_engine)
    return databases[any_engine.name]


PAID = "WHERE sales.state = 'paid'"
DEFINITIONS = {
    "takings": {"calculation": f"SUM(sales.amount) {PAID}", "time": "sales.sold_at"},
    "mean_sale": {"calculation": f"AVG(sales.amount) {PAID}", "time": "sales.sold_at"},
    "sale_count": {"calculation": "COUNT(*)", "table": "sales", "time": "sold_at"},
    "buyers": {"calculation": "COUNT(DISTINCT sales.buyer)", "time": "sales.sold_at"},
    "paid_units": {"calculation": f"SUM(items.units) {PAID}", "time": "sales.sold_at"},
    "returned": {"calculation": "SUM(returns.amount)", "time": "returns.day"},
    "net": {"calculation": "takings - returned"},
    "units_per_sale": {"calculation": "paid_units / sale_count"},
    "running": {"calculation": "takings", "cumulative": "all"},
    "net_this_year": {"calculation": "net", "cumulative": "year"},
    "recent_buyers": {"calculation": "buyers", "window": "30 days"},
    "recent_mean": {"calculation": "mean_sale", "window": "2 weeks"},
    "week_before": {"calculation": "sale_count", "offset": "1 week"},
    "year_before": {"calculation": "takings", "offset": "1 year"},
    "gain": {"calculation": "sale_count - week_before"},
}


# Trino has no foreign keys.
JOINS = [
    {"left": many, "right": one, "on": f"{many}.{one[:-1]}_id = {one}.id"}
    for many, one in (
        ("shops", "regions"),
        ("sales", "shops"),
        ("items", "sales"),
        ("returns", "sales"),
    )
]


def facts_of(table, is_utc):
    """Each row of the table with its day, and everything that it can be split by."""
    for row in DATA[table]:
        sale = row if table == "sales" else DATA["sales"][row["sale_id"]]
        shop = {} if sale["shop_id"] is None else DATA["shops"][sale["shop_id"]]
        region = {} if shop.get("region_id") is None else DATA["regions"][shop["region_id"]]
        moment = (
            sale["sold_at"].replace(tzinfo=UTC).astimezone(ZoneInfo(ZONE))
            if is_utc
            else sale["sold_at"]
        )
        yield {
            "day": moment.date(),
            "state": sale["state"],
            "size": shop.get("size"),
            "zone": region.get("zone"),
        } | row


def next_year(day, years):
    is_missing = (day.month, day.day) == (2, 29)
    return date(day.year + years, 3, 1) if is_missing else day.replace(year=day.year + years)


def evaluate(name, rows, start, end):
    """The metric over one group's `rows`, by table, for the days from `start` up to `end`."""

    def values(table, column, paid=False):
        chosen = (
            r
            for r in rows[table]
            if start <= r["day"] < end and not (paid and r["state"] != "paid")
        )
        return [r[column] for r in chosen if r[column] is not None]

    def total(numbers):
        return sum(numbers) if numbers else None

    def of(other, first=start, after=end):
        return evaluate(other, rows, first, after)

    def year_before():
        first, after = next_year(start, -1), next_year(end, -1)
        return of(
            "takings", first, min(after, first + timedelta(1)) if (end - start).days == 1 else after
        )

    return {
        "takings": lambda: total(values("sales", "amount", paid=True)),
        "mean_sale": lambda: (
            statistics.mean(v) if (v := values("sales", "amount", paid=True)) else None
        ),
        "sale_count": lambda: len(values("sales", "id")),
        "buyers": lambda: len(set(values("sales", "buyer"))),
        "paid_units": lambda: total(values("items", "units", paid=True)),
        "returned": lambda: total(values("returns", "amount")),
        "net": lambda: (of("takings") or 0) - (of("returned") or 0),
        "units_per_sale": lambda: (of("paid_units") or 0) / n if (n := of("sale_count")) else None,
        "running": lambda: of("takings", date.min),
        "net_this_year": lambda: of("net", (end - timedelta(1)).replace(month=1, day=1)),
        "recent_buyers": lambda: of("buyers", end - timedelta(30)),
        "recent_mean": lambda: of("mean_sale", end - timedelta(14)),
        "week_before": lambda: of("sale_count", start - timedelta(7), end - timedelta(7)),
        "year_before": year_before,
        "gain": lambda: of("sale_count") - of("week_before"),
    }[name]()


def buckets(start, end, grain, week_start):
    days = defaultdict(list)
    for day in (start + timedelta(i) for i in range((end - start).days)):
        if grain in MONTHS:
            label = date(day.year, day.month - (day.month - 1) % MONTHS[grain], 1)
        else:
            label = day - timedelta((day.weekday() - week_start) % 7 if grain == "week" else 0)
        days[(label.isoformat(),) if grain else ()].append(day)
    return {label: (within[0], within[-1] + timedelta(1)) for label, within in days.items()}


FILTERS = {
    "size = s": lambda row: row["size"] == "s",
    "size in (m, l)": lambda row: row["size"] in ("m", "l"),
    "zone != N": lambda row: row["zone"] != "N",
    "zone is null": lambda row: row["zone"] is None,
}


def without_empty_rows(table, keys):
    """Whether a group with nothing in it is listed depends on what else was asked for."""
    return sorted((row for row in plain(table) if any(row[keys:])), key=lambda row: str(row[:keys]))


@on_each_engine(("seed",), [(seed,) for seed in range(60)])
def test_compiled_request_matches_plain_python(any_engine, database, seed):
    pick = random.Random(seed)
    metrics = pick.sample(sorted(DEFINITIONS), pick.randint(1, 4))
    by = pick.sample(["size", "zone", "state"], pick.randint(0, 2))
    filters = pick.sample(sorted(FILTERS), pick.choice([0, 0, 1]))
    grain = pick.choice([None, "day", "week", *MONTHS])
    start = date(2023, 1, 1) + timedelta(pick.randrange(680))
    end = min(
        start + timedelta(pick.randint(1, 60 if grain == "day" else 420)), TODAY + timedelta(1)
    )
    week_start, is_utc = pick.choice(sorted(WEEKDAYS)), pick.random() < 0.5

    groups = defaultdict(lambda: defaultdict(list))
    for table in ("sales", "items", "returns"):
        for row in facts_of(table, is_utc):
            if all(FILTERS[name](row) for name in filters):
                groups[tuple(row[column] for column in by)][table].append(row)
    expected = [
        (*label, *group, *(evaluate(metric, rows, *days) for metric in metrics))
        for label, days in buckets(start, end, grain, WEEKDAYS[week_start]).items()
        for group, rows in groups.items()
    ]

    time = {"timezone": ZONE, "week_start": week_start, "stored_as": "utc" if is_utc else "local"}
    metrics_defined = [{"name": k} | v for k, v in DEFINITIONS.items()]
    options = write_model({"time": time, "metrics": metrics_defined, "joins": JOINS})
    options += [
        "--now",
        str(TODAY),
        "--period",
        f"{start} to {end - timedelta(1)}",
        "--max-rows",
        "9000",
    ]
    options += [word for name in filters for word in ("--where", name)]
    options += ["--by", ",".join(([grain] if grain else []) + by)] if grain or by else []
    answer = query(database, *options, ",".join(metrics))
    assert answer["grade"] == "verified", answer
    keys = len(by) + bool(grain)
    assert without_empty_rows(answer["rows"], keys) == [
        pytest.approx(row, abs=2e-6) for row in without_empty_rows(expected, keys)
    ]

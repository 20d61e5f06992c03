"""Why did it change?"""

from collections import defaultdict

import pytest

from semantic import ask_shop, on_each_engine, plain, write_model


def analyze(engine, question, *options):
    return ask_shop(engine.shop, question, *options, command="analyze")


@on_each_engine(
    ("subject", "aggregate"),
    [
        ("revenue", "SUM(total_amount) FILTER (WHERE status = 'completed')"),
        ("aov", "AVG(total_amount) FILTER (WHERE status = 'completed')"),
        ("web orders", "COUNT(*) FILTER (WHERE channel = 'web')"),
        ("yield", "SUM(total_amount) FILTER (WHERE status = 'completed') / COUNT(*)"),
    ],
)
def test_each_dimension_adds_up_to_the_change(any_engine, sqlite, subject, aggregate):
    more = write_model({"metrics": [{"name": "yield", "calculation": "revenue / order_count"}]})
    answer = analyze(any_engine, f"Why did {subject} change this month?", *more)
    before, after = (
        float(
            sqlite.rows(
                sqlite.shop,
                f"SELECT {aggregate} FROM orders WHERE ordered_at >= '2026-{month}-01' AND ordered_at < '2026-{month}-15'",
            )[0][0]
        )
        for month in (11, 12)
    )
    whole, *parts = plain(answer["rows"])
    assert whole[2:] == pytest.approx((before, after, after - before), abs=1e-5)
    changes = defaultdict(list)
    for dimension, *_, change in parts:
        changes[dimension.lower()].append(change)
    assert {"customers.tier", "customers.name"} <= changes.keys()
    assert ("orders.channel" in changes) == (subject != "web orders")
    for values in changes.values():
        assert sum(values) == pytest.approx(after - before, abs=1e-4)
    largest = [abs(values[0]) for values in changes.values()]
    assert largest == sorted(largest, reverse=True)
    assert (answer["grade"], answer["receipt"]["model_calls"], answer["facts"]) == (
        "verified",
        0,
        [],
    )
    assert answer["interpretation"]["compared_with"] == {
        "start": "2026-11-01",
        "end_exclusive": "2026-11-15",
    }


def test_summary_rests_on_cells_and_claims_no_cause(sqlite):
    answer = analyze(sqlite, "Why is revenue up this month?")
    assert answer["summary"].startswith("Revenue did not rise: it fell.")
    assert "not what caused it" in answer["summary"]
    assert f"is {answer['rows'][1][1]}, at" in answer["summary"]
    assert all(claim["evidence"] for claim in answer["claims"][:2])
    drawn = [row[4] for row in answer["rows"] if row[0] == answer["rows"][1][0]]
    assert sorted(answer["chart"]["series"][0]["values"]) == sorted(drawn)


def test_distinct_count_is_not_split(sqlite):
    answer = analyze(sqlite, "Why did buyers rise last quarter?")
    assert len(answer["rows"]) == 1
    assert "do not add up" in answer["summary"]


def test_dimension_with_two_ways_is_left_out_and_named(sqlite):
    answer = analyze(sqlite, "Why did refunds change in 2026?")
    assert "two ways" in answer["interpretation"]["assumptions"][0]
    assert "employees.department" not in {row[0] for row in answer["rows"]}


def test_nothing_to_compare(sqlite):
    assert "no whole day" in analyze(sqlite, "Why is revenue down today?")["error"]["message"]
    assert analyze(sqlite, "Why did aov change in 2025?")["summary"].startswith(
        "There is no average order value from 2024-01-01"
    )
    assert "analyze" in ask_shop(sqlite.shop, "Why did sales fall last month?")["error"]["hint"]


def test_unfinished_month_is_cut_to_the_length_of_the_one_before(sqlite):
    days = analyze(sqlite, "Why is revenue low this month?", "--now", "2026-03-31")[
        "interpretation"
    ]
    assert (days["period"]["end_exclusive"], days["compared_with"]["end_exclusive"]) == (
        "2026-03-29",
        "2026-03-01",
    )

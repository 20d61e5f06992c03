"""Corrections and examples: the approved route, and what stops a query from being trusted."""

import itertools
import json
import os
import re
import shutil
import subprocess
import time
from pathlib import Path

import pytest

from harness import PROGRAM, SHOP, document, make_sqlite, querent, read_lines
from learning import COUNT, Server, State, ask, correct, is_approved, listed
from postgres import postgres_rows

TAKINGS = "SELECT SUM(total_amount) AS takings FROM orders WHERE status = 'completed'"
ORDERS = "SELECT COUNT(*) FROM orders WHERE "
NOVEMBER = ORDERS + "ordered_at >= '2026-11-01' AND ordered_at < '2026-12-01'"
LAST_MONTH = {
    "sqlite": ORDERS + "ordered_at >= date('now', 'start of month', '-1 month') "
    "AND ordered_at < date('now', 'start of month')",
    "postgres": ORDERS + "ordered_at >= date_trunc('month', CURRENT_DATE) - interval '1 month' "
    "AND ordered_at < date_trunc('month', now())",
}
DECEMBER = ("--now", "2026-12-15")


@pytest.fixture(autouse=True)
def shop(isolated, sqlite, monkeypatch):
    monkeypatch.setenv("QUERENT_DB", sqlite.shop)


def semantic(name="model.yaml", **contents):
    Path(name).write_text(json.dumps(contents, indent=1))
    return "--semantic", name


def examples(*pairs, name="model.yaml"):
    return semantic(name, examples=[{"question": q, "sql": sql} for q, sql in pairs])


def prompt_for(model, question, *options):
    model.will_say(COUNT)
    document("ask", *model.one_dialogue(), *options, question)
    return model.requests[0].text


def standings(*options):
    return [(item["standing"], item["reason"]) for item in listed(*options)]


def test_correct_then_ask(engine, state, model):
    database = ("--db", engine.shop)
    stored = correct(
        "How big's the range?", COUNT, "--author", "Zoë", "--wrong-sql", "x", *database
    )
    model.will_say("SELECT 0")
    answer = document("ask", *model.one_dialogue(), *database, "How big's the range?")
    assert (answer["route"], answer["grade"], model.requests) == ("approved", "verified", [])
    assert answer["rows"] == [list(engine.rows(engine.shop, COUNT)[0])]
    (item,) = listed(*database)
    assert (item["id"], item["author"], item["wrong_sql"]) == (stored["id"], "Zoë", "x")
    assert abs(time.mktime(time.strptime(item["date"], "%Y-%m-%d")) - time.time()) < 2 * 86400
    assert f"correction {item['id']}, by Zoë on {item['date']}" in answer["reasons"]
    assert document("correct", "remove", *database, stored["id"])["exit"] == 0
    assert not is_approved("How big's the range?", *database)
    assert state.rows("SELECT * FROM correction_terms") == []
    assert document("correct", "remove", *database, stored["id"])["exit"] == 2


def test_matching():
    correct("Café sales over 1.5?", "SELECT 1")
    for same in (
        "CAFÉ  sales\tover\n1.5",
        " cafe\u0301\u00a0sales over 1.5 ?! ",
        "¿Café sales over 1.5？",
    ):
        assert is_approved(same), same
    for other in (
        "Cafe sales over 1.5",
        "Café sales over 15",
        "Café sales over -1.5",
        "Café sales over 1.5%",
    ):
        assert not is_approved(other), other


@pytest.mark.parametrize(
    ("question", "sql", "code"),
    [
        ("Which?", "DELETE FROM orders", "write"),
        ("Which?", "SELECT nothing FROM orders", "syntax"),
        ("Which?", "SELECT colour FROM orders", "unknown_name"),
        ("Which?", "SELECT * FROM salaries", "scope"),
        ("Which?", "SELECT email FROM customers", "sensitive"),
        ("Which?", "SELECT abs(-9223372036854775807 - 1)", "database"),
        (" ?! ", COUNT, "usage"),
        ("x" * 8193, COUNT, "limit"),
    ],
    ids=lambda value: value[:20],
)
def test_only_a_query_that_runs_is_stored(question, sql, code):
    policy = ("--semantic", SHOP / "model.yaml", "--exclude", "salaries")
    assert document("correct", *policy, question, sql)["error"]["code"] == code
    assert listed() == []


def test_confirmed_fault():
    trap = read_lines(SHOP / "traps.jsonl")[0]
    refused = document("correct", trap["question"], trap["wrong_sql"])
    assert (refused["exit"], refused["error"]["code"], listed()) == (5, "finding", [])
    stored = correct(trap["question"], trap["wrong_sql"], "--accept-findings")
    assert "ask --accept-findings" in stored["message"]
    assert ask(trap["question"])["error"]["code"] == "finding"
    answer = ask(trap["question"], "--accept-findings")
    assert (answer["route"], answer["grade"], len(answer["rows"])) == ("approved", "unchecked", 1)


def test_every_sound_query_means_the_same_once_stored(engine):
    options = ("--db", engine.shop, *DECEMBER)
    for number, case in enumerate(read_lines(SHOP / "sound.jsonl")):
        if engine.name in case["engines"]:
            correct(f"Case {number} of 2026", case["sql"], *options)
            answer = ask(f"Case {number} of 2026", *options)
            direct = document("sql", *options, case["sql"])
            assert (answer["columns"], answer["rows"]) == (direct["columns"], direct["rows"])


def test_newer_replaces_older(state):
    older = correct("Which one?", "SELECT 1")
    newer = correct("which one", "SELECT 2")
    assert newer["replaced"] == older["id"]
    assert older["id"] in newer["message"]
    assert (ask("Which one?")["rows"], len(listed())) == ([[2]], 1)


def test_similar_questions_get_it_as_an_example(state, model):
    correct("What were the takings from completed orders?", TAKINGS)
    assert "AS takings" in prompt_for(model, "Takings for each channel, roughly?")
    assert "AS takings" not in prompt_for(model, "Who works in support?")
    correct("仓库里有多少产品", "SELECT COUNT(*) AS stocked FROM products")
    assert "AS stocked" in prompt_for(model, "有多少产品卖完了")


def test_corrections_never_cross_databases(state, sqlite, cluster, model):
    script = "CREATE TABLE things (n INTEGER)"
    for create in (sqlite.create, cluster.create):
        here, there = create(script), create(script)
        stored = correct("Count the widgets", "SELECT COUNT(*) AS tally FROM things", "--db", here)
        assert is_approved("Count the widgets", "--db", here)
        assert "tally" not in prompt_for(model, "Count the widgets", "--db", there)
        assert listed("--db", there) == []
        for action in ("remove", "accept"):
            assert document("correct", action, "--db", there, stored["id"])["exit"] == 2


def test_a_database_is_known_however_it_is_named(sqlite, cluster):
    correct("Which?", "SELECT 1")
    Path("link.db").symlink_to(sqlite.shop)
    assert is_approved("Which?", "--db", "link.db")
    url = cluster.create("CREATE SCHEMA tenant")
    correct("Which?", "SELECT 1", "--db", url)
    respelt = url.replace("postgres:", "postgresql:").replace("127.0.0.1", "localhost")
    assert is_approved("Which?", "--db", f"{respelt}?sslmode=disable")
    assert not is_approved("Which?", "--db", f"{url}?options=-csearch_path%3Dtenant")


def test_a_project_can_be_moved():
    Path("old").mkdir()
    make_sqlite("old/data.db", "CREATE TABLE things (n INTEGER)")
    Path("old/querent.yaml").write_text("connections: {main: {url: data.db}}")
    correct("Which?", "SELECT 1", "--project", "old", "main")
    shutil.move("old", "new")
    assert is_approved("Which?", "--project", "new", "main")


def test_one_that_no_longer_binds(engine, model):
    url = engine.create("CREATE TABLE things (weight INTEGER, size INTEGER)")
    stored = correct("How heavy?", "SELECT SUM(weight) AS heft FROM things", "--db", url)
    alter = make_sqlite if engine.name == "sqlite" else postgres_rows
    alter(url, "ALTER TABLE things RENAME COLUMN weight TO mass")
    ((standing, reason),) = standings("--db", url)
    assert (standing, "weight" in reason) == ("broken", True)
    assert "heft" not in prompt_for(model, "How heavy?", "--db", url)
    assert document("correct", "accept", "--db", url, stored["id"])["exit"] == 5


def test_the_present_scope_decides(model):
    correct("How large is the payroll?", "SELECT COUNT(*) AS heads FROM salaries")
    correct("How large is the mailing list?", "SELECT COUNT(email) AS reach FROM customers")
    correct("How large is the staff, salaries aside?", "SELECT COUNT(*) AS crew FROM employees")
    policy = ("--semantic", SHOP / "model.yaml", "--exclude", "salaries")
    for question in ("How large is the payroll?", "How large is the mailing list?"):
        assert is_approved(question)
        prompt = prompt_for(model, question, *policy)
        assert [word for word in ("salaries", "heads", "reach", "crew") if word in prompt] == []
    assert "heads" not in querent("correct", "export", *policy).out


def test_a_proposal_is_its_senders_example_until_accepted(state, model):
    def prompt(caller):
        model.will_say(COUNT)
        server.call("ask", caller, False, question="Our haul?", single_path=True, no_summary=True)
        return "".join(request.text for request in model.requests)

    with Server(QUERENT_MODEL="openai:scripted", QUERENT_BASE_URL=f"{model.url}/v1") as server:
        first = server.call("correct", "bob", False, question="Our haul?", sql="SELECT 1")
        sent = server.call("correct", "bob", False, question="Our haul?", sql=TAKINGS)
        assert (sent["standing"], sent["replaced"]) == ("proposed", first["id"])
        assert "AS takings" in prompt("bob")
        assert "AS takings" not in prompt("cat")
        for operation in ("correct accept", "correct remove"):
            assert server.call(operation, "bob", False, id=sent["id"])["status"] == "failed"
        for operation in ("correct list", "correct export"):
            assert server.call(operation, "bob", False)["status"] == "failed"
        forged = server.call("correct", "bob", False, question="Q", sql=COUNT, author="ann")
        assert forged["status"] == "failed"
        assert "takings" not in querent("correct", "export").out
        assert server.call("correct accept", id=first["id"])["status"] == "failed"
        assert server.call("correct accept", id=sent["id"])["standing"] == "active"
        server.call("correct", "cat", False, question="Our haul?", sql="SELECT 2")
        answer = server.call("ask", "cat", False, question="Our haul?", no_summary=True)
    assert (answer["grade"], answer["columns"][0]["name"]) == ("verified", "takings")
    assert "by bob" in answer["reasons"][-1]
    assert "accepted by ann" in answer["reasons"][-1]


SPEND = "SELECT COUNT(*) AS heavy FROM orders o JOIN customers c ON c.id = o.customer_id"


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("SUM(orders.total_amount)", "SUM(orders.shipping_fee)", 'metric "revenue" has changed'),
        ("- name: revenue", "- name: income", 'metric "revenue" is no longer defined'),
        (
            "customer_id = customers.id",
            "employee_id = customers.id",
            'the join of "orders" and "customers" has changed',
        ),
        (
            "metrics:",
            "metrics:\n  - {name: patronage, calculation: COUNT(*), table: refunds}",
            'metric "patronage" has been defined since',
        ),
        (
            "metrics:",
            "metrics:\n  - {name: fees, calculation: SUM(shipping_fee), table: orders}",
            None,
        ),
        ("SUM(refunds.amount)", "MAX(refunds.amount)", None),
        ("Value of completed orders", "Worth of completed orders", None),
        ("refunds.order_id = orders.id", "refunds.id = orders.id", None),
    ],
)
def test_suspended_when_a_definition_under_it_changes(model, old, new, reason):
    text = (SHOP / "model.yaml").read_text()
    assert old in text
    options = ("--semantic", "model.yaml")
    Path("model.yaml").write_text(text)
    stored = correct("How strong is patronage?", SPEND, *options)
    Path("model.yaml").write_text(text.replace(old, new, 1))
    assert standings(*options) == [("suspended" if reason else "active", reason)]
    assert is_approved("How strong is patronage?", *options) == (not reason)
    assert ("AS heavy" in prompt_for(model, "How strong was it?", *options)) == (not reason)
    assert document("correct", "accept", *options, stored["id"])["standing"] == "active"
    assert is_approved("How strong is patronage?", *options)


def test_definitions_are_followed_through_views(sqlite):
    database = sqlite.create("CREATE TABLE t (n INTEGER); CREATE VIEW v AS SELECT n FROM t")

    def defined_as(calculation):
        return (
            "--db",
            database,
            *semantic(metrics=[{"name": "m", "table": "t", "calculation": calculation}]),
        )

    correct("How much?", "SELECT (SELECT SUM(n) FROM v)", *defined_as("SUM(n)"))
    assert standings(*defined_as("MAX(n)")) == [("suspended", 'metric "m" has changed')]


def test_definitions_are_followed_through_metrics_and_exported_copies():
    def defined_as(share):
        paid = {"name": "paid", "table": "payments", "calculation": "SUM(payments.amount)"}
        return semantic(metrics=[paid, {"name": "levy", "calculation": f"paid * {share}"}])

    correct("What is owed?", "SELECT SUM(amount) * 0.2 FROM payments", *defined_as(0.2))
    Path("copy.yaml").write_text(querent("correct", "export", *defined_as(0.2)).out)
    assert is_approved("What is owed?", *defined_as(0.2), "--semantic", "copy.yaml")
    assert standings(*defined_as(0.3)) == [("suspended", 'metric "levy" has changed')]
    assert not is_approved("What is owed?", *defined_as(0.3), "--semantic", "copy.yaml")


def test_a_new_alias_in_the_question_suspends_it():
    def known_as(*aliases):
        paid = {"name": "paid", "table": "payments", "calculation": "SUM(payments.amount)"}
        return semantic(metrics=[paid | {"aliases": aliases}])

    stored = correct("What is the haul?", "SELECT MAX(amount) FROM payments", *known_as("cash"))
    assert standings(*known_as("loot")) == [("active", None)]
    assert standings(*known_as("haul")) == [("suspended", '"haul" now means metric "paid"')]
    assert document("correct", "accept", *known_as("haul"), stored["id"])["standing"] == "active"


def test_remove_names_the_copy_that_takes_over():
    stored = correct("What is the haul?", COUNT)
    Path("copy.yaml").write_text(querent("correct", "export").out)
    options = semantic(metrics=[{"name": "haul", "table": "orders", "calculation": "COUNT(*)"}])
    removed = document("correct", "remove", *options, "--semantic", "copy.yaml", stored["id"])
    assert "its copy at copy.yaml:3 now answers" in removed["message"]
    assert 'although metric "haul" has been defined since' in removed["message"]


def test_the_documented_export_keeps_earlier_ones(sqlite, monkeypatch):
    manual = (Path(__file__).parents[1] / "docs/corrections.md").read_text()
    recipe = re.search(r"## Export\s+```sh\n(.*?)```", manual, re.DOTALL)[1]
    monkeypatch.setenv("PATH", f"{Path(PROGRAM).parent}:{os.environ['PATH']}")
    querent("connect", sqlite.shop)
    for question in ("First?", "Second?"):
        correct(question, COUNT)
        subprocess.run(["sh", "-c", recipe], check=True)
        shutil.rmtree(".querent")
        time.sleep(1)
    assert (is_approved("First?"), is_approved("Second?")) == (True, True)


def test_sql_is_stored_clock_relative(engine):
    database = ("--db", engine.shop)
    stored = correct("Orders last month?", LAST_MONTH[engine.name], *database, *DECEMBER)
    assert (stored["period"], "2026" in stored["sql"]) == (None, False)
    october = NOVEMBER.replace("-11-", "-10-").replace("-12-", "-11-")
    for now, sql in (("2026-12-15", NOVEMBER), ("2026-11-03", october)):
        answer = ask("Orders last month?", *database, "--now", now)
        assert answer["rows"] == [list(engine.rows(engine.shop, sql)[0])]


def test_fixed_dates_expire(engine, model):
    database = ("--db", engine.shop)
    stored = correct("Orders last month?", NOVEMBER, *database, *DECEMBER)
    assert "only in 2026-12" in stored["message"]
    assert is_approved("Orders last month?", *database, "--now", "2026-12-31T23:59:59")
    assert "2026-11-01" not in querent("correct", "export", *database, *DECEMBER).out
    for now in ("2027-01-01", "2027-12-15", "2026-11-30"):
        later = (*database, "--now", now)
        assert "'2026-11-01'" not in prompt_for(model, "Orders last month?", *later)
        assert standings(*later) == [("expired", "its fixed dates fit only in 2026-12")]
        assert document("correct", "accept", *later, stored["id"])["exit"] == 2


TODAY = "2026-12-15"
THIS_YEAR = "strftime('%Y', ordered_at) = strftime('%Y', 'now')"
PERIODS = [
    ("Orders last month", "strftime('%Y-%m', ordered_at) = '2026-11'", "2026-12"),
    ("Second-hand orders in LAST month's run", "ordered_at LIKE '2026-11%'", "2026-12"),
    ("Orders last month", "strftime('%m', ordered_at) = '11'", "2026-12"),
    ("Orders last month", "unixepoch(ordered_at) >= 1793491200", "2026-12"),
    ("Orders last month", "ordered_at >= '2026-11-01' AND ordered_at < date('now')", "2026-12"),
    ("Orders last month", "ordered_at >= date('2026-12-15 00:00:00', '-1 month')", TODAY),
    ("Orders last quarter", "date(ordered_at) BETWEEN '2026-07-01' AND '2026-09-30'", "2026-Q4"),
    ("Orders last year", "CAST(strftime('%Y', ordered_at) AS INTEGER) = 2025", "2026"),
    ("Orders last year", "ordered_at >= '2025-04-01' AND ordered_at < '2026-04-01'", "2026-12"),
    ("Orders in the past 30 days", "ordered_at >= '2026-11-15'", TODAY),
    ("Orders yesterday", "date(ordered_at) = '2026-12-14'", TODAY),
    ("Orders in 2026 to date", "ordered_at >= '2026-01-01' AND ordered_at < '2026-12-16'", TODAY),
    ("Orders in the last hour", "ordered_at >= '2026-12-14 23:00:00'", f"{TODAY} 00:00"),
    ("Orders in March", "ordered_at LIKE '2026-03%'", "2026-12"),
    ("Commandes du mois dernier", "ordered_at LIKE '2026-11%'", TODAY),
    ("Orders in November 2026", "ordered_at >= '2026-11-01' AND ordered_at < '2026-12-01'", None),
    ("Orders in 2025", "ordered_at >= '2025-01-01' AND ordered_at < '2026-01-01'", None),
    ("Orders in the last month of 2025", "ordered_at LIKE '2025-12%'", None),
    ("Orders since the relaunch", "ordered_at >= '2025-03-10'", TODAY),
    ("Orders since 10 March 2025", "ordered_at >= '2025-03-10'", None),
    ("Orders in FY26", "ordered_at >= '2025-04-01' AND ordered_at < '2026-04-01'", None),
    ("Orders older than 6 months", "ordered_at < '2026-06-15'", TODAY),
    ("Orders of 2026 over 180 days old", "ordered_at < '2026-06-18'", TODAY),
    ("Orders older than a pensioner", "ordered_at < '1961-12-15'", TODAY),
    ("Alte Bestellungen", "unixepoch(ordered_at) < 1781481600", TODAY),
    ("Alte Bestellungen", "id < 20260615", TODAY),
    ("Bestellungen letztes Jahr", "id = 2025", TODAY),
    ("Bestellungen letzten Monat", "strftime('%m', ordered_at) = '11'", TODAY),
    ("Order 2025", "id = 2025", None),
    ("Huge orders", "total_amount > 2000000000 AND ordered_at > '1970-01-01'", None),
    ("Orders last month", f"{THIS_YEAR} AND strftime('%m', ordered_at) = '11'", "2026-12"),
    ("Orders in March this year", f"{THIS_YEAR} AND strftime('%m', ordered_at) = '03'", None),
    ("Sunday orders this year", f"{THIS_YEAR} AND strftime('%w', ordered_at) = '0'", None),
    ("Orders from 2026 until today", "ordered_at >= '2026-01-01' AND ordered_at < date()", None),
    (
        "Big orders last month",
        "total_amount < 2000 AND ordered_at >= date('now', '-1 month')",
        None,
    ),
    (
        "Orders last week",
        "ordered_at > (SELECT date(MAX(ordered_at), '-7 days') FROM orders)",
        None,
    ),
    ("Current orders", "id > 5 AND ordered_at < '9999-12-31'", None),
    ("Orders by last name", "id > 5", None),
]


@pytest.mark.parametrize(("question", "condition", "period"), PERIODS)
def test_how_long_dates_hold(question, condition, period):
    assert correct(question, ORDERS + condition, *DECEMBER, "--accept-findings")["period"] == period


def test_dates_in_a_range_expire(postgres):
    sql = ORDERS + "ordered_at::date <@ '[2026-11-01,2026-12-01)'::daterange"
    stored = correct("Orders last month", sql, "--db", postgres.shop, *DECEMBER)
    assert stored["period"] == "2026-12"


def test_an_example_with_a_fixed_age_is_not_used():
    question = "Orders older than 6 months"
    assert not is_approved(question, *examples((question, ORDERS + "ordered_at < '2026-06-15'")))


def test_examples_are_approved(model):
    options = examples(("How wide is the range?", COUNT), ("Haul last month?", NOVEMBER))
    answer = ask("how wide is the range", *options)
    assert (answer["route"], answer["grade"]) == ("approved", "verified")
    assert "the example at model.yaml:3" in answer["reasons"]
    assert "'2026-11-01'" not in prompt_for(model, "Haul last month?", *options, *DECEMBER)
    assert "model.yaml:7 is not used" in document("correct", "list", *options)["message"]


def test_examples_that_differ_are_not_picked_between():
    assert is_approved("Which?", *examples(("Which?", "SELECT 1"), ("which", "select 1 -- same")))
    options = examples(("Which?", "SELECT 1"), ("which", "SELECT 2"), ("Other?", "SELECT 4"))
    answer = ask("Which?", *options)
    assert answer["exit"] == 3
    assert all(place in answer["error"]["message"] for place in ("model.yaml:3", "model.yaml:7"))
    assert is_approved("Other?", *options)
    correct("Which?", "SELECT 3", *options)
    assert ask("Which?", *options)["rows"] == [[3]]


def test_a_correction_overrules_an_example_until_that_is_edited(model):
    options = examples(("Which haul?", "SELECT 1 AS mistaken"))
    stored = correct("Which haul?", "SELECT COUNT(*) AS mended FROM salaries", *options)
    assert "overrules the example at model.yaml:3" in stored["message"]
    assert "in place of the example at model.yaml:3" in ask("Which haul?", *options)["reasons"][-1]
    prompt = prompt_for(model, "Which haul was it?", *options)
    assert ("mended" in prompt, "mistaken" in prompt) == (True, False)
    assert not is_approved("Which haul?", *options, "--exclude", "salaries")
    examples(("Which haul?", "SELECT 3"))
    assert ask("Which haul?", *options)["rows"] == [[3]]
    assert standings(*options) == [
        ("suspended", "the example at model.yaml:3 is newer, and differs")
    ]


def test_export_loads_back(state):
    Path("empty.yaml").write_text(querent("correct", "export").out)
    assert listed("--semantic", "empty.yaml") == []
    values = [
        "a: b # c",
        'it\'s "so"\\',
        "two \n\tlines\r\n",
        "é😀\u2028\u202e\x85\x1b[0m",
        "${HOME}",
    ]
    questions = {"null": "~", **{f"- {value} x": value for value in values}}
    for question, value in questions.items():
        literal = value.replace("'", "''")
        correct(question, f"SELECT '{literal}' AS v", "--author", f"Zoë\nmetrics: {value}")
    Path("export.yaml").write_text(querent("correct", "export").out)
    assert standings("--semantic", "export.yaml") == [("active", None)] * len(questions)
    Path("querent.yaml").unlink()
    assert listed() == []
    for question, value in questions.items():
        assert ask(question, "--semantic", "export.yaml")["rows"] == [[value]]


def test_export_names_its_connection(sqlite, monkeypatch):
    monkeypatch.delenv("QUERENT_DB")
    urls = {name: {"url": sqlite.create("CREATE TABLE t (n INTEGER)")} for name in ("default", "b")}
    Path("querent.yaml").write_text(json.dumps({"connections": urls}))
    correct("Which?", "SELECT 1")
    Path("semantic_models").mkdir()
    Path("semantic_models/learnt.yaml").write_text(querent("correct", "export").out)
    shutil.rmtree(".querent")
    assert (is_approved("Which?", "default"), is_approved("Which?", "b")) == (True, False)


def test_an_old_close_match_is_found_among_many(model):
    """Each of its words is common in newer questions, so only their pairing can find it."""
    State()
    correct("Amber kettles, by depot", "SELECT 1 AS needle")
    fillers = itertools.product(["amber", "kettles", "depot"], range(40))
    with Server() as server:
        server.together("correct", [{"question": f"{w} {n}", "sql": COUNT} for w, n in fillers])
    assert "needle" in prompt_for(model, "Show amber kettles for each depot")

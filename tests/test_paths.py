"""Two paths, grades, refusal and choosing, with a scripted model."""

import subprocess
import threading
from pathlib import Path

import psycopg
import pytest

from explaining import says, wants_summary
from harness import PROGRAM, document, on_terminal
from scripted_model import Raw, act

COUNT = "SELECT COUNT(*) AS n FROM orders"
COMPLETED = COUNT + " WHERE status = 'completed'"
BY_CHANNEL = "SELECT channel, {} FROM orders GROUP BY channel"


TAGGED = "FROM customers c JOIN customer_tags t ON t.customer_id = c.id"
BUYERS = "FROM customers c JOIN orders o ON o.customer_id = c.id WHERE tier = 'gold'"
DEAREST = "SELECT name FROM products WHERE price = (SELECT MAX(price) FROM products)"


def is_second_path(request):
    return "Break the question down" in request.text


def script(model, first, second):
    """Each path gets its own replies, in order, and then its last again."""
    paths = [[reply] if not isinstance(reply, list) else reply for reply in (first, second)]

    def reply(request):
        replies = paths[is_second_path(request)]
        return replies[min(len(request.body["messages"]) // 2, len(replies)) - 1]

    model.will_say(reply)


@pytest.fixture
def ask(engine, model):
    def run(first, second, *options, question="How many orders?"):
        script(model, first, second)
        return document(
            "ask", "--db", engine.shop, *model.options(), "--no-summary", *options, question
        )

    return run


def test_paths_go_out_together_and_share_a_prefix(sqlite, model):
    both_arrived = threading.Barrier(2, timeout=20)
    model.will_say(lambda _: (both_arrived.wait(), COUNT)[1])
    answer = document("ask", "--db", sqlite.shop, *model.options(), "--no-summary", "How many?")
    assert (answer["grade"], answer["receipt"]["model_calls"]) == ("checked", 2)
    assert "same model" in answer["reasons"][0]
    direct, planned = sorted((request.text for request in model.requests), key=len)
    assert planned.startswith(direct)


def test_identical_sql_runs_once(ask):
    assert (
        ask(COUNT, COUNT.lower())["receipt"]["statements"]
        == ask(COUNT, "", "--single-path")["receipt"]["statements"]
    )


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (COUNT, "SELECT SUM(1.0) AS other FROM orders"),
        ("SELECT '2026'", "SELECT 2026"),
        (
            BY_CHANNEL.format("COUNT(*)") + " ORDER BY 1",
            BY_CHANNEL.format("COUNT(*)") + " ORDER BY 2 DESC",
        ),
        (
            BY_CHANNEL.format("COUNT(*)"),
            "SELECT COUNT(id), MIN(id), channel FROM orders GROUP BY 3 ORDER BY 1",
        ),
        (
            BY_CHANNEL.format("AVG(total_amount)"),
            BY_CHANNEL.format("SUM(total_amount) / COUNT(total_amount)"),
        ),
        (BY_CHANNEL.format("AVG(total_amount)"), BY_CHANNEL.format("ROUND(AVG(total_amount), 2)")),
        (
            "SELECT id FROM order_items ORDER BY quantity DESC LIMIT 1",
            "SELECT id FROM (SELECT * FROM order_items ORDER BY id DESC LIMIT 9999) t ORDER BY quantity DESC LIMIT 1",
        ),
        (
            "SELECT id FROM order_items ORDER BY quantity DESC LIMIT 1",
            "SELECT id FROM order_items WHERE quantity = (SELECT MAX(quantity) FROM order_items)",
        ),
        (
            "SELECT id FROM order_items ORDER BY id",
            "SELECT id + 0 FROM order_items ORDER BY quantity, id DESC",
        ),
    ],
)
def test_what_is_not_disagreement(ask, first, second):
    answer = ask(first, second, "--max-rows", "100")
    assert (answer["status"], answer["grade"]) == ("answered", "checked")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (COUNT, COMPLETED),
        ("SELECT 1 AS low, 9 AS high", "SELECT 9 AS low"),
        ("SELECT 1000000000.00", "SELECT 1000000000.01"),
        ("SELECT 9007199254740992", "SELECT 9007199254740993"),
        ("SELECT ROUND(2.26, 1)", "SELECT 2.4"),
        ("SELECT 1, 2 UNION ALL SELECT 3, 4", "SELECT 1, 4 UNION ALL SELECT 3, 2"),
        ("SELECT CAST(NULL AS TEXT)", "SELECT ''"),
        ("SELECT id FROM products ORDER BY id", "SELECT id FROM products ORDER BY id DESC"),
        ("SELECT id FROM orders ORDER BY id", "SELECT id FROM orders WHERE id <> 500 ORDER BY id"),
    ],
)
def test_what_is(ask, first, second):
    answer = ask(first, second, "--max-rows", "100")
    assert (answer["status"], answer["rows"], len(answer["choices"]), answer["exit"]) == (
        "clarify",
        [],
        2,
        5,
    )


def test_two_capped_results_prove_nothing(ask):
    answer = ask(
        "SELECT a.id FROM orders a CROSS JOIN orders b",
        "SELECT b.id FROM orders a CROSS JOIN orders b",
    )
    assert (answer["status"], answer["grade"], answer["truncated"]) == (
        "answered",
        "unchecked",
        True,
    )


def test_choosing_a_reading_needs_no_model(ask, engine):
    recent = COMPLETED + " AND ordered_at >= CURRENT_DATE"
    choices = ask(COUNT, recent)["choices"]
    assert choices[0]["reading"] == "The number of rows in orders"
    assert "where orders status is 'completed' and ordered at is at least" in choices[1]["reading"]
    answer = document(
        "ask",
        "--db",
        engine.shop,
        "--model",
        "none",
        "--now",
        "2020-01-01",
        "--choose",
        choices[1]["id"],
    )
    assert (answer["question"], answer["rows"]) == (
        "How many orders?",
        [list(engine.rows(engine.shop, COMPLETED)[0])],
    )


def test_one_key_takes_a_reading(sqlite, model):
    script(model, "SELECT 111", "SELECT 200 + 22")
    command = ["ask", "--db", sqlite.shop, *model.options(), "--no-summary", "Which?"]
    assert "222" in on_terminal(*command, key="2", env={"NO_COLOR": "1"})
    assert "222" not in on_terminal(*command, key="q", env={"NO_COLOR": "1"})


def test_finding_drives_repair(ask, model):
    wrong = COUNT + " WHERE status = 'Completed'"
    answer = ask([wrong, COMPLETED], COMPLETED)
    assert (answer["grade"], answer["findings"], answer["receipt"]["repairs"]) == ("checked", [], 1)
    assert any("there is 'completed'" in request.last_message for request in model.requests)


def test_fault_that_survives_is_refused(ask):
    wrong = COUNT + " WHERE status = 'Completed'"
    answer = ask(wrong, wrong)
    assert (answer["status"], answer["error"]["code"], answer["rows"], answer["exit"]) == (
        "refused",
        "finding",
        [],
        5,
    )
    assert answer["findings"][0]["check"] == "unknown_value"
    accepted = ask(wrong, wrong, "--accept-findings")
    assert (accepted["rows"], accepted["grade"]) == ([[0]], "unchecked")


def test_without_a_second_path_the_grade_is_unchecked(ask):
    for answer in (
        ask(COUNT, "", "--single-path"),
        ask(COUNT, Raw(400, {"error": "No"})),
        ask(COUNT, "No idea."),
    ):
        assert (answer["status"], answer["grade"]) == ("answered", "unchecked")


def test_low_confidence_gives_no_rows_and_says_why(ask):
    declined = act("decline", "", "It is not recorded.")
    answer = ask(COUNT, declined)
    assert (answer["error"]["code"], answer["rows"]) == ("low_confidence", [])
    assert "It is not recorded" in answer["error"]["message"]
    assert (
        ask(COUNT, declined, "--min-confidence", str(answer["confidence"]))["status"] == "answered"
    )


def test_second_model_checks_the_first_but_never_replaces_it(ask, model):
    two = ask(COUNT, COUNT, "--second-model", "openai:other")
    assert {(is_second_path(r), r.body["model"]) for r in model.requests} == {
        (False, "scripted"),
        (True, "other"),
    }
    assert two["confidence"] > ask(COUNT, COUNT)["confidence"]
    Path("querent.yaml").write_text("llm: {provider: openai, second: {model: other}}")
    assert ask(Raw(401, {"error": "No"}), COUNT)["error"]["code"] == "model_auth"


@pytest.mark.parametrize(
    ("check", "question", "sql"),
    [
        (
            "negated_detail",
            "Which customers have no web orders?",
            "SELECT c.name FROM customers c JOIN orders o ON o.customer_id = c.id WHERE o.channel <> 'web'",
        ),
        (
            "either_for_both",
            "Who ordered by web and by app?",
            "SELECT DISTINCT customer_id FROM orders WHERE channel IN ('web', 'app')",
        ),
        (None, "Orders from web and app?", "SELECT id FROM orders WHERE channel IN ('web', 'app')"),
        (None, "Orders that are not from the web?", "SELECT id FROM orders WHERE channel <> 'web'"),
        (
            "broad_pattern",
            "How many are gold?",
            "SELECT COUNT(*) FROM metals WHERE metal LIKE '%gold%'",
        ),
        (None, "How many contain gold?", "SELECT COUNT(*) FROM metals WHERE metal LIKE '%gold%'"),
        (
            "needless_join",
            "Customers in each tier?",
            f"SELECT tier, COUNT(DISTINCT t.customer_id) {TAGGED} GROUP BY 1",
        ),
        (
            None,
            "Tagged customers in each tier?",
            f"SELECT tier, COUNT(DISTINCT c.id) {TAGGED} GROUP BY 1",
        ),
        (
            None,
            "Total by channel?",
            "SELECT channel, SUM(amount) FROM payments p JOIN orders o ON o.id = p.order_id GROUP BY 1",
        ),
        (
            None,
            "Total paid?",
            "SELECT SUM(amount) FROM payments p JOIN orders o ON o.id = p.order_id",
        ),
        (
            "needless_join",
            "How many orders are from the web?",
            "SELECT COUNT(*) FROM orders o JOIN employees e ON e.id = o.employee_id WHERE channel = 'web'",
        ),
        (None, "Which customers were flagged?", f"SELECT DISTINCT c.id {TAGGED}"),
        (
            None,
            "Which customers had orders that were not from the web?",
            "SELECT DISTINCT customer_id FROM orders WHERE channel <> 'web'",
        ),
        (
            "counted_thing",
            "How many customers used the app?",
            "SELECT COUNT(customer_id) FROM orders WHERE channel = 'app'",
        ),
        ("counted_thing", "How many gold customers have ordered?", f"SELECT COUNT(*) {BUYERS}"),
        (None, "How many orders did gold customers place?", f"SELECT COUNT(*) {BUYERS}"),
        (None, "How many gold customer orders are there?", f"SELECT COUNT(*) {BUYERS}"),
        ("ranking_size", "The three dearest products?", DEAREST),
        ("ranking_size", "Top 4 products", "SELECT name FROM products ORDER BY price DESC"),
        (None, "Top 400 products", "SELECT name FROM products ORDER BY price DESC LIMIT 400"),
        (None, "The dearest products in the top 1%?", DEAREST),
    ],
)
def test_filter_that_strays_from_the_question(engine, model, check, question, sql):
    metals = "CREATE TABLE metals (metal TEXT); INSERT INTO metals VALUES ('gold'), ('rose gold')"
    database = engine.create(metals) if "metals" in sql else engine.shop
    model.will_say(sql)
    answer = document("ask", "--db", database, *model.options(), "--no-summary", question)
    assert [f["check"] for f in answer["findings"] if f["severity"] == "warning"] == (
        [check] if check else []
    )
    assert answer["status"] == ("refused" if check else "answered")


def test_paths_are_compared_on_one_snapshot_while_rows_arrive(postgres, model):
    database = postgres.create("CREATE TABLE events AS SELECT 1 AS n")
    slowly = "FROM events, (SELECT MAX(g) FROM generate_series(1, {}) g) pause"
    script(model, f"SELECT COUNT(*) {slowly.format(10)}", f"SELECT SUM(n) {slowly.format(300000)}")
    answered = threading.Event()

    def write():
        with psycopg.connect(database, autocommit=True) as connection:
            while not answered.wait(0.001):
                connection.execute("INSERT INTO events VALUES (1)")

    writer = threading.Thread(target=write)
    writer.start()
    try:
        answer = document("ask", "--db", database, *model.options(), "--no-summary", "How many?")
    finally:
        answered.set()
        writer.join()
    assert answer["grade"] == "checked"


def test_figure_that_one_path_left_out_is_given_unchecked(ask):
    answer = ask(
        "SELECT DISTINCT channel FROM orders",
        BY_CHANNEL.format("COUNT(*)"),
        question="How many orders in each channel?",
    )
    assert (len(answer["columns"]), answer["grade"]) == (2, "unchecked")


def test_rankings_by_different_things_disagree(ask):
    by = "SELECT name FROM products ORDER BY {}, id"
    assert (
        ask(by.format("barcode"), by.format("price"), question="Products ranked by price")["status"]
        == "clarify"
    )
    assert (
        ask(by.format("barcode"), by.format("price"), question="All products")["grade"] == "checked"
    )


def test_tie_breakers_do_not_disagree(ask):
    dearest = "SELECT name FROM products ORDER BY price DESC, id {} LIMIT 1"
    assert (
        ask(dearest.format("ASC"), dearest.format("DESC"), question="Dearest?")["grade"]
        == "checked"
    )


def test_sum_of_reals_is_widened(postgres, model):
    database = postgres.create(
        "CREATE TABLE t AS SELECT 16777216::real AS v UNION ALL SELECT 1 FROM generate_series(1, 9)"
    )
    model.will_say("SELECT SUM(v) FROM t")
    assert document("ask", "--db", database, *model.one_dialogue(), "Total?")["rows"] == [
        [16777225]
    ]


def test_rows_are_shown_before_the_summary_is_waited_for(sqlite, model):
    rows_were_seen = threading.Event()
    model.will_say(
        lambda r: (rows_were_seen.wait(20), says())[1] if wants_summary(r) else "SELECT 4242 AS n"
    )
    with subprocess.Popen(
        [PROGRAM, "ask", "--db", sqlite.shop, *model.options(), "N?"], stdout=subprocess.PIPE
    ) as process:
        assert b"4242\n" in iter(process.stdout.readline, b"")
        assert process.poll() is None
        rows_were_seen.set()
        assert b"note (summary)" in process.stdout.read()

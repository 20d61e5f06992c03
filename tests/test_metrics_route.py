"""A model's use of the definitions, and follow-ups."""

import json

import pytest

from harness import SHOP_POLICY, document, querent

REVENUE = "SELECT SUM(total_amount) FROM orders WHERE status = 'completed'"


def request(*metrics, question=None, **parts):
    return json.dumps(
        {
            "question": question,
            "action": "metrics",
            "request": {"metrics": metrics} | parts,
            "sql": "",
            "notes": [],
        }
    )


@pytest.fixture
def ask(engine, model):
    def run(question, *options, command="ask"):
        return document(
            command,
            "--db",
            engine.shop,
            *SHOP_POLICY,
            *model.options(),
            "--no-summary",
            *options,
            question,
        )

    return run


def test_request_is_offered_first_and_compiled(ask, model):
    model.will_say(
        request(
            "revenue", by=["customers.tier"], filters=["country != Germany"], period="last 30 days"
        )
    )
    answer = ask("What did each tier bring in lately, outside Germany?")
    assert (answer["route"], answer["grade"]) == ("metrics", "grounded")
    assert answer["interpretation"]["filters"] == ["customers.country != Germany"]
    schema = model.requests[0].body["response_format"]["json_schema"]["schema"]
    assert schema["properties"]["action"]["enum"][0] == "metrics"
    assert schema["required"] == list(schema["properties"])
    assert ask("And so?", "--single-path")["grade"] == "unchecked"


def test_without_definitions_no_request_is_offered(sqlite, model):
    model.will_say("SELECT 1")
    document("ask", "--db", sqlite.shop, *model.one_dialogue(), "One?")
    assert "metrics" not in json.dumps(model.requests[0].body)


def test_compiled_path_is_preferred_to_one_that_agrees(ask, model):
    model.will_say(lambda r: request("revenue") if "Break the question" in r.text else REVENUE)
    assert ask("What have we earned?")["grade"] == "grounded"


def test_request_that_disagrees_is_offered_in_words(ask, model):
    model.will_say(
        lambda r: request("revenue", period="2025") if "Break the question" in r.text else REVENUE
    )
    choices = ask("What have we earned?")["choices"]
    assert choices[1]["reading"] == "revenue, from 2025-01-01 to 2025-12-31"


@pytest.mark.parametrize(
    ("faulty", "told"),
    [
        (request("revenue", by=["category"]), "more than once"),
        (request("revenue", where=["tier = gold"]), '"where"'),
        (request("revenue", filters=[{"tier": "gold"}]), '"filters"'),
        (request("revenue", filters=["customers.email = x"]), "no column"),
        ("SELECT SUM(total_amount) FROM orders", "orders.status = 'completed'"),
    ],
)
def test_fault_is_sent_back(ask, model, faulty, told):
    model.will_say(faulty, request("revenue"))
    answer = ask("What is the revenue so far?", "--single-path")
    assert told in model.requests[1].last_message
    assert (answer["route"], answer["receipt"]["repairs"]) == ("metrics", 1)


@pytest.mark.parametrize(
    ("question", "metric", "fits"),
    [
        ("Median revenue?", "revenue", False),
        ("Average daily revenue?", "revenue", False),
        ("Who gets the most refunds?", "refunds", False),
        ("Revenue by product category?", "revenue", False),
        ("Revenue by month, please?", "revenue", False),
        ("What did gold members bring in?", "revenue", False),
        ("What is a basket on average?", "aov", True),
        ("Who places the most orders?", "orders", True),
    ],
)
def test_request_must_account_for_the_question(ask, model, question, metric, fits):
    model.will_say(request(metric))
    assert (ask(question)["status"] == "answered") == fits


def test_small_model_is_offered_only_what_the_question_names(sqlite, model):
    def schema_for(question):
        model.will_say(request("revenue", by=["category"]), REVENUE)
        document("ask", "--db", sqlite.shop, *SHOP_POLICY, *model.one_dialogue("local"), question)
        return [r.body["response_format"]["json_schema"]["schema"] for r in model.requests]

    first, repair = schema_for("Turnover, roughly?")
    members = first["anyOf"][0]["properties"]["request"]["properties"]
    assert (members["metrics"]["items"]["enum"], "period" in members) == (["revenue"], True)
    assert "request" not in repair["properties"]
    assert "anyOf" not in schema_for("Who is the boss?")[0]


@pytest.mark.parametrize(
    ("question", "sql", "severity"),
    [
        (
            "Sales so far?",
            "SELECT SUM(total_amount) FROM orders WHERE status <> 'cancelled'",
            "error",
        ),
        (
            "Sales so far?",
            "WITH o AS (SELECT total_amount AS v FROM orders) SELECT SUM(v) FROM o",
            "error",
        ),
        (
            "Sales so far?",
            f"WITH o AS ({REVENUE.replace('SUM', '')}) SELECT SUM(total_amount) FROM o",
            None,
        ),
        (
            "Sales so far?",
            "SELECT SUM(total_amount) FILTER (WHERE status IN ('completed')) FROM orders",
            None,
        ),
        ("Value of everything ordered?", "SELECT SUM(total_amount) FROM orders", "note"),
        (
            "Sales lost to cancelled orders?",
            "SELECT SUM(total_amount) FROM orders WHERE status = 'cancelled'",
            "note",
        ),
    ],
)
def test_metric_without_its_filter(ask, model, question, sql, severity):
    model.will_say(sql)
    answer = ask(question)
    assert [f["severity"] for f in answer["findings"] if f["check"] == "metric_filter"] == (
        [severity] if severity else []
    )
    assert (answer["status"] == "refused") == (severity == "error")


def test_why_in_other_words_goes_through_the_model(ask, model):
    model.will_say(request("revenue", period="last month"))
    answer = ask("What drove the jump in earnings last month?", command="analyze")
    assert (answer["grade"], answer["rows"][0][0]) == ("grounded", "(all)")


def test_follow_up_becomes_a_question_of_its_own(ask, model, engine):
    assert ask("Revenue by month", "--conversation", "c")["route"] == "glossary"
    standalone = "Revenue by month in Q4 2026"
    model.will_say(request("revenue", question=standalone, by=["month"], period="Q4 2026"))
    answer = ask("just Q4", "--conversation", "c")
    assert (answer["question"], answer["asked"], len(answer["rows"])) == (standalone, "just Q4", 3)
    assert (answer["grade"], answer["receipt"]["model_calls"]) == ("grounded", 2)
    assert "Previous: Revenue by month\n" in model.requests[0].text

    model.will_say(REVENUE)
    run = querent(
        "ask",
        "--db",
        engine.shop,
        *SHOP_POLICY,
        *model.one_dialogue(),
        "--conversation",
        "c",
        "in all",
    )
    assert f"Question: {standalone}; in all" in run.out
    assert "SELECT" not in model.requests[0].last_message
    ask("in all", "--conversation", "other")
    assert "Previous" not in model.requests[-1].text


@pytest.mark.parametrize("restated", ["Visits by city on weekends", "Revenue in Q4 2019"])
def test_restatement_of_another_question_is_not_answered(ask, model, restated):
    ask("Revenue by month", "--conversation", "c")
    model.will_say(request("revenue", question=restated))
    answer = ask("just Q4", "--conversation", "c")
    assert (answer["error"]["code"], answer["rows"]) == ("model_reply", [])


def test_follow_up_builds_on_a_question_that_was_understood_but_refused(ask, model):
    model.will_say("SELECT SUM(total_amount) FROM orders")
    assert ask("Sales so far?", "--conversation", "c")["status"] == "refused"
    ask("and by channel", "--conversation", "c")
    assert "Previous: Sales so far?" in model.requests[-1].text


def test_request_cannot_rank_within_groups(ask, model):
    model.will_say(request("revenue", by=["tier", "customer"], limit=2))
    assert ask("Best 2 customers in each tier by revenue")["error"]["code"] == "metric"


def test_request_is_held_to_the_follow_up_as_it_was_typed(ask, model):
    ask("Revenue by tier", "--conversation", "c")
    model.will_say(request("revenue", question="Revenue by tier", by=["tier"]))
    assert '"percentage"' in ask("as a percentage", "--conversation", "c")["error"]["message"]
